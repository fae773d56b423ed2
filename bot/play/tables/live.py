"""Loading a table, locking it for one caller at a time, and saving it."""

import asyncio
import logging
from collections import OrderedDict
from collections.abc import AsyncIterator, Iterable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakValueDictionary

from bot.model.notice import Notice
from bot.model.storage import Change, NotSaved
from bot.model.table import Table
from bot.play.refusals import Reason, Refusal
from bot.play.tables import deadlines, endings
from bot.play.tables.view import TableView, full_view, table_view
from bot.store import notices, tables
from bot.store.database import Sql
from bot.store.state.codec import Unreadable

if TYPE_CHECKING:
    from bot.play.services import Services

log = logging.getLogger(__name__)

_LOCK_SECONDS = 1.5  # with the database's own busy timeout, still within Discord's 3
_TABLES_IN_MEMORY = 2048


class _Snapshot(NamedTuple):
    """A few facts about a table. Comparing them before and after shows what a commit must do."""

    version: int
    over: bool
    seats_out: int
    pinged: bool  # whether a ping for any seat is still in the channel

    @classmethod
    def of(cls, table: Table) -> "_Snapshot":
        pinged = any(seat.pinged for seat in table.seats)
        return cls(table.version, table.over, len(table.game.out), pinged)


class LiveTables:
    """The tables in play: a lock for each, a cache of the recently used, and saving them.

    To hold a table is to have its lock. A table that cannot be read is shelved: its row is kept, in
    case it can be read later.
    """

    def __init__(self, services: "Services") -> None:
        self._services, self._db, self._clock = services, services.db, services.clock
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()
        self._held: dict[int, _Snapshot] = {}  # as each was when locked, until it is committed
        self._committed: OrderedDict[int, Table] = OrderedDict()  # so most presses read no row
        self._viewed: tuple[Table, TableView] | None = None  # the latest `final_view`

    async def view(self, table_id: int) -> TableView | None:
        """Return the table as last committed, without waiting for its lock."""
        table = self._committed.get(table_id)
        if self._viewed and self._viewed[0] is table:
            return self._viewed[1]
        with suppress(Unreadable):
            table = table or await tables.load(self._db.live, table_id)
            return await full_view(table) if table else None
        return None

    async def idle_ends_at(self, table_id: int) -> float | None:
        """Return when Auto takes the absent players' seats, allowing for the downtime so far."""
        table = self._committed.get(table_id) or await tables.load(self._db.live, table_id)
        return deadlines.idle_ends_at(table, self._clock) if table else None

    @asynccontextmanager
    async def hold(self, table_id: int) -> AsyncIterator[Table]:
        """Lock a table and yield it. Any change that the caller does not commit is dropped."""
        lock = self._locks.setdefault(table_id, asyncio.Lock())
        await _acquire(lock)
        try:
            committed = self._committed  # if `reread` replaces the cache, this table stays out
            table = committed.pop(table_id, None) or await self._load(table_id)
            self._viewed = None
            deadlines.rewind(table, self._clock.now())
            self._held[table_id] = _Snapshot.of(table)
            yield table
            if table_id not in self._held and not table.over:
                _keep(committed, table)
        finally:
            self._held.pop(table_id, None)
            lock.release()

    @asynccontextmanager
    async def hold_all(self, table_ids: Iterable[int]) -> AsyncIterator[list[Table]]:
        """Hold those of the tables that exist, in order, so that two callers cannot deadlock."""
        async with AsyncExitStack() as stack:
            held = []
            for table_id in sorted(table_ids):
                with suppress(Refusal):
                    held.append(await stack.enter_async_context(self.hold(table_id)))
            yield held

    def final_view(self, table: Table) -> TableView:
        """Return a view of a held table that will change no more, and keep it for `view`."""
        self._viewed = table, table_view(table)
        return self._viewed[1]

    def keep(self, table: Table) -> None:
        """Cache a new table that has just been committed. Change the table no more after this."""
        _keep(self._committed, table)

    def reread(self) -> None:
        """Empty the cache. Call this after changing settings or names, which tables hold too."""
        self._committed = OrderedDict()

    async def commit(self, table: Table, *, notice: Notice | None = None) -> None:
        """Save a held table, and announce any new version. Change the table no more after this."""
        # Most moves change no fact of the snapshot but the version, and need only one statement.
        if notice or self._held[table.id][1:] != _Snapshot.of(table)[1:]:
            async with self._db.transaction() as sql:
                await self.save(sql, table, notice)
        else:
            due_at = deadlines.due_at(table, self._clock)
            await tables.save_move(self._db, table, due_at, self._change(table))
            self._clock.wake_by(due_at)
        del self._held[table.id]
        self._clock.moved_at = table.changed_at

    async def save(self, sql: Sql, table: Table, notice: Notice | None = None) -> None:
        """Save a held table as `commit` does, but inside the caller's transaction."""
        was, now = self._held[table.id], _Snapshot.of(table)
        if now.over and not was.over:
            await endings.end(self._services, sql, table.id, table)
        elif was.pinged and (not now.pinged or (notice and notice.is_ping)):
            await notices.withdraw_pings(sql, table.id)
        await self._write(sql, table, self._change(table))
        if notice:
            await notices.add(sql, notice)

    async def _write(self, sql: Sql, table: Table, change: Change | None) -> None:
        due_at = deadlines.due_at(table, self._clock)
        await tables.save(sql, table, due_at)
        if change:
            sql.changes.append(change)
        sql.on_commit.append(lambda: self._clock.wake_by(due_at))

    def _change(self, table: Table) -> Change | None:
        """Return the announcement that the table needs redrawing, or None if it does not."""
        changed = table.version != self._held[table.id].version
        return Change(table.message_key, table.version) if changed else None

    async def _load(self, table_id: int) -> Table:
        """Read a table from the database, or refuse. Shelve it if it cannot be read."""
        try:
            table = await tables.load(self._db.live, table_id)
        except Unreadable as error:
            log.error("Game %s is shelved until it can be read: %s", table_id, error)
            async with self._db.transaction() as sql:
                if not await tables.is_shelved(sql, table_id):
                    await endings.end(self._services, sql, table_id, None)
                await tables.shelve(sql, table_id)
            raise Refusal(Reason.UNREADABLE) from None
        if table is None:
            raise Refusal(Reason.GAME_OVER)
        if table.shelved:
            await self._unshelve(table)
        return table

    async def _unshelve(self, table: Table) -> None:
        """Bring back a table that can be read again. Its timers resume where they stopped."""
        deadlines.shift(table, self._clock.now() - table.changed_at)
        table.shelved, table.downtime, table.timed_downtime = False, self._clock.downtime, None
        # The features were told that it had ended, so it goes on as an ordinary table.
        table.seat_group, table.has_idle_timer, table.locked_on_auto = 0, True, False
        table.extras = {}
        table.version += 1
        async with self._db.transaction() as sql:
            await tables.unshelve(sql, table)
            await self._write(sql, table, Change(table.message_key, table.version))


def _keep(cache: OrderedDict[int, Table], table: Table) -> None:
    cache[table.id] = table
    if len(cache) > _TABLES_IN_MEMORY:
        cache.popitem(last=False)


async def _acquire(lock: asyncio.Lock) -> None:
    """Take a table's lock, or raise `NotSaved` if it stays busy for too long."""
    if not lock.locked():  # most presses need not pay for a timeout
        await lock.acquire()
        return
    try:
        async with asyncio.timeout(_LOCK_SECONDS):
            await lock.acquire()
    except TimeoutError:
        raise NotSaved("the table stayed busy") from None
