"""Nobody is left wondering: cancellations, dropping out, the rules, and why a player is out."""

import asyncio
import re

import pytest

from bot.features.tournaments import games
from bot.features.tournaments.controls import TournamentReason
from bot.features.tournaments.model import PAUSE_SECONDS, Phase, TournamentTopic
from bot.features.tournaments.pages import entrants, news
from bot.features.tournaments.pages.rules import tournament_rules_page
from bot.features.tournaments.pages.words import IS_CHAMPION, NO_CHAMPION, WHY_CALLED_OFF
from bot.play.clock import MINUTE
from bot.play.tables.deadlines import ends_at
from tests.features.tournaments.cup import AUTO, ROUND
from tests.features.tournaments.game_night import GameNight
from tests.room import private, refusal, text_of
from tests.standin import until
from tests.ui.samples import notice
from tests.wording import says


def called_by(post):
    return set(map(int, re.findall(r"<@(\d+)>", post.content)))


def post_saying(room, phrase):
    (post,) = [each for each in room.posts if says(each.content or "", phrase)]
    return post


async def drop_out(room, cup, member):
    asked = await room.press(member, "Leave", room.now(cup.message))
    assert says(private(await room.press(member, "Yes, leave", asked.response)), entrants.LEFT)


async def test_a_cancellation_calls_those_still_in_and_names_who_cancelled(room, cup):
    await cup.start(room.ben, room.cy, room.dee, seats=2)
    ((table, players),) = await cup.pairings()
    for player in players:
        await room.press(player, "Auto", table)
    while await cup.phase() is not Phase.PAUSE:
        await room.wait(5)
    ((_, winner),) = await cup.decisions()
    resting = next(each for each in room.members[1:] if each not in players)
    await cup.cancel(room.ana)
    post = post_saying(room, news.CANCELLED_BY)
    assert (called_by(post), "Ana" in post.content) == ({winner, resting.id}, True)


async def test_too_few_entrants_are_reminded_and_then_told(room, cup):
    await cup.open(room.ben, room.cy, starts=6)
    await room.wait(MINUTE + 2)
    assert called_by(post_saying(room, news.STARTING)) == {room.ben.id, room.cy.id}
    await room.wait(5 * MINUTE)
    assert called_by(post_saying(room, WHY_CALLED_OFF[Phase.TOO_FEW])) == {room.ben.id, room.cy.id}


async def test_an_end_with_no_champion_calls_the_last_players(room, cup):
    await cup.start(round=1)
    await room.wait(MINUTE + AUTO)
    assert called_by(post_saying(room, NO_CHAMPION)) == {each.id for each in room.members}


async def test_an_entrant_can_drop_out_on_a_bye_and_at_a_table(room, cup):
    await cup.start(room.ana, room.ben, room.cy, seats=2)
    ((table, (stays, goes)),) = await cup.pairings()
    resting = next(each for each in room.members if each not in (stays, goes))
    await room.press(stays, "Flip", table)
    await drop_out(room, cup, resting)
    again = await room.press(resting, "Leave", room.now(cup.message))
    assert refusal(again) is TournamentReason.NOT_STILL_IN
    assert says(private(await room.press(resting, "My table")), entrants.LEFT)
    await drop_out(room, cup, goes)
    assert (await cup.stored()).champion.user == stays.id


async def test_an_entrant_can_drop_out_between_rounds(room, cup):
    await cup.start(seats=2)
    (first, (one, out)), (second, (other, also_out)) = await cup.pairings()
    for table, player, quitter in ((first, one, out), (second, other, also_out)):
        await room.press(player, "Flip", table)
        await room.surrender(quitter)
    assert await cup.phase() is Phase.PAUSE
    await drop_out(room, cup, one)
    ping = notice(TournamentTopic.ROUND, part=1, withdrawn=True)
    through = entrants.round_ping_page(ping, await cup.stored()).content
    assert (one.name in through, other.name in through) == (False, True)
    await room.wait(PAUSE_SECONDS + 2)
    assert (await cup.stored()).champion.user == other.id


async def test_a_player_who_drops_out_of_a_walkover_holds_nobody_up(room, cup):
    await cup.start(room.ana, room.ben, room.cy, seats=2)
    ((_, players),) = await cup.pairings()
    for player in players:
        await drop_out(room, cup, player)
    assert await cup.phase() is Phase.DESERTED


async def test_a_drop_out_that_a_kill_cut_short_is_finished(room, cup, monkeypatch):
    await cup.start()
    with monkeypatch.context() as patch:
        patch.setattr(games, "unseat_dropouts", lambda *_: asyncio.sleep(0))
        await drop_out(room, cup, room.ben)
    assert not (await room.stored()).game.out
    await room.restart()
    await room.wait(2)
    table = await room.stored()
    assert list(table.game.out) == [table.seat_of(room.ben.id)]


async def test_a_moderator_can_start_it(room, cup):
    await cup.open(room.ben, room.cy, room.dee)
    await room.press(room.ana, "Start")
    assert (await cup.stored()).rounds


async def test_a_player_who_is_out_is_told_why(room, cup):
    await cup.start(seats=2)
    (first, (one, quitter)), (second, (other, absent)) = await cup.pairings()
    await room.press(one, "Flip", first)
    await room.surrender(quitter)
    await room.press(other, "Flip", second)
    await room.wait(ROUND + AUTO)
    for player, why in ((quitter, entrants.OUT_GAVE_UP), (absent, entrants.OUT_ABSENT)):
        assert says(private(await room.press(player, "My table")), why)


async def test_the_rules_are_the_tournament_s_unless_the_member_has_another_game(room, cup):
    await room.start(room.cy, room.dee)
    await cup.open(room.ana, rules="steal")
    own = tournament_rules_page(await cup.stored()).embeds[0].description
    assert own in private(await room.press(room.ben, "Rules", room.now(cup.message)))
    assert own in private(await room.slash(room.ben, "rules"))
    assert own not in private(await room.slash(room.cy, "rules"))


@pytest.mark.parametrize("minutes", [1, 60])
async def test_a_timed_game_shows_only_the_clock_that_ends_it(room, cup, minutes):
    await cup.start(length="timed", round=minutes)
    ((table, (player, *_)),) = await cup.pairings()
    await room.press(player, "Flip", table)
    first = min((await cup.stored()).deadline, ends_at(await room.stored(table)))
    assert re.findall(r"<t:(\d+):R>", text_of(room.now(table))) == [str(int(first))]


async def test_show_and_cancel_work_in_a_table_s_thread(bot, channel):
    await channel.server.member("Mia", manage_guild=True).slash(channel, "settings", threads=True)
    night = GameNight(channel, 3)
    await night.open()
    host, (thread,) = night.members[0], await until(lambda: channel.threads)
    await until(lambda: host.pings)
    shown = await host.slash(thread, "tournament show")
    assert shown.ephemeral
    assert all(member.name in shown.text for member in night.members)
    await host.press((await host.slash(thread, "tournament cancel")).message, "Yes, cancel it")
    await until(lambda: says(night.bracket.text, WHY_CALLED_OFF[Phase.CANCELLED]))


async def test_the_bracket_and_the_champion_s_post_come_once_the_bot_can_post(bot, channel):
    night = GameNight(channel, 3)
    await night.open(round=16)  # so that every token has run out
    await until(lambda: night.members[0].pings)
    await night.members[0].slash(channel, "flip")
    channel.deny("view_channel")
    await asyncio.sleep(20 * MINUTE)
    assert "My table" in night.bracket.enabled
    calls = bot.discord.call_count
    await asyncio.sleep(3 * MINUTE)
    assert bot.discord.call_count == calls
    channel.permissions.view_channel = True
    channel.deny()  # which reports the channel's permissions
    await until(lambda: says(night.bracket.text, IS_CHAMPION), timeout=2 * MINUTE)
    assert not night.bracket.controls
    await until(lambda: night.announcements, timeout=MINUTE)
    await asyncio.sleep(2 * MINUTE)
    assert len(night.announcements) == 1


async def test_the_champion_s_post_waits_for_send_messages(bot, channel):
    night = GameNight(channel, 3)
    await night.open(round=16)  # so that every token has run out
    await until(lambda: night.members[0].pings)
    await night.members[0].slash(channel, "flip")
    channel.deny("send_messages")
    await until(lambda: says(night.bracket.text, IS_CHAMPION), timeout=20 * MINUTE)
    await asyncio.sleep(MINUTE)
    assert not night.announcements
    channel.permissions.send_messages = True
    channel.deny()  # which reports the channel's permissions
    await until(lambda: night.announcements, timeout=MINUTE)
