"""Everything that has a deadline."""

from enum import StrEnum
from typing import NamedTuple

from bot.store.database import Database, Sql


class Timed(StrEnum):
    """Each value names an SQL table with a `due_at` column."""

    TABLE = "tables"
    LOBBY = "lobbies"
    SERVER = "servers"


class Timer(NamedTuple):
    kind: Timed
    id: int
    due_at: float


_SOONEST = " UNION ALL ".join(
    f"SELECT '{kind}', id, due_at FROM {kind} WHERE due_at IS NOT NULL" for kind in Timed
)


async def soonest(sql: Sql, count: int) -> list[Timer]:
    rows = await sql.run(f"{_SOONEST} ORDER BY due_at LIMIT ?", count)
    return [Timer(Timed(kind), key, due_at) for kind, key, due_at in rows]


async def postpone(db: Database, timer: Timer, until: float) -> None:
    await db.write(
        f"UPDATE {timer.kind} SET due_at = ? WHERE id = ? AND due_at = ?",
        *(until, timer.id, timer.due_at),
    )


async def wake_tables(sql: Sql, server: int) -> None:
    """Have each of the server's tables work out its deadline again."""
    await sql.run("UPDATE tables SET due_at = 0 WHERE server = ? AND due_at IS NOT NULL", server)
