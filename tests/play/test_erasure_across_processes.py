"""Forgetting a member who plays in two processes, each with its own connections and caches."""

import pytest

from bot.model.lobby import Stage
from bot.model.messages import TABLES, MessageKey
from bot.model.place import conversation
from bot.model.records import Trophy
from bot.play.clock import DAY
from bot.play.tables import moves
from bot.store import lobbies, members
from bot.store.opening import open_store
from bot.store.records import results
from tests.play.support import HIGH, ON_5, Process, due, two_processes

pytestmark = pytest.mark.postgresql


@pytest.fixture
async def both(database, shoe):
    async with two_processes(database, shoe) as processes:
        yield processes


async def test_each_process_removes_a_forgotten_member_from_its_own_games(both):
    low, high = both
    near, far = await low.start(), await high.start()
    for process in both:
        await process.flip()  # which leaves the table in its memory
    lobby = await high.challenge(high.cy, high.ana, channel=2)
    high.changes.clear()

    await low.services.erasure.forget(low.ana.user)
    assert await members.everywhere(high.db.live, low.ana.user) == {}
    assert [(await low.stored(each)).over for each in (near, far)] == [True, False]
    theirs = {MessageKey(TABLES, far), lobby.message_key}
    assert not theirs & {change.message_key for change in low.changes}

    await high.flip(high.ben)  # a move that crosses the deletion
    await high.do_what_is_due()
    assert theirs <= {change.message_key for change in high.changes}
    assert "Ana" not in repr(await high.services.live_tables.view(far))
    assert (await high.stored(far)).over
    assert (await lobbies.load(low.db.live, lobby.id, even_closed=True)).stage is Stage.DESERTED
    assert await low.count("departures", "games", "members WHERE name = 'Ana'") == [0, 2, 0]


async def test_a_removal_waits_for_an_owner_that_is_down(both, database, shoe):
    low, high = both
    table = await high.start()
    await high.db.close()
    await low.services.erasure.forget(low.ana.user)
    await low.do_what_is_due()
    assert not (await low.stored(table)).over
    async with open_store(database, HIGH) as db:
        await Process(db, shoe, HIGH, ON_5).do_what_is_due()
    assert (await low.stored(table)).over


async def test_a_cached_name_is_not_written_back_and_a_fresh_start_is_left_alone(both):
    low, high = both
    old = await high.start()
    await high.flip()
    await low.services.erasure.forget(low.ana.user)
    await high.services.dealer.play(high.asks(high.ana._replace(name="Anna")), moves.flip, old)
    assert await members.everywhere(low.db.live, low.ana.user) == {}
    new = await high.start(channel=2)
    await high.do_what_is_due()
    assert [(await low.stored(each)).over for each in (old, new)] == [True, False]


async def test_a_trophy_earned_during_the_deletion_goes_too(both):
    low, high = both
    ana = (await high.challenge()).host
    async with high.db.transaction() as sql:
        assert await results.add_trophy(sql, ana.id, Trophy.SEASON, high.now)
        await low.services.erasure.forget(ana.user)
    await high.do_what_is_due()
    assert await low.count("trophies") == [0]


async def test_a_deserted_conversation_is_purged_by_its_own_process(both):
    low, high = both
    await low.challenge(server=(direct := conversation(7)))
    for person in (low.ana, low.ben):
        await high.services.erasure.forget(person.user)
    await low.do_what_is_due()
    assert await due(low.services, "servers") == {direct: low.now + DAY}
    assert await due(high.services, "servers") == {}
