"""The base classes for a connection and a database, which SQLite and PostgreSQL each fill in."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Coroutine, Hashable, Iterable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from importlib.resources import files
from typing import Any, ClassVar

from bot.model.storage import Change, NotSaved

Batch = dict[str, list[Sequence[object]]]  # the rows of values for each query

BUSY_SECONDS = 1  # how long a write waits for another program's lock
_DEFER_SECONDS = 5  # deferred writes slow a commit, so one includes them at most this often
MIGRATIONS = tuple(
    script.read_text(encoding="utf-8")
    for script in sorted((files(__package__) / "migrations").iterdir(), key=str)
    if script.name.endswith(".sql")
)


class UnusableDatabase(Exception):
    """Says what is wrong with the database, and how to mend it."""


class UnreachableDatabase(UnusableDatabase):
    """The database's server is down, read-only or out of reach, which may pass by itself."""


def check_version(database: object, version: int, known: int) -> None:
    """Raise `UnusableDatabase` if the database's format is newer than the `known` one."""
    if version > known:
        raise UnusableDatabase(
            f"The database {database} is from a newer Warbot (format {version}; this one reads up"
            f" to {known}) and was left untouched. Upgrade Warbot, or restore an older backup."
        )


def placeholders(values: Sequence[object]) -> str:
    return ", ".join("?" * len(values))


def insert(table: str, columns: Sequence[str], *, replacing: Sequence[str] = ()) -> str:
    """Build an INSERT. If a row already matches on the columns in `replacing`, it is updated."""
    query = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({placeholders(columns)})"
    if not replacing:
        return query
    rest = ", ".join(f"{name} = excluded.{name}" for name in columns if name not in replacing)
    return f"{query} ON CONFLICT ({', '.join(replacing)}) DO UPDATE SET {rest}"


class Sql(ABC):
    """One connection to the database."""

    under_way: ClassVar[int] = 0  # how many calls are on a thread now, over all connections
    atomic_rows = 0  # the most rows that `each` saves atomically without a transaction
    can_wipe = False  # PostgreSQL keeps deleted rows on the disk until its own vacuum

    def __init__(self, connection: Any) -> None:
        self.connection = connection
        self.changes: list[Change] = []  # told to the listener if the open transaction commits
        self.on_commit: list[Callable[[], None]] = []  # called if the open transaction commits

    @abstractmethod
    async def run(self, query: str, *values: object) -> list[Any]:
        """Run one statement, written in SQLite's dialect, and return all its rows."""

    @abstractmethod
    async def each(self, query: str, rows: Iterable[Sequence[object]]) -> None:
        """Run one statement once for each row of values."""

    @abstractmethod
    async def begin(self) -> None: ...

    @abstractmethod
    async def commit(self) -> None: ...

    @abstractmethod
    async def roll_back(self) -> None: ...

    async def value(self, query: str, *values: object) -> Any:
        """Return the first column of the first row, or None."""
        rows = await self.run(query, *values)
        return rows[0][0] if rows else None

    async def column(self, query: str, *values: object) -> list[Any]:
        """Return the first column of every row."""
        return [row[0] for row in await self.run(query, *values)]

    async def add(
        self, table: str, row: dict[str, object], *, replacing: Sequence[str] = ()
    ) -> None:
        """Insert one row, given by column name. `replacing` is as for `insert`."""
        await self.run(insert(table, list(row), replacing=replacing), *row.values())

    async def add_numbered(self, table: str, row: dict[str, object]) -> int:
        """Add a row under the next free ID, and return the ID."""
        return int(await self.value(f"{insert(table, list(row))} RETURNING id", *row.values()))


class _Commit:
    """A commit that goes on even if its waiters are cancelled. Cheaper than `asyncio.shield`."""

    def __init__(self, work: Coroutine[Any, Any, None], on_end: Callable[[], None]) -> None:
        self._task, self._ended = asyncio.create_task(work), asyncio.Event()
        self._on_end = on_end  # unlike a `finally`, runs even if `work` never starts
        self._task.add_done_callback(self._end)

    async def wait(self) -> None:
        await self._ended.wait()
        if self._task.cancelled():
            raise NotSaved("the commit was cancelled")
        self._task.result()

    def _end(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled():
            task.exception()  # else asyncio would log an error that has no waiter left
        self._on_end()
        self._ended.set()


class Database(ABC):
    """An open database, with three connections.

    One makes all the writes. `live` does the quick reads that moves need, and `records` does the
    slow reads, such as leaderboards, so that they hold up no move.
    """

    def __init__(self, writer: Sql, live: Sql, records: Sql) -> None:
        self._writer, self.live, self.records = writer, live, records
        self._write_lock = asyncio.Lock()
        self.failures = 0  # how many calls of `write` and `transaction` have raised `NotSaved`
        self._last_failure = ""
        self._batch: Batch = defaultdict(list)
        self._commit: _Commit | None = None
        self._deferred_writes: dict[Hashable, tuple[str, Sequence[object]]] = {}
        self._deferred_at = time.monotonic()
        self.listener: Callable[[Change], None] = lambda change: None  # hears of committed changes
        self.is_up = True  # False while the database's server is out of reach
        self.after_outage: list[Callable[[], None]] = []
        """Functions that drop caches, called when the database's server is back after an outage."""
        self._in_doubt: set[Change] = set()
        """The changes of writes that failed in an outage, and yet may have been saved.

        The listener hears of them after the outage, but their `on_commit` is never called.
        """
        self.lost: asyncio.Future[UnusableDatabase] = asyncio.Future()
        """Set to the reason if this process has lost its Discord shards for good, and must end."""

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Sql]:
        """Run a block as one transaction. Once it commits, tell the listener of its changes."""
        async with self._turn_to_write():
            self._writer.changes, self._writer.on_commit = [], []
            try:
                async with self._committing():
                    yield self._writer
            except NotSaved:
                self._doubt(self._writer.changes)
                raise
            for change in self._writer.changes:
                self.listener(change)
            for step in self._writer.on_commit:
                step()

    async def write(self, query: str, *values: object, change: Change | None = None) -> None:
        """Commit one statement. Statements that arrive together are saved, or fail, together."""
        self._batch[query].append(values)
        if abs(time.monotonic() - self._deferred_at) > _DEFER_SECONDS:
            self._batch_deferred_writes()
        try:
            await self._next_commit()
        except NotSaved:
            self._doubt([change] if change else [])
            raise
        if change:
            self.listener(change)

    async def write_returning(self, query: str, *values: object) -> list[Any]:
        """Commit one statement by itself, and return its rows."""
        async with self._write_lock:
            return await self._writer.run(query, *values)

    def write_later(self, key: Hashable, query: str, *values: object) -> None:
        """Defer a statement to some later commit. The statement is lost if that commit fails.

        It replaces any deferred statement that has the same `key`.
        """
        self._deferred_writes[key] = query, values

    async def flush(self) -> None:
        """Commit now whatever `write_later` has deferred."""
        if self._deferred_writes:
            self._batch_deferred_writes()
            await self._next_commit()

    def _batch_deferred_writes(self) -> None:
        for query, values in self._deferred_writes.values():
            self._batch[query].append(values)
        self._deferred_writes, self._deferred_at = {}, time.monotonic()

    async def _next_commit(self) -> None:
        """Wait until the current batch of writes is committed. Start that commit if none has."""
        if self._commit is None:
            batch = self._batch
            self._commit = _Commit(self._write_batch(batch), partial(self._close_batch, batch))
        await self._commit.wait()

    async def _write_batch(self, batch: Batch) -> None:
        async with self._turn_to_write():
            self._close_batch(batch)
            match list(batch.items()):  # skip BEGIN and COMMIT if one call is already atomic
                case [(query, rows)] if len(rows) <= self._writer.atomic_rows:
                    await self._writer.each(query, rows)
                case [(query, [values])]:
                    await self._writer.run(query, *values)
                case _:
                    async with self._committing():
                        for query, rows in batch.items():
                            await self._writer.each(query, rows)

    @asynccontextmanager
    async def _turn_to_write(self) -> AsyncIterator[None]:
        """Take the write lock. Raise `NotSaved` if another write failed while this one waited."""
        failures = self.failures
        async with self._write_lock:
            # Otherwise each write that queued behind a locked file would wait out the timeout.
            if failures != self.failures:
                raise NotSaved(self._last_failure)
            try:
                yield
            except NotSaved as error:
                self.failures, self._last_failure = self.failures + 1, str(error)
                raise

    @asynccontextmanager
    async def _committing(self) -> AsyncIterator[None]:
        try:
            await self._writer.begin()
            yield
            await self._writer.commit()
        except BaseException:
            await self._writer.roll_back()
            raise

    def _doubt(self, changes: Sequence[Change]) -> None:
        """Note changes whose commit failed in an outage, and so may have been saved after all."""
        if not self.is_up:
            self._in_doubt.update(changes)

    def _close_batch(self, batch: Batch) -> None:
        """Send later writes to a new batch, unless they already go to one."""
        if batch is self._batch:
            self._batch, self._commit = defaultdict(list), None

    async def reindex(self, index: str, *, give_way: bool) -> bool:
        """Wipe deleted data from an index. Return False if that must be tried again.

        With `give_way`, stop as soon as another write is waiting. Only SQLite has anything to do.
        """
        return True

    @abstractmethod
    async def empty_log(self) -> bool:
        """Wipe deleted text from the write-ahead log. Return False if that must be tried again."""
