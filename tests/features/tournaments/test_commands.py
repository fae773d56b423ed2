"""`/tournament`, from the sign-up to the champion."""

import pytest

from bot.engine.rules import Length
from bot.features.tournaments.controls import TournamentReason
from bot.features.tournaments.model import Phase
from bot.features.tournaments.pages import entrants as replies
from bot.features.tournaments.pages.words import round_name
from bot.model.records import Trophy
from bot.play.clock import DAY
from bot.ui.records.trophies import trophy_line
from tests.features.tournaments.cup import ROUND, Cup
from tests.room import controls_of, labels_of, private, refusal, text_of
from tests.wording import says


async def test_four_play_it_through_with_one_command(room, cup):
    await cup.open(name="*Friday* cup", seats=2)
    assert labels_of(room.now(cup.message)) == ["Join", "Leave", "Start", "Cancel", "Rules"]
    assert r"\*Friday\* cup" in cup.text
    since = len(room.env.http_requests)
    await room.press(room.ana, "Start")
    await room.wait(2)
    assert sorted(room.pinged(since)) == sorted(member.id for member in room.members)
    for table, players in await cup.pairings():
        assert (await room.stored(table)).game.length is Length.QUICK
        for player in players:
            assert f"/{table.id})" in private(await room.press(player, "My table"))

    await cup.play_round()
    ((final, finalists),) = await cup.pairings()
    assert {each.id for each in finalists} == {user for _, user in await cup.decisions(0)}
    assert round_name(2, final=True) in final.embeds[0].title
    loser = next(each for each in room.members if each not in finalists)
    told = private(await room.press(loser, "My table"))
    assert says(told, replies.OUT_BEATEN) or says(told, replies.OUT_TOSS)

    since = len(room.env.http_requests)
    await cup.play_round()
    (post,), champion = cup.announcements, (await cup.stored()).champion
    assert room.pinged(since) == [champion.user]
    assert post.id == room.posts[-1].id
    assert post.embeds[0].image.url
    rounds = round_name(1, final=False), round_name(2, final=True)
    told = (*rounds, champion.name, trophy_line([Trophy.TOURNAMENT]))
    assert all(words in text_of(post) for words in told)
    assert list((await cup.titles()).values()) == [1, 1, 1]
    assert labels_of(room.now(cup.message)) == []


async def test_a_title_takes_four(room, cup):
    await cup.start(room.ana, room.ben, room.cy)
    await cup.play_round()
    (post,) = cup.announcements
    assert trophy_line([Trophy.TOURNAMENT]) not in text_of(post)
    assert await cup.titles() == {}


async def test_the_sign_up_says_no_with_its_reasons(room, cup):
    await cup.open(room.ben, room.cy)
    for member, label, reason in [
        (room.cy, "Join", TournamentReason.ENTERED_ALREADY),
        (room.dee, "Leave", TournamentReason.NOT_ENTERED),
        (room.cy, "Start", TournamentReason.NOT_TOURNAMENT_HOST),
        (room.ben, "Start", TournamentReason.TOO_FEW_ENTRANTS),
        (room.cy, "Cancel", TournamentReason.NOT_YOURS_TO_CANCEL),
    ]:
        assert refusal(await room.press(member, label)) is reason
    assert (
        refusal(await room.slash(room.dee, "tournament create"))
        is TournamentReason.TOURNAMENT_UNDER_WAY
    )
    join = controls_of(room.now(cup.message))[0]["custom_id"]
    await room.press(room.ben, "Leave")
    for member in (room.ana, room.dee):
        await room.press(member, "Join")
    await room.press(room.ben, "Start")
    assert [each.name for each in (await cup.stored()).entrants] == ["Cy", "Ana", "Dee"]
    assert refusal(await room.forge(room.ben, join)) is TournamentReason.TOURNAMENT_STARTED


@pytest.mark.parametrize(
    ("entrants", "options", "seconds", "phase"),
    [
        (3, {"starts": 5}, 300, Phase.PLAYING),
        (2, {"starts": 5}, 300, Phase.TOO_FEW),
        (3, {}, DAY, Phase.EXPIRED),
    ],
)
async def test_the_sign_up_ends_by_itself(room, cup, entrants, options, seconds, phase):
    await cup.open(*room.members[:entrants], **options)
    assert ("<t:" in cup.text) == bool(options)
    await room.restart(down_for=seconds - 10)
    if options:  # a countdown stops while the bot is off
        await room.wait(seconds - 10)
    assert await cup.phase() is Phase.SIGN_UP
    await room.wait(12)
    assert await cup.phase() is phase


async def test_a_damaged_tournament_frees_its_channel(room, cup):
    await cup.start()
    await room.services.db.write("UPDATE tournaments SET state = '{'")
    await room.wait(ROUND + 5)
    assert await room.services.db.live.value("SELECT count(*) FROM tournaments") == 0
    await cup.open()
    assert await cup.phase() is Phase.SIGN_UP


async def forget(room, member):
    await room.forge(member, "war:forget")


async def test_a_deletion_takes_an_entrant_out_at_any_time(room, cup):
    await cup.open(name="Ana's cup", seats=2)
    await forget(room, room.ana)
    assert "Ana" not in cup.text
    await room.press(room.ben, "Start")  # who is now the host
    await room.wait(2)
    ((table, players),) = await cup.pairings()
    resting = next(each for each in room.members[1:] if each not in players)
    await forget(room, resting)
    assert resting.name not in cup.text
    await room.press(players[0], "Flip", table)
    await forget(room, players[1])
    assert (await cup.stored()).champion.user == players[0].id


async def test_deleted_messages_come_back(room, cup):
    await cup.start()
    ((table, players),) = await cup.pairings()
    for message in (table, room.now(cup.message)):
        room.env.backend.delete_message(room.channel.id, message.id)
    await room.press(players[0], "My table")
    await cup.play_round()
    assert len(cup.announcements) == 1


async def test_a_casual_game_goes_on_beside_it_and_flip_means_the_tournament(room, cup):
    casual = await room.start(room.ana, room.ben)
    await cup.start()
    ((table, _),) = await cup.pairings()
    await room.start(room.cy, room.dee)
    for member in (room.ana, room.cy):
        await room.slash(member, "flip")
    pressed = {seat.member.name for seat in (await room.stored(table)).seats if seat.pressed}
    assert pressed == {"Ana", "Cy"}
    assert not any(seat.pressed for seat in (await room.stored(casual)).seats)


async def test_show_brings_a_long_bracket_down_in_pages(room, cup):
    assert refusal(await room.slash(room.ana, "tournament show")) is TournamentReason.NO_TOURNAMENT
    crowd = [room.server.add_member(room.env.create_user(f"Guest{n:02}")) for n in range(33)]
    await cup.open(*crowd)
    shown = (await room.slash(room.ana, "tournament show")).response
    assert shown.id == room.posts[-1].id != cup.message.id
    assert "Guest32" in text_of(shown)
    old = next(post for post in room.posts if post.id == cup.message.id)
    assert (old.embeds, old.components) == ([], [])  # it must not go on inviting anyone
    last = private(await room.press(room.ana, "Next", shown))
    assert "Guest00" in last
    assert "Guest32" not in last


async def test_a_deletion_leaves_no_mention_on_the_ping(room, cup):
    await cup.start()
    ping, since = room.newest("Bracket"), len(room.env.http_requests)
    await forget(room, room.dee)
    mentioned = [each for each in room.members if f"<@{each.id}>" in room.now(ping).content]
    assert mentioned == [room.ana, room.ben, room.cy]
    assert len(room.pinged(since)) == 3  # by the table, as after any surrender


@pytest.mark.parametrize(
    ("settings", "options", "length"),
    [
        ({"idle": 3}, {}, "quick"),
        ({"length": "full"}, {}, "full"),
        ({"length": "full"}, {"length": "timed"}, "timed"),
    ],
)
async def test_its_length_is_the_host_s_or_the_server_s_or_quick(room, settings, options, length):
    await room.slash(room.ana, "settings", **settings)
    cup = await Cup(room).open(room.ana, **options)
    assert (await cup.stored()).options.length == length
