"""Choosing the daily deals, and opening and closing each day.

One deal is kept ready, so that a day's first press need not wait for it.
A deal's par is the score that the sharp bot gets when it plays the member's cards.
"""

import secrets
from collections.abc import Callable

from bot.engine.game import Game
from bot.engine.level import Level
from bot.engine.rules import Length
from bot.engine.strategy import autoplay
from bot.features.daily import queries
from bot.features.daily.game import MEMBER_SEAT, VARIANT, is_over
from bot.features.daily.model import Deal, closes_at
from bot.play.budget import Job
from bot.play.clock import MINUTE
from bot.play.services import Services
from bot.store.database import Sql

FAIR_PARS = range(24, 41)  # with a lower par, careless play often reaches it too
AUTO_FALLS_SHORT_BY = 4  # cards, at least
_SECRET_BYTES = 32
_TIME_TO_PREPARE = 5 * MINUTE  # after this, the process that was preparing a deal is taken as dead


async def pick_deal(new_seed: Callable[[], bytes]) -> tuple[bytes, int]:
    """Shuffle until a deal rewards good choices. Return its seed and par."""
    while True:
        seed = new_seed()
        par = await score_of(seed, Level.SHARP)
        if par in FAIR_PARS and await score_of(seed, Level.CASUAL) <= par - AUTO_FALLS_SHORT_BY:
            return seed, par


async def score_of(seed: bytes, level: Level) -> int:
    """Return what play at this level scores against the sharp bot, within the CPU budget."""
    game, job = Game.deal(VARIANT.duel, 2, seed, Length.QUICK), Job()
    while not is_over(game):
        await job.take_turn()
        seat = game.due[0]
        autoplay(game, seat, level if seat == MEMBER_SEAT else Level.SHARP)
    return len(game.hands[MEMBER_SEAT])


async def request_next(services: Services, sql: Sql) -> None:
    """Have the timers prepare a deal now, unless one is ready."""
    now = services.clock.now()
    await queries.request_next_deal(sql, now)
    sql.on_commit.append(lambda: services.clock.wake_by(now))


async def prepare_requested(services: Services, _row: int) -> None:
    """Prepare the deal that was requested, unless another process has begun to."""
    now = services.clock.now()
    async with services.db.transaction() as sql:
        is_ours = await queries.claim_request(sql, now, until=now + _TIME_TO_PREPARE)
    if is_ours:
        await _prepare(services)


async def open_day(services: Services, day: int) -> Deal:
    """Return the day's deal. If it has none yet, give it the one that is ready."""
    while True:
        async with services.db.transaction() as sql:
            if deal := await queries.deal_of(sql, day) or await _use_next(services, sql, day):
                return deal
        await _prepare(services)  # the press came before the timers were done


async def close_day(services: Services, day: int) -> None:
    """Close the day if that is due, and wipe the hashes of who had a try from the disk."""
    async with services.db.transaction() as sql:
        await queries.close_day(sql, day, services.clock.now())
    await services.db.empty_log()


async def _use_next(services: Services, sql: Sql, day: int) -> Deal | None:
    """Make the ready deal the day's, and request another. Return None if no deal is ready."""
    if (ready := await queries.take_next_deal(sql)) is None:
        return await queries.deal_of(sql, day)  # another process may just have taken it
    seed, par = ready
    await request_next(services, sql)
    sql.on_commit.append(lambda: services.clock.wake_by(closes_at(day)))
    secret = secrets.token_bytes(_SECRET_BYTES)
    return await queries.open_day(sql, Deal(day, par, seed, secret, VARIANT))


async def _prepare(services: Services) -> None:
    """Pick a deal, and store it as the one that is ready."""
    seed, par = await pick_deal(services.new_seed)
    async with services.db.transaction() as sql:
        await queries.store_next_deal(sql, seed, par)
