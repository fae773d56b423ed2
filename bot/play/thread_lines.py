"""The line that a table with a thread leaves in its channel, from the deal to the result."""

from typing import NamedTuple

from bot.model.language import ENGLISH
from bot.model.place import is_conversation
from bot.model.table import Table
from bot.model.threads import AWAITED, Line
from bot.play.view import TableView
from bot.store import tables, threads
from bot.store.database import Sql


class LineView(NamedTuple):
    line: Line
    table: TableView | None
    """None if it cannot be read."""

    @property
    def language(self) -> str:
        return self.table.language if self.table else ENGLISH


async def begin(sql: Sql, table: Table, due_at: float) -> None:
    """For a new table. Where the server wants threads, its line takes over its first response."""
    if table.settings.threads and not is_conversation(table.server):
        line = Line(table.id, table.place, copy=table.copy)
        table.thread, table.copy = AWAITED, None
        await tables.save(sql, table, due_at)
        await threads.set_thread(sql, table.id, AWAITED)
        await threads.save_line(sql, line)
        await threads.renew_line(sql, table.id)


async def end(sql: Sql, table_id: int, table: Table | None) -> None:
    if table is None:  # should it be mended, nothing would start its thread
        await threads.stop_awaiting(sql, table_id)
    if table is None or table.thread:
        await threads.renew_line(sql, table_id)
