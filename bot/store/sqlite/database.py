"""Opening a SQLite file: locking it, migrating it, and connecting to it."""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Iterable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing, suppress
from pathlib import Path
from typing import Any, Literal, TypeVar

import aiosqlite

from bot.model.storage import NotSaved
from bot.store.database import BUSY_SECONDS, MIGRATIONS, Database, Sql
from bot.store.sqlite import backups, files

log = logging.getLogger(__name__)

T = TypeVar("T")

_CHECKPOINT_WAIT_MS = 20  # enough for a press's read to end; every write waits meanwhile
_STEPS_BETWEEN_CHECKS = 10_000  # of SQLite's own instructions: a few milliseconds
_TRANSIENT_ERRORS = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_INTERRUPT,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_LOCKED,
    sqlite3.SQLITE_READONLY,
}
_WRITER_SETTINGS = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA foreign_keys = ON;
    PRAGMA secure_delete = ON;
    PRAGMA temp_store = MEMORY;
    PRAGMA journal_size_limit = 8000000;
"""


class SqliteSql(Sql):
    """One connection to the file. Unread rows would block a commit, so each call reads them all."""

    can_wipe = True

    async def run(self, query: str, *values: object) -> list[Any]:
        return list(await _checked(self.connection.execute_fetchall(query, values)))

    async def each(self, query: str, rows: Iterable[Sequence[object]]) -> None:
        cursor = await _checked(self.connection.executemany(query, rows))
        await _checked(cursor.close())  # or garbage collection could reset a statement in use

    async def begin(self) -> None:
        await self.run("BEGIN IMMEDIATE")

    async def commit(self) -> None:
        await self.run("COMMIT")

    async def roll_back(self) -> None:
        await _checked(self.connection.rollback())


async def _checked(call: Awaitable[T]) -> T:
    """Await a call to SQLite. Turn a temporary error, such as a full disk, into `NotSaved`.

    Every call must come through here, or automatic play can starve SQLite's thread of the GIL.
    """
    Sql.under_way += 1
    try:
        return await call
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF in _TRANSIENT_ERRORS:
            raise NotSaved(str(error)) from error
        raise
    finally:
        Sql.under_way -= 1


class _CountingLock(asyncio.Lock):
    """A lock that knows how many tasks are waiting for it."""

    waiting = 0

    async def acquire(self) -> Literal[True]:
        self.waiting += 1
        try:
            return await super().acquire()
        finally:
            self.waiting -= 1


class SqliteDatabase(Database):
    def __init__(self, writer: Sql, live: Sql, records: Sql) -> None:
        super().__init__(writer, live, records)
        self._write_lock: _CountingLock = _CountingLock()

    async def reindex(self, index: str, *, give_way: bool) -> bool:
        """Rebuild an index. With `give_way`, give up as soon as another write is waiting."""

        def must_stop() -> bool:
            return give_way and self._write_lock.waiting > 0

        connection = self._writer.connection
        async with self._write_lock:
            try:
                await self._writer.run("PRAGMA temp_store = FILE")  # a sort in memory cannot stop
                await connection.set_progress_handler(must_stop, _STEPS_BETWEEN_CHECKS)
                await self._writer.run(f"REINDEX {index}")
                return True
            except NotSaved as error:
                if not must_stop():
                    log.warning("Could not wipe deleted data from an index: %s", error)
                return False
            finally:
                await connection.set_progress_handler(None, 0)
                await self._writer.run("PRAGMA temp_store = MEMORY")

    async def empty_log(self) -> bool:
        """Move the write-ahead log into the file and truncate the log. Return True on success."""
        async with self._write_lock:
            try:
                await self._writer.run(f"PRAGMA busy_timeout = {_CHECKPOINT_WAIT_MS}")
                return not await self._writer.value("PRAGMA wal_checkpoint(TRUNCATE)")
            except NotSaved:
                return False
            finally:
                await self._writer.run(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")


@asynccontextmanager
async def open_database(path: Path) -> AsyncIterator[Database]:
    """Lock the file for this process and connect to it, creating or migrating it as needed."""
    path = path.resolve()
    refusal = (
        f"Another Warbot is already running on {path}. Two would answer every press twice:"
        " stop that one first, or give this one its own WARBOT_DATABASE and token."
    )
    async with AsyncExitStack() as stack:

        async def connect(uri: str) -> SqliteSql:
            opening = aiosqlite.connect(uri, uri=True, isolation_level=None, timeout=BUSY_SECONDS)
            connection = await stack.enter_async_context(opening)
            # By default, invalid UTF-8 raises an error that quotes the text, which may be a secret.
            connection.text_factory = lambda text: text.decode(errors="replace")
            return SqliteSql(connection)

        with files.explained(path):
            files.check_writable(path)  # SQLite opens a read-only file without complaint
            files.make_folder(path.parent)
            stack.enter_context(files.locked(path, refusal))
            migrate(path)
            writer = await connect(path.as_uri())
            await writer.connection.executescript(_WRITER_SETTINGS)
            db = SqliteDatabase(writer, *[await connect(files.read_only(path)) for _ in range(2)])
        yield db
        with suppress(NotSaved):
            await db.flush()


def migrate(path: Path, migrations: Sequence[str] = MIGRATIONS) -> None:
    """Create the file or bring it up to date, in one transaction and after a backup."""
    files.check_log(path)
    version = files.version_of(path, len(migrations))
    with files.explained(path):
        if not path.exists():
            path.touch(files.PRIVATE_FILE)  # SQLite gives the logs the same mode
        files.make_private(path)  # only now that it is known not to be another program's
        if version == len(migrations):
            return
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            if version:
                copy = backups.back_up_before_migrating(path, version)
                log.info("Upgrading the database. A copy from before the upgrade is at %s", copy)
                # A restored file has no log yet. A kill would leave it a rollback journal, which
                # the next start's read-only check could not get past.
                connection.execute("PRAGMA journal_mode = WAL")
            else:
                backups.disown_copies(path)
            connection.executescript(
                f"BEGIN IMMEDIATE;\n{''.join(migrations[version:])}\n"
                f"PRAGMA application_id = {files.APPLICATION_ID};"
                f"PRAGMA user_version = {len(migrations)}; COMMIT;"
            )
