"""Two clubs on one database, each with its share of the shards."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.model.place import conversation
from bot.model.share import WHOLE, Share, parse_share
from bot.model.timer import Timed
from bot.play.clock import HOUR
from bot.play.club import Club
from bot.store import retention

LOW, HIGH = Share(0, 3, 8), Share(4, 7, 8)
ON_2, ON_5 = (2**40 + 2) << 22, (2**40 + 5) << 22
DM = conversation(ON_5)


@pytest.fixture
def clubs(parlour):
    return [Club(parlour.db, lambda: parlour.now, share=share) for share in (LOW, HIGH)]


@pytest.fixture
async def tables(parlour):
    return [await parlour.start(server=server) for server in (ON_2, ON_5)]


async def due(club, kind=Timed.TABLE):
    return {timer.id: timer.due_at for timer in await club.agenda.soonest(99) if timer.kind is kind}


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.integers(0, 999), min_size=3, max_size=3).map(sorted))
def test_a_share_reads_back(numbers):
    share = Share(numbers[0], numbers[1], numbers[2] + 1)
    assert parse_share(str(share)) == share


def test_a_server_has_one_holder_and_a_dm_is_shard_0_s():
    held = [[share.holds(each) for each in (ON_2, ON_5, DM)] for share in (LOW, HIGH, WHOLE)]
    assert held == [[True, False, True], [False, True, False], [True, True, True]]


async def test_timers_and_debts_keep_to_the_share(parlour, clubs, tables):
    direct = await parlour.start(server=DM)
    for club, own in zip(clubs, [{tables[0], direct}, {tables[1]}], strict=True):
        assert set(await due(club)) == own
        assert {change.subject.id for change in await club.debts.owed()} >= own
    owed = [await club.debts.owed() for club in (*clubs, parlour.club)]
    assert sorted(owed[0] + owed[1]) == sorted(owed[2])


async def test_the_roll_marks_no_server_of_another_share(parlour, clubs, tables):
    low, high = clubs
    await low.retention.take_roll({ON_2})
    assert await due(parlour.club, Timed.SERVER) == {}
    await high.retention.take_roll(set())
    assert [set(await due(club, Timed.SERVER)) for club in clubs] == [set(), {ON_5}]
    assert await retention.known(parlour.db.live, LOW) == {ON_2}


@pytest.mark.parametrize("change", ["shelved = 1", "changed_at = changed_at + 60"])
async def test_a_start_wakes_and_rewinds_only_its_own_tables(parlour, clubs, tables, change):
    await parlour.db.write(f"UPDATE tables SET {change}")
    await clubs[0].agenda.resume()
    woken = await due(parlour.club)
    assert [woken[table] == 0 for table in tables] == [True, False]


async def test_a_clock_that_goes_back_hastens_only_its_own_lobbies(parlour, clubs):
    lobbies = [await parlour.challenge(server=server) for server in (ON_2, ON_5)]
    before = await due(parlour.club, Timed.LOBBY)
    parlour.now -= HOUR
    await clubs[0].agenda.resume()
    after = await due(parlour.club, Timed.LOBBY)
    assert [before[each.id] - after[each.id] for each in lobbies] == [HOUR, 0]


async def test_each_share_has_its_own_downtime(parlour, clubs, tables):
    low, high = clubs
    for club in clubs:
        await club.agenda.resume()
    parlour.now += HOUR
    await parlour.flip(server=ON_5)
    await high.agenda.pulse()
    for club in clubs:
        await club.agenda.resume()
    assert (low.clock.downtime, high.clock.downtime) == (HOUR, 0)


async def test_a_new_share_goes_on_from_the_last_downtime(parlour, clubs, tables):
    parlour.now += HOUR
    await parlour.club.agenda.resume()
    parlour.now += 60
    for club in clubs:
        await club.agenda.resume()
    assert [club.clock.downtime for club in clubs] == [HOUR + 60] * 2


async def test_a_channel_of_a_server_without_the_bot_goes_where_its_presses_come(parlour, clubs):
    channel = conversation(7)
    await clubs[1].homes.note(channel, ON_5)  # before anything is stored
    table = await parlour.start(server=channel)
    for club in reversed(clubs):
        await club.homes.note(channel, ON_5)
        for kind, key in {Timed.TABLE: table, Timed.SERVER: channel}.items():
            assert [key in await due(each, kind) for each in clubs] == [e is club for e in clubs]
