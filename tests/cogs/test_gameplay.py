"""Flipping, stealing, surrendering and `/endgame`."""

import pytest
from discord import ChannelType, PermissionOverwrite

from bot.engine.cards import HIDDEN, KING, make_card, rank_of
from bot.engine.choices import Act
from bot.engine.outcome import Ending
from bot.engine.simple_play import casual_card
from bot.engine.variants import PRESETS
from bot.engine.view import view_of
from bot.model.table import Closing
from bot.play.refusals import Reason
from bot.play.tables import moves
from bot.store import lobbies
from bot.ui.tables import battles, endings, replies
from bot.ui.tables.prompts import waiting_for
from bot.ui.tables.seats import cards_of
from bot.ui.tables.shown import names_at
from bot.ui.text import ordinal
from tests.cogs.answers import why
from tests.cogs.reading import battle_story, numbers_in, reply_to_move, seat_line
from tests.deals import seed_where
from tests.faults.duel import number_on
from tests.room import controls_of, labels_of, private, refusal, text_of
from tests.standin import until

TEXT = "\ufe0e"


def short_game(preset="classic", seats=2, most=40):
    return seed_where(lambda game: game.outcome and game.wars, preset, seats, battles=most)


async def test_cards_show_only_once_both_are_down(room):
    await room.start(piles="Q 2 | 7 3")
    await room.flip(room.ana)
    assert await room.awaited() == [room.ben]
    assert "Q♠" not in room.text
    await room.flip(room.ben)
    view = await room.view()
    assert (view.game.last.winner, view.game.last.pot) == (0, 2)
    assert battle_story(view) in room.text
    for seat, card, held in ((0, "Q♠", 3), (1, "7♥", 1)):
        assert card + TEXT in seat_line(room.text, seat)
        assert held in numbers_in(seat_line(room.text, seat))
    assert len(room.posts) == 1


async def test_a_war_takes_another_flip_each_and_then_shows_its_cards(room):
    await room.slash(room.ana, "settings", pictures=False)
    await room.start(piles="9 2 4 3 J A | 9 K 4 8 5 2 6")
    await room.flip()
    war = room.table.embeds[0]
    story = battle_story(await room.view())
    assert war.title == "War! · Battle 1"
    assert story in war.description
    assert "9♠" in story
    await room.flip()
    assert room.title == "Double war! · Battle 1"
    assert cards_of((await room.view()).game.battle, 1)[1] == [HIDDEN]
    assert "K♥" not in room.text
    await room.flip()
    assert (await room.game()).last.pot == 10
    assert f"K♥{TEXT} 8♥" in room.text
    await room.flip()
    assert room.title == "Battle 2"
    assert room.table.embeds[0].colour != war.colour


async def test_an_early_flip_command_is_private_and_the_last_one_posts(room):
    first = await room.start(piles="Q 2 | 7 3")
    assert private(await room.slash(room.ana, "flip")) == await reply_to_move(room, 0)
    assert await room.awaited(first) == [room.ben]
    last = await room.slash(room.ben, "flip")
    assert not last.ephemeral
    assert room.table.id == last.response.id != first.id
    assert await room.awaited() == [room.ana, room.ben]


async def test_a_press_on_an_older_message_counts_and_links_to_the_newest(room):
    old = await room.start()
    newest = (await room.slash(room.ana, "table")).response
    assert f"/{newest.id})" in private(await room.press(room.ben, "Flip", old))
    assert await room.awaited(newest) == [room.ana]


@pytest.mark.parametrize("restart", [False, True])
async def test_an_older_message_stops_saying_who_must_flip(room, restart):
    old = await room.start(piles="Q 2 3 | 7 3 4")
    await room.flip(room.ana, room.ben, room.ana)
    view = await room.view()
    prompt = waiting_for(view.game, names_at(view))
    assert prompt in text_of(room.now(old))
    if restart:
        await room.restart()
    await room.slash(room.ben, "flip")
    kept = await room.view() if restart else view
    assert battle_story(kept) in text_of(room.now(old))
    assert "Flip" not in text_of(room.now(old))


async def test_a_second_press_redraws_the_table_and_refuses_nobody(room):
    await room.start()
    result = await room.flip(room.ana, times=3)
    assert not result.ephemeral
    assert (await room.game()).to_flip == [1]


@pytest.mark.parametrize("by", ["button", "command"])
async def test_a_whole_game_ends_on_the_leaderboard(room, shoe, by):
    shoe.next.append(short_game())
    await room.start()
    while "Rematch" not in labels_of(room.table):
        for member in (await room.game()).due:
            player = room.members[member]
            await (room.press(player, "Flip") if by == "button" else room.slash(player, "flip"))
    table = await room.stored()
    winner = room.members[table.game.outcome.winner].name
    assert table.result.climb == (None, 1, 1)
    assert 52 in numbers_in(seat_line(room.text, table.game.outcome.winner))
    assert labels_of(room.table, enabled=True) == ["Rematch", "Replay"]
    board = text_of((await room.slash(room.cy, "leaderboard")).response)
    assert f"**#1** 🥇 {winner} · 1 win" in board


def lasting_labels(table):
    """Return the buttons' labels from Flip on, which leaves out a hand's cards."""
    labels = labels_of(table)
    return labels[labels.index("Flip") :]


@pytest.mark.parametrize("seats", [2, 4])
@pytest.mark.parametrize("preset", PRESETS)
async def test_each_preset_plays_to_its_end_by_hand(room, shoe, preset, seats):
    shoe.next.append(short_game(preset, seats, most=50))
    players = room.members[:seats]
    table = await room.start(*players, rules=preset)
    layout, table_id = lasting_labels(table), await room.table_id(room.ana)
    while "Rematch" not in labels_of(room.table):
        assert lasting_labels(room.table) == layout
        game = await room.game_at(table_id)
        seat = game.due[0]
        if game.choosing:
            cards = game.hands[seat].open_cards
            card = casual_card(cards, view_of(game).showing, game.rules)
            await room.pick(players[seat], cards.index(card))
        else:
            await room.press(players[seat], "Steal" if game.offered else "Flip")
    assert await room.winner() in players
    assert labels_of(room.table, enabled=True)[0] == "Rematch"
    assert lasting_labels(room.table)[0] == layout[0]


async def test_the_last_battle_and_the_result_are_one_message(room):
    await room.start(piles="9 2 J A | 9 3 5 K")
    await room.flip(times=3)
    assert room.title.endswith(" · Battle 2")
    assert await room.winner() is room.ana
    assert f"A♠{TEXT}" in room.text
    view = await room.view()
    assert battles.last_battle_line(view.game.last, names_at(view)) in room.text


async def test_a_draw_is_named_as_one(room):
    await room.start(piles="9 2 | 9 3")
    await room.flip(times=2)
    view = await room.view()
    assert view.game.outcome == (Ending.EXHAUSTED, (1, 1))
    draw = endings.winner_line(view.game.outcome, names_at(view))
    assert draw in room.text
    assert all(name in draw for name in names_at(view))


async def test_surrender_asks_once_in_private(room):
    await room.start()
    await room.flip()
    question = await room.press(room.ben, "Surrender")
    assert private(question) == text_of(replies.surrender_question(await room.view(), room.ben.id))
    await room.press(room.ben, "Keep playing", question.response)
    assert (await room.game()).outcome is None
    assert private(await room.surrender(room.ben)) == await reply_to_move(room, 1)
    assert await room.winner() is room.ana
    assert (await room.stored()).game.outcome.ending is Ending.SURRENDER


async def test_each_refusal_names_its_cause(room):
    for command in ("flip", "auto", "table", "surrender"):
        assert refusal(await room.slash(room.cy, command)) is Reason.NO_GAME
    old = await room.start()
    for label in labels_of(old):
        assert refusal(await room.press(room.cy, label)) is Reason.BYSTANDER
    await room.slash(room.ana, "table")
    await room.surrender(room.ana)
    assert refusal(await room.press(room.cy, "Flip", old)) is Reason.GAME_OVER


async def test_an_unexpected_error_is_logged_and_changes_no_game(room, errors, monkeypatch):
    def flip_and_fail(table, seat):
        table.game.flip(seat)
        raise RuntimeError("a bug")

    await room.start()
    await room.flip(room.ben)
    with monkeypatch.context() as patch:
        patch.setattr(moves, "flip", flip_and_fail)
        assert refusal(await room.press(room.ana, "Flip")) is Reason.UNEXPECTED
        assert refusal(await room.slash(room.ana, "flip")) is Reason.UNEXPECTED
    assert [str(errors.pop().exc_info[1]) for _ in range(2)] == ["a bug"] * 2
    await room.flip(room.ben)
    assert await room.awaited() == [room.ana]


async def test_tables_in_one_channel_and_in_many_keep_apart(room):
    other = room.moved_to(room.server.create_text_channel("other"))
    first, second = await room.start(), await room.start(room.cy, room.dee)
    await other.start()
    await room.slash(room.ana, "flip")
    assert await room.awaited(first) == [room.ben]
    assert await room.awaited(second) == [room.cy, room.dee]
    assert await other.awaited() == [room.ana, room.ben]


async def test_old_buttons_go_on_after_a_restart_in_a_war(room):
    await room.start(piles="9 2 J 4 | 9 3 5 4")
    await room.flip(room.ana, room.ben, room.ana)
    await room.restart()
    await room.flip(room.ben)
    last = (await room.view()).game.last
    assert (last.winner, last.pot) == (0, 6)


async def test_going_out_shows_a_place_and_frees_the_member(room):
    table = await room.start(room.ana, room.ben, room.cy, piles="A 2 | 3 4 5 | 2")
    await room.flip(room.ana, room.ben, room.cy)
    assert ordinal(3) in seat_line(room.text, 2)
    assert refusal(await room.press(room.cy, "Flip")) is Reason.OUT
    await room.start(room.cy, room.dee)
    await room.slash(room.cy, "flip")
    assert room.table.id != table.id
    assert await room.awaited() == [room.dee]


async def test_play_in_turn_shows_the_toss_the_turn_and_each_card(room):
    await room.start(rules="battle")
    leader = room.members[(await room.game()).leader]
    assert leader.name in room.table.embeds[0].description.splitlines()[1]
    await room.stack(leader, "Q 2 | 7 3")
    assert private(await room.press(room.ben, "Flip")) == await reply_to_move(room, 1)
    await room.flip(room.ana)
    assert "Q♠" in room.text
    assert await room.awaited() == [room.ben]


async def test_a_steal_waits_for_its_owner_to_decide(room):
    await room.start(rules="steal", piles="K 5 2 | 4 K 9 8")
    await room.flip(room.ana, room.ben)
    assert rank_of((await room.view()).game.hands[0].won_top) == KING
    await room.flip(room.ana, room.ben)
    view = await room.view()
    offer, asked = view.game.offer, waiting_for(view.game, names_at(view))
    assert (offer.seat, list(offer.victims), offer.taken) == (1, [0], 2)
    assert asked in room.text
    assert refusal(await room.press(room.ana, "Steal")) is Reason.NOT_YOUR_CHOICE

    assert asked in private(await room.press(room.ben, "Flip"))
    assert private(await room.press(room.ana, "Flip")) == await reply_to_move(room, 0)
    question = await room.slash(room.ben, "flip")
    assert asked in private(question)
    past = controls_of(question.response)[1]["custom_id"]
    await room.press(room.ben, "Steal", question.response)
    view = await room.view()
    assert list(view.game.last.thefts) == [offer]
    assert battles.thefts(view.game.last, names_at(view)) in room.text
    assert (await room.game()).last.winner == 1

    log = (await room.game()).log
    await room.forge(room.ben, past)
    assert (await room.game()).log == log


async def test_a_card_can_be_played_instead_and_a_top_chosen(room):
    await room.slash(room.ana, "settings", pictures=False)
    await room.start(rules="steal", piles="K 5 2 | 4 4 9")
    await room.flip(room.ana, room.ben)
    refused = await room.choose(room.ben, room.table, "4")
    assert refusal(refused) is Reason.NOT_YOUR_CHOICE
    assert "Ana" in private(refused)
    await room.choose(room.ana, room.table, "4")
    assert (await room.view()).game.hands[0].won_top == make_card(4, 1)
    assert room.text.count(f"4♥{TEXT}") == 2  # as Ben's card, and on top of Ana's won pile
    await room.flip(room.ana)
    assert controls_of(room.table)[-1]["disabled"]
    await room.flip(room.ben)
    await room.press(room.ben, "Play")
    assert (await room.game()).log[-1].act is Act.PLAY


async def test_the_bot_s_lead_does_not_hide_the_battle_that_it_won(room):
    await room.start(room.ana, room.bot, rules="battle", piles="2 3 4 | K 9 8")
    await room.flip(room.ana)
    assert room.title == "Battle 1"
    view = await room.view()
    assert battles.story(view.game.last, view.shown, names_at(view)) in room.text
    assert f"K♥{TEXT}" in seat_line(room.text, 1)
    assert 4 in numbers_in(seat_line(room.text, 1))
    assert "9♥" not in room.text


async def test_a_moderator_can_close_a_table(room):
    await room.start(room.ben, room.cy)
    await room.flip(room.ben, room.cy)
    assert (
        refusal(await room.slash(room.ana, "endgame", member=room.dee)) is Reason.THEY_HAVE_NO_GAME
    )
    await room.slash(room.ana, "endgame", member=room.cy)
    assert (await room.view()).closing is Closing.MODERATOR
    assert labels_of(room.table, enabled=True) == []
    assert refusal(await room.slash(room.ben, "replay")) is Reason.NO_HISTORY


async def test_a_deleted_table_comes_back_at_the_next_flip(room):
    table = await room.start()
    await room.ana.delete(table)
    await room.slash(room.ben, "flip")
    assert room.table.id != table.id
    assert await room.awaited() == [room.ana]


@pytest.mark.parametrize("place", ["thread", "forum post", "voice chat", "closed to the bot"])
async def test_play_and_timers_work_anywhere(room, place):
    server, guild = room.server, room.env.bot.get_guild(room.server.id)
    if place == "thread":
        channel = room.channel
        await guild.get_channel(channel.id).create_thread(name="t", type=ChannelType.public_thread)
    elif place == "forum post":
        channel = server.create_forum_channel("forum")
        await room.env.settle()
        await guild.get_channel(channel.id).create_thread(name="t", content="Play here")
    elif place == "voice chat":
        channel = server.create_voice_channel("voice")
    else:
        closed = {room.bot: PermissionOverwrite(view_channel=False, send_messages=False)}
        channel = server.create_text_channel("closed", overwrites=closed)
    there = room.moved_to(channel.threads[0] if channel.threads else channel)
    await there.start()
    await there.press(room.ana, "Auto")
    await there.slash(room.ben, "auto")
    await there.wait(60)
    assert await there.winner() in (room.ana, room.ben)


async def test_commands_are_offered_in_servers_only(room):
    commands = await room.env.bot.http.get_global_commands(room.env.bot.application_id)
    assert {tuple(command["contexts"]) for command in commands} == {(0,)}


async def test_endgame_closes_a_member_s_table_else_their_lobbies(bot, server, duel):
    mia, cy, channel = server.member("Mia"), server.member("Cy"), duel.channel
    invited = (await cy.slash(channel, "challenge", opponent=duel.ana)).message
    elsewhere = (await cy.slash(server.channel(), "challenge")).message
    await mia.slash(channel, "endgame", member=duel.ana)
    assert (await duel.stored()).closing is Closing.MODERATOR
    assert await lobbies.load(bot.services.db.live, number_on(invited))

    await mia.slash(channel, "endgame", member=cy)
    await until(lambda: not invited.buttons)
    assert elsewhere.buttons
    assert await why(mia.slash(channel, "endgame", member=cy)) is Reason.THEY_HAVE_NO_GAME
