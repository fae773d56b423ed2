"""Running statements on one connection."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from operator import methodcaller
from typing import Any, TypeAlias, TypeVar

import asyncpg

from bot.model.storage import NotSaved
from bot.store.database import BUSY_SECONDS, Sql
from bot.store.postgres import dialect
from bot.store.postgres.failures import FAILURES, ends_connection, is_transient, reason
from bot.store.postgres.patience import patience

Connection: TypeAlias = "asyncpg.Connection[asyncpg.Record]"  # generic only in the type stubs
T = TypeVar("T")

ANSWER_SECONDS = 2  # then the server counts as down, while there is still time to tell the member
# A slow statement is cancelled by the server before ANSWER_SECONDS, so the connection survives.
TIMEOUTS = f"SET lock_timeout = '{BUSY_SECONDS}s'; SET statement_timeout = '1.5s'"


class PostgresSql(Sql):
    """One connection to the server. `connection` is None while the database is down."""

    atomic_rows = 1000  # rows sent in one call, few enough to be answered within ANSWER_SECONDS

    def __init__(self, on_break: Callable[[str], None]) -> None:
        super().__init__(None)
        self._on_break, self._lock = on_break, asyncio.Lock()

    async def run(self, query: str, *values: object) -> list[Any]:
        text, row = dialect.query(query), dialect.row(values)
        return list(map(tuple, await self._call(lambda link: link.fetch(text, *row))))

    async def each(self, query: str, rows: Iterable[Sequence[object]]) -> None:
        text, many = dialect.query(query), list(map(dialect.row, rows))
        for start in range(0, len(many), self.atomic_rows):
            some = many[start : start + self.atomic_rows]
            await self._call(methodcaller("executemany", text, some))

    async def begin(self) -> None:
        await self._call(lambda link: link.execute("BEGIN"))

    async def commit(self) -> None:
        if await self._call(lambda link: link.execute("COMMIT")) != "COMMIT":
            raise NotSaved("a statement of the transaction had failed")

    async def roll_back(self) -> None:
        with suppress(NotSaved):  # a connection that breaks takes its transaction with it
            await self._call(lambda link: link.execute("ROLLBACK"))

    async def _call(self, call: Callable[[Connection], Awaitable[T]]) -> T:
        async with self._lock:
            if (link := self.connection) is None:
                raise NotSaved("the database is down")
            try:
                async with patience(ANSWER_SECONDS):
                    return await call(link)
            except FAILURES as error:
                if link.is_closed() or ends_connection(error):
                    if link is self.connection:
                        self._on_break(reason(error))
                elif not is_transient(error):
                    vars(error).pop("detail", None)  # it can quote a name, a seed or a token
                    raise
                raise NotSaved(reason(error)) from None


class PatientSql(PostgresSql):
    """A connection for one of the admin's commands, whose queries may take as long as they need."""

    def __init__(self, link: Connection) -> None:
        super().__init__(on_break=lambda _: None)
        self.connection = link

    async def _call(self, call: Callable[[Connection], Awaitable[T]]) -> T:
        return await call(self.connection)
