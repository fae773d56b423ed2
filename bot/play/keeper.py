"""Taking a table out of the store and putting it back, one holder at a time."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from weakref import WeakValueDictionary

from cachetools import FIFOCache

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
_TABLES_IN_MEMORY = 2048


class Keeper:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db, self._clock = db, clock
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._saved: set[int] = set()
        self._committed: FIFOCache[int, Table] = FIFOCache(_TABLES_IN_MEMORY)
        """Busy tables, exactly as last committed. This spares most presses a read."""

    @asynccontextmanager
    async def hold(self, table_id: int) -> AsyncIterator[Table]:
        """Lend the table. Whatever is not committed is dropped with it."""
        lock = self._locks.setdefault(table_id, asyncio.Lock())
        await _acquire(lock)
        try:
            committed = self._committed  # if that is replaced meanwhile, this table goes with it
            table = committed.pop(table_id, None) or await self._load(table_id)
            yield table
            if table_id in self._saved and not table.over:
                committed[table_id] = table
        finally:
            self._saved.discard(table_id)
            lock.release()

    def reread(self) -> None:
        """Call this after changing what tables load with them: settings and names."""
        self._committed = FIFOCache(_TABLES_IN_MEMORY)

    async def commit(self, table: Table, *, frees_seats: bool = False) -> None:
        """The holder's last change to the table."""
        deadline = due_at(table, self._clock)
        if frees_seats:
            async with self._db.transaction() as sql:
                if (outcome := table.game.outcome) and not table.closing:
                    season = (await servers.settings_of(sql, table.server)).season
                    table.result = await record(sql, table, outcome, season, self._clock.now())
                await tables.save(sql, table, deadline)
        else:
            await tables.save_move(self._db, table, deadline)
        self._saved.add(table.id)
        self._clock.wake_by(deadline)

    async def note_copy(self, table_id: int, copy: Copy) -> None:
        with suppress(Refusal):
            async with self.hold(table_id) as table:
                table.copy = newest(table.copy, copy)
                await self.commit(table)

    async def clear(self, table_id: int) -> None:
        """Delete a table that is over, or that the caller holds."""
        await tables.delete(self._db, table_id)

    async def clear_channel(self, server: int, channel: int) -> None:
        """The channel is gone, and its games with it."""
        for table_id in await tables.in_channel(self._db.live, server, channel):
            with suppress(Refusal):
                async with self.hold(table_id):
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
