"""Moving a table into its thread, or leaving it in its channel, and losing that thread."""

from contextlib import suppress

from bot.model.handle import Handle, newest
from bot.model.table import Closing
from bot.model.threads import AWAITED
from bot.play.keeper import Keeper
from bot.play.refusals import Refusal
from bot.play.thread_lines import LineView
from bot.store import threads
from bot.store.database import Database


class Threads:
    def __init__(self, db: Database, keeper: Keeper) -> None:
        self._db, self._keeper = db, keeper

    async def look(self, table_id: int) -> LineView | None:
        line = await threads.load_line(self._db.live, table_id)
        return LineView(line, await self._keeper.look(table_id)) if line else None

    async def note_copy(self, table_id: int, copy: Handle) -> None:
        """Once the line is posted, it is owed again: its thread must start."""
        async with self._db.transaction() as sql:
            if line := await threads.load_line(sql, table_id):
                was_posted, line.copy = line.is_posted, newest(line.copy, copy)
                await threads.save_line(sql, line)
                if line.is_posted and not was_posted:
                    await threads.renew_line(sql, table_id)

    async def settle(self, table_id: int, thread: int) -> None:
        """Have a waiting table shown in that thread. With 0 it stays, and its line goes."""
        with suppress(Refusal):
            async with self._keeper.hold(table_id) as table, self._db.transaction() as sql:
                line = await threads.load_line(sql, table_id)
                if line is None or table.thread != AWAITED:
                    return
                table.thread, table.version = thread, table.version + 1
                if not thread and line.copy and line.is_posted:
                    table.copy = line.copy.for_a_new_post()
                    await threads.renew_line(sql, table_id)
                elif not thread:
                    table.copy = line.copy
                    await threads.delete_line(sql, table_id)
                await threads.set_thread(sql, table_id, thread)
                await self._keeper.save(sql, table)

    async def clear_channel(self, server: int, channel: int) -> None:
        """A channel or thread is gone. A table that had it as its own is kept, for its line."""
        if table_id := await threads.table_in(self._db.live, server, channel):
            with suppress(Refusal):
                async with self._keeper.hold(table_id) as table:
                    table.copy = None
                    if not table.over:
                        table.closing = Closing.THREAD_GONE
                    await self._keeper.commit(table)
        await self._keeper.clear_channel(server, channel)
