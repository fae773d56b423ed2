"""Which thread each table is in, and its line, until that has shown how the table ended."""

from contextlib import suppress

from bot.model.change import Change, Subject, SubjectKind
from bot.model.place import Place
from bot.model.threads import AWAITED, Line
from bot.store import codec
from bot.store.codec import HANDLE, Layout, Unreadable
from bot.store.database import Sql

_LINE = Layout(Line, without=["id", "place", "version"], copy=HANDLE)


async def set_thread(sql: Sql, table_id: int, thread: int) -> None:
    await sql.run("UPDATE tables SET thread = ? WHERE id = ?", thread, table_id)


async def stop_awaiting(sql: Sql, table_id: int) -> None:
    await sql.run("UPDATE tables SET thread = 0 WHERE id = ? AND thread = ?", table_id, AWAITED)


async def table_in(sql: Sql, server: int, thread: int) -> int | None:
    query = "SELECT id FROM tables WHERE server = ? AND thread = ?"
    table_id: int | None = await sql.value(query, server, thread)
    return table_id


async def save_line(sql: Sql, line: Line) -> None:
    row = {"id": line.id, **line.place._asdict(), "state": codec.write(_LINE.pack(line))}
    await sql.add("lines", row, replacing=["id"])


async def renew_line(sql: Sql, table_id: int) -> None:
    """Announce a new version, if the table has a line."""
    query = "UPDATE lines SET version = version + 1 WHERE id = ? RETURNING version"
    for version in await sql.column(query, table_id):
        sql.changes.append(Change(Subject(SubjectKind.LINE, table_id), version))


async def load_line(sql: Sql, table_id: int) -> Line | None:
    """One that cannot be read has only lost its message."""
    query = "SELECT server, channel, version, state FROM lines WHERE id = ?"
    for server, channel, version, text in await sql.run(query, table_id):
        columns = {"id": table_id, "place": Place(server, channel), "version": version}
        with suppress(Unreadable):
            return _LINE.unpack(codec.read(text), **columns)
        return Line(**columns)
    return None


async def delete_line(sql: Sql, table_id: int) -> None:
    await sql.run("DELETE FROM lines WHERE id = ?", table_id)
