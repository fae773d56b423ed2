"""Claiming a SQLite file, and connecting to it."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import aiosqlite
import filelock

from bot.store.files import UnusableDatabase, check_writable, explained, lock_of, migrate, read_only

BUSY_SECONDS = 1
_WRITER = """
    PRAGMA journal_mode = WAL;
    PRAGMA synchronous = FULL;
    PRAGMA foreign_keys = ON;
    PRAGMA secure_delete = ON;
    PRAGMA temp_store = MEMORY;
    PRAGMA journal_size_limit = 8000000;
"""


@asynccontextmanager
async def connections_to(path: Path) -> AsyncIterator[list[aiosqlite.Connection]]:
    """One that writes, and then two that only read."""
    path = path.resolve()
    async with AsyncExitStack() as stack:

        async def connect(name: str) -> aiosqlite.Connection:
            opening = aiosqlite.connect(name, uri=True, isolation_level=None, timeout=BUSY_SECONDS)
            connection = await stack.enter_async_context(opening)
            # Left to itself, sqlite3 raises at a damaged byte, and quotes the row's secrets.
            connection.text_factory = lambda text: text.decode(errors="replace")
            return connection

        with explained(path):
            check_writable(path)  # SQLite opens a read-only file without complaint
            path.parent.mkdir(parents=True, exist_ok=True)
            stack.callback(_claim(path).release)
            migrate(path)
            writer = await connect(path.as_uri())
            await writer.executescript(_WRITER)
            readers = [await connect(read_only(path)) for _ in range(2)]
        yield [writer, *readers]


def _claim(path: Path) -> filelock.BaseFileLock:
    lock = lock_of(path)
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        raise UnusableDatabase(
            f"Another Warbot is already running on {path}. Two would answer every press twice:"
            " stop that one first, or give this one its own WARBOT_DATABASE and token."
        ) from None
    return lock
