"""Until war, Auto, the idle time, and games that end by battles or by the clock."""

import pytest

from bot.engine.outcome import Ending
from bot.model.table import Closing, FlipMode
from bot.play.clock import DAY
from bot.play.records.replays import play_again
from bot.store.records import games
from bot.ui.tables import battles, replies
from bot.ui.tables.shown import names_at
from bot.ui.tables.table import table_page
from tests.cogs.reading import battle_story, seat_line
from tests.deals import seed_where
from tests.room import labels_of, private, text_of
from tests.wording import says


def calls_since(room, start):
    return len(room.env.http_requests) - start


async def test_until_war_flips_for_one_seat_up_to_a_war(room):
    await room.start(piles="Q 3 9 2 J | 7 8 9 3 5")
    await room.press(room.ana, "Until war")
    assert await room.modes() == [FlipMode.UNTIL_WAR, FlipMode.HAND]
    await room.flip(room.ben, times=3)
    assert room.title == "War! · Battle 3"
    assert await room.modes() == [FlipMode.HAND] * 2
    assert await room.awaited() == [room.ana, room.ben]


async def test_until_war_for_all_jumps_to_the_war(room, shoe):
    shoe.next.append(seed_where(lambda game: game.wars == game.last.wars == 1, battles=30))
    await room.start(room.ana, room.bot)
    await room.slash(room.ana, "auto", until="war")
    assert room.title == "War! · Battle 30"
    assert (await room.view()).recap[:2] == (1, 29)


async def test_until_war_stops_where_its_seat_could_steal(room):
    await room.start(rules="steal", piles="K 5 2 | 4 K 9 8")
    await room.press(room.ben, "Until war")
    await room.flip(room.ana, times=2)
    assert "Steal" in labels_of(room.table, enabled=True)


async def test_auto_steals(room):
    await room.start(rules="steal", piles="K 5 2 | 4 K 9 8")
    await room.press(room.ben, "Auto")
    await room.flip(room.ana, times=2)
    view = await room.view()
    assert [(theft.seat, theft.taken) for theft in view.game.last.thefts] == [(1, 2)]
    assert battles.thefts(view.game.last, names_at(view)) in room.text


@pytest.mark.parametrize("label", ["Auto", "Flip"])
async def test_a_seat_can_be_taken_back(room, shoe, label):
    shoe.next.append(seed_where(lambda game: not game.outcome, battles=100))
    await room.start()
    await room.press(room.ana, "Auto")
    await room.press(room.ben, "Auto")
    assert await room.modes() == [FlipMode.AUTO] * 2
    await room.press(room.ben, label)
    step = (await room.game()).step
    await room.wait(30)
    assert await room.modes() == [FlipMode.AUTO, FlipMode.HAND]
    assert (await room.game()).step == step


@pytest.mark.parametrize("label", ["Auto", "Until war"])
async def test_a_second_tap_says_that_it_turned_auto_off(room, label):
    await room.start()
    assert not (await room.press(room.ana, label)).followups
    assert says(private(await room.press(room.ana, label)), replies.AUTO_IS_OFF)
    assert await room.modes() == [FlipMode.HAND] * 2
    await room.slash(room.ana, "auto")
    assert says(private(await room.slash(room.ana, "auto")), replies.AUTO_IS_OFF)


async def test_even_an_endless_game_ends_within_a_minute_and_25_calls(room):
    await room.slash(room.ana, "houserules save", name="Loop", pickup="winner-first")
    await room.start(rules="Loop", piles="2 5 | 6 3 4")
    start = len(room.env.http_requests)
    await room.press(room.ana, "Auto")
    await room.press(room.ben, "Auto")
    await room.wait(10)
    await room.restart()
    await room.wait(45)
    assert (await room.view()).game.outcome == (Ending.ENDLESS, (1, 1))
    assert calls_since(room, start) <= 25


async def test_the_absent_are_pinged_once_and_then_put_on_auto_until_they_return(room):
    await room.start(piles="Q 2 3 | 7 3 4")
    await room.flip(room.ana)
    start = len(room.env.http_requests)
    await room.wait(148)
    assert calls_since(room, start) == 0
    await room.wait(150)
    assert room.pinged(start) == [room.ben.id]
    assert FlipMode.AWAY not in await room.modes()

    await room.wait(3)
    assert (room.title, await room.modes()) == ("Battle 1", [FlipMode.HAND, FlipMode.AWAY])
    await room.flip(room.ana)
    assert room.title == "Battle 2"
    await room.slash(room.ben, "table")
    assert FlipMode.AWAY not in await room.modes()


async def test_one_player_can_finish_when_the_other_walks_away(room):
    await room.slash(room.ana, "settings", idle=1)
    await room.start()
    await room.press(room.ana, "Auto")
    await room.wait(120)
    assert (await room.view()).result.unranked is None


async def test_a_press_out_of_turn_starts_the_idle_time(room):
    await room.slash(room.ana, "settings", idle=1)
    await room.start(rules="battle", piles="Q 2 | 7 3")
    await room.flip(room.ben)
    await room.wait(61)
    assert "Q♠" in seat_line(room.text, 0)


async def test_a_new_idle_time_applies_to_running_tables(room):
    await room.start()
    await room.flip(room.ana)
    await room.slash(room.ana, "settings", idle=1)
    await room.wait(62)
    assert FlipMode.AWAY in await room.modes()


async def test_time_that_the_bot_was_down_puts_nobody_on_auto(room):
    await room.start()
    await room.flip(room.ana)
    await room.restart(down_for=3600)
    await room.wait(290)
    assert FlipMode.AWAY not in await room.modes()
    await room.wait(15)
    assert FlipMode.AWAY in await room.modes()


@pytest.mark.parametrize("opponent", ["ben", "bot"])
async def test_with_nobody_waiting_a_table_rests_and_closes_after_a_day(room, opponent):
    await room.start(room.ana, getattr(room, opponent))
    await room.flip(*[room.ana, room.ben][: 1 if opponent == "bot" else 2])
    start, posts = len(room.env.http_requests), len(room.posts)
    await room.wait(400)
    assert calls_since(room, start) == 0
    await room.restart(down_for=DAY - 410)
    assert not (await room.view()).over
    await room.wait(15)
    assert (await room.view()).closing is Closing.RESTED
    assert len(room.posts) == posts
    assert await room.table_id(room.ana) is None


async def test_a_timed_game_shows_its_end_and_keeps_to_it(room):
    await room.start(length="timed", piles="Q 2 | 7 3")
    await room.flip()
    assert f"<t:{int(room.env.now().timestamp()) + 1200}:R>" in room.text
    await room.wait(1202)
    assert (await room.view()).game.outcome == (Ending.TIME_LIMIT, (1, 2))


async def test_a_quick_game_ends_after_26_battles(room, shoe):
    shoe.next.append(seed_where(lambda game: len(game.hands[0]) > 30, battles=26))
    await room.start(room.ana, room.bot, length="quick")
    await room.press(room.ana, "Auto")
    await room.wait(12)
    assert room.title.endswith("Battle 26")
    assert await room.winner() is room.ana


async def test_the_every_feed_posts_each_battle_and_war_flipped_by_hand(room):
    await room.slash(room.ana, "settings", feed="every")
    await room.start(piles="Q 9 2 J 4 | 7 9 3 5 6")
    await room.flip()
    first_battle = battle_story(await room.view())
    await room.flip(times=2)
    titles = [post.embeds[0].title for post in room.posts[1:]]
    assert titles == ["Battle 1", "War! · Battle 2", "War! · Battle 2"]
    assert first_battle in text_of(room.posts[1])


async def test_pictures_have_alt_text_and_can_be_turned_off(room):
    await room.start(piles="Q 2 | 7 3")
    await room.flip()
    (picture,) = room.table.attachments
    assert picture.description == table_page(await room.view()).uploads[0].alt() != ""
    await room.flip(room.ana)
    assert [each.id for each in room.table.attachments] == [picture.id]

    await room.slash(room.ana, "settings", pictures=False)
    await room.flip(room.ben)
    assert (room.table.attachments, room.table.embeds[0].image.url) == ([], None)
    assert "**3♥" in room.text


async def test_time_ends_a_game_where_only_an_automatic_seat_has_flipped(room):
    await room.start(room.ana, room.bot, length="timed")
    while not (game := await room.game()).battles or game.war:
        await room.flip(room.ana)
    await room.wait(1202)
    assert (await room.view()).game.outcome.ending is Ending.TIME_LIMIT
    past = await games.load(room.services.db.live, room.server.id, 1)
    assert (await play_again(past, past.battles)).moment.outcome.ending is Ending.TIME_LIMIT


async def test_a_battle_that_a_person_began_is_finished_after_time(room):
    await room.start(length="timed", piles="Q 2 2 | 7 3 3")
    await room.flip()
    await room.wait(1190)
    await room.flip(room.ana)
    await room.wait(12)
    await room.flip(room.ben)
    view = await room.view()
    assert (view.game.time_up, view.over) == (True, False)
    in_time = table_page(view._replace(game=view.game._replace(time_up=False)))
    assert room.table.embeds[0].description != in_time.embeds[0].description
    await room.flip()
    assert await room.winner() is room.ben


async def test_games_that_end_together_do_not_wait_for_the_simulator_s_clock(room):
    tables = [await room.start(member, room.bot) for member in room.members]
    for member, table in zip(room.members, tables, strict=True):
        await room.press(member, "Auto", table)
    await room.wait(60)
    assert all([(await room.view(table)).story for table in tables])
