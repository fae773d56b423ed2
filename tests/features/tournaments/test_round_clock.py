"""A round's time limit: its reminder, its end, and its pause while the bot is down."""

import re

from bot.features.tournaments.bracket import DecidedBy
from bot.features.tournaments.model import Phase
from bot.features.tournaments.pages.table import CLOCK_NOT_STARTED, ON_AUTO
from bot.features.tournaments.pages.words import TIME_IS_UP
from bot.model.table import FlipMode
from bot.play.clock import DAY
from bot.play.refusals import Reason
from bot.ui.text import when
from tests.features.tournaments.cup import AUTO, ROUND
from tests.room import refusal, text_of
from tests.wording import says


async def test_when_time_is_up_auto_stays_on_and_only_who_pressed_goes_on(room, cup):
    await room.slash(room.ana, "settings", idle=1)
    await cup.start(seats=2)
    (busy, (present, absent)), (empty, others) = await cup.pairings()
    since = len(room.env.http_requests)
    await room.press(present, "Flip", busy)
    await room.wait(ROUND - 5)
    assert sorted(room.pinged(since)) == sorted(each.id for each in (absent, *others))
    assert [seat.mode for seat in (await room.stored(empty)).seats] == [FlipMode.HAND] * 2

    await room.wait(5.5)
    assert [seat.mode for seat in (await room.stored(busy)).seats] == [FlipMode.AUTO] * 2
    assert says(room.now(busy).content, ON_AUTO)
    assert says(room.newest("Bracket").content, TIME_IS_UP)
    assert refusal(await room.press(absent, "Flip", busy)) is Reason.TIME_UP
    await room.wait(AUTO)
    assert await cup.decisions() == [(DecidedBy.PLACED, present.id), (DecidedBy.NOBODY, None)]
    assert (await cup.stored()).champion.user == present.id


async def test_only_the_rounds_clock_counts_whatever_the_servers_idle(room, cup):
    await cup.start(round=30)
    ((table, (early, *late)),) = await cup.pairings()
    await room.press(early, "Auto", table)
    await room.wait(29 * 60)
    assert [seat.mode for seat in (await room.stored(table)).seats[1:]] == [FlipMode.HAND] * 3
    for player in late:
        await room.press(player, "Auto", table)
    await room.wait(AUTO)
    assert await cup.phase() is Phase.WON


async def test_a_table_stored_with_an_idle_timer_running_outlasts_it_and_a_long_outage(room, cup):
    await cup.start(round=30)
    ((table, (early, *_)),) = await cup.pairings()
    await room.press(early, "Flip", table)
    async with room.services.live_tables.hold((await room.stored(table)).id) as held:
        held.waiting_since, held.nudged = held.changed_at, True
        await room.services.live_tables.commit(held)
    await room.services.db.write("UPDATE tables SET due_at = changed_at + 300")
    await room.restart(down_for=2 * DAY)
    await room.wait(600)
    stored = await room.stored(table)
    assert (stored.closing, {seat.mode for seat in stored.seats}) == (None, {FlipMode.HAND})


async def test_halfway_those_who_have_not_played_are_pinged_once(room, cup):
    await cup.start(seats=2, round=10)
    (walkover, (quitter, claimant)), (table, (present, absent)) = await cup.pairings()
    await room.press(quitter, "Flip", walkover)
    await room.surrender(quitter)
    await room.press(present, "Flip", table)
    since = len(room.env.http_requests)
    await room.restart(down_for=3600)
    await room.wait(280)
    assert room.pinged(since) == []
    await room.wait(40)
    reminder = room.posts[-1]
    assert when((await cup.stored()).deadline) in reminder.content
    await room.restart(down_for=60)
    await room.wait(200)
    assert room.pinged(since) == [claimant.id, absent.id]

    await room.press(claimant, "My table", reminder)
    await room.wait(120 + AUTO)
    assert reminder.id not in [post.id for post in room.posts]
    ((_, finalists),), since = await cup.pairings(), len(room.env.http_requests)
    await room.wait(300)
    assert room.pinged(since) == [each.id for each in finalists]


async def test_the_clock_stops_while_the_bot_is_down(room, cup):
    await cup.start()
    await room.wait(60)
    ((table, (present, *_)),) = await cup.pairings()
    await room.press(present, "Flip", table)
    shown = [cup.message, room.newest("Bracket"), table]

    def deadlines():
        return {int(re.search(r"<t:(\d+):R>", text_of(room.now(each)))[1]) for each in shown}

    (before,), since = deadlines(), len(room.env.http_requests)
    await room.restart(down_for=3600)
    (after,) = deadlines()
    assert 3600 <= after - before <= 3620
    assert room.pinged(since) == []
    await room.wait(ROUND - 70)
    assert await cup.phase() is Phase.PLAYING
    await room.wait(30 + AUTO)
    assert await cup.phase() is Phase.WON


async def test_a_table_that_is_pressed_before_the_ping_gets_the_clock_too(room, cup):
    await cup.open()
    await room.press(room.ana, "Start")
    await room.press(room.ana, "Flip")
    assert says(room.table.content, CLOCK_NOT_STARTED)
    await room.wait(2)
    assert when((await cup.stored()).deadline) in room.table.content


async def test_rules_that_can_go_round_for_ever_stall_no_bracket(room, cup):
    await room.slash(room.ana, "houserules save", name="Loop", pickup="winner-first")
    await cup.start(rules="Loop", length="full", seats=2, round=1)
    for member in room.members:
        await room.slash(member, "flip")
    await room.wait(2 * (60 + 2 * AUTO))
    assert (await cup.stored()).over
