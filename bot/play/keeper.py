"""Taking a table out of the store and putting it back, one holder at a time."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from weakref import WeakValueDictionary

from bot.play.clock import Clock
from bot.play.deadlines import due_at
from bot.play.refusals import Refusal, Why
from bot.play.results import record
from bot.store import lobbies, servers, tables
from bot.store.copies import Copy, newest
from bot.store.database import Database, NotSaved
from bot.store.tables import Table, Unreadable

log = logging.getLogger(__name__)

_PATIENCE = 1.5  # seconds; with the database's own busy timeout, still within Discord's 3


class Keeper:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db, self._clock = db, clock
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def hold(self, table_id: int) -> AsyncIterator[Table]:
        """Lend a fresh copy of the table. Whatever is not committed is dropped with it."""
        lock = self._locks.setdefault(table_id, asyncio.Lock())
        await _acquire(lock)
        try:
            yield await self._load(table_id)
        finally:
            lock.release()

    async def commit(self, table: Table, *, frees_seats: bool = False) -> None:
        deadline = due_at(table, self._clock)
        if frees_seats:
            async with self._db.transaction() as sql:
                if (outcome := table.game.outcome) and not table.closing:
                    season = (await servers.settings_of(sql, table.server)).season
                    table.result = await record(sql, table, outcome, season, self._clock.now())
                await tables.save(sql, table, deadline)
        else:
            await tables.save_move(self._db, table, deadline)
        self._clock.wake_by(deadline)

    async def note_copy(self, table_id: int, copy: Copy) -> None:
        with suppress(Refusal):
            async with self.hold(table_id) as table:
                table.copy = newest(table.copy, copy)
                await self.commit(table)

    async def clear(self, table_id: int) -> None:
        await tables.delete(self._db, table_id)

    async def clear_channel(self, server: int, channel: int) -> None:
        """The channel is gone, and its games with it."""
        for table_id in await tables.in_channel(self._db.live, server, channel):
            await self.clear(table_id)
        async with self._db.transaction() as sql:
            await lobbies.delete_in_channel(sql, server, channel)

    async def _load(self, table_id: int) -> Table:
        try:
            table = await tables.load(self._db.live, table_id)
        except Unreadable as error:
            log.error("Set aside an unreadable game (%s)", error)
            async with self._db.transaction() as sql:
                await tables.set_aside(sql, table_id)
            raise Refusal(Why.UNREADABLE) from None
        if table is None:
            raise Refusal(Why.GAME_OVER)
        return table


async def _acquire(lock: asyncio.Lock) -> None:
    try:
        async with asyncio.timeout(_PATIENCE if lock.locked() else None):
            await lock.acquire()
    except TimeoutError:
        raise NotSaved("the table stayed busy") from None
