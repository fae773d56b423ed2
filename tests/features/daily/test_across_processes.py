"""One member's try, served by two processes."""

import asyncio
from functools import partial

import pytest

from bot.features.daily import queries, sharing
from bot.features.daily.model import closes_at
from bot.features.daily.tries import Tries
from bot.model.table import FlipMode
from bot.play.clock import day_of
from bot.play.refusals import Refusal
from bot.play.tables.automatic import toggle_mode
from tests.parlour import BOT
from tests.play.support import two_processes
from tests.standin import until

pytestmark = pytest.mark.postgresql


WAITING = "SELECT count(*) FROM pg_locks WHERE NOT granted"
AUTO = partial(toggle_mode, mode=FlipMode.AUTO)


@pytest.fixture
async def both(database, shoe):
    async with two_processes(database, shoe) as processes:
        yield processes


async def open_try(process):
    return await Tries(process.services).open(process.asks(process.ana), BOT)


async def finish_try(process):
    try_id = (await open_try(process)).table.id
    await Tries(process.services).play(process.asks(process.ana), BOT, try_id, AUTO)
    return try_id


async def test_two_processes_give_one_try_and_close_its_day_once(both):
    low, high = both
    first, second = await asyncio.gather(open_try(low), open_try(high))
    assert first.table.id == second.table.id
    await finish_try(high)
    assert await low.count("days", "tries", "daily_scores", "marks") == [1, 1, 1, 1]
    low.now = high.now = closes_at(day_of(low.now))
    await asyncio.gather(low.do_what_is_due(), high.do_what_is_due())
    assert await low.count("marks", "days WHERE secret IS NOT NULL") == [0, 0]


@pytest.mark.parametrize("step", ["add_score", "claim_share"])
async def test_a_deletion_waits_for_a_try_that_is_being_finished_or_shared(both, monkeypatch, step):
    low, high = both
    await open_try(low)
    write, deletions = getattr(queries, step), []

    async def crossed(*arguments):
        deletions.append(asyncio.create_task(low.services.erasure.forget(low.ana.user)))
        await until(lambda: high.db.records.value(WAITING), 10)
        return await write(*arguments)

    monkeypatch.setattr(queries, step, crossed)
    try_id = await finish_try(high)
    if step == "claim_share":
        await sharing.share(high.services, high.asks(high.ana), try_id)
    await deletions[0]
    left = "tries", "daily_scores", "trophies", "members WHERE name = 'Ana'"
    assert await low.count(*left) == [0, 0, 0, 0]
    with pytest.raises(Refusal):
        await sharing.share(high.services, high.asks(high.ana), try_id)
