"""Everything that has a deadline."""

from bot.model.timer import Timed, Timer
from bot.store.database import Database, Sql

_SOONEST = " UNION ALL ".join(
    f"SELECT '{kind}', id, due_at FROM {kind} WHERE due_at IS NOT NULL" for kind in Timed
)


async def soonest(sql: Sql, count: int) -> list[Timer]:
    rows = await sql.run(f"{_SOONEST} ORDER BY due_at LIMIT ?", count)
    return [Timer(Timed(kind), key, due_at) for kind, key, due_at in rows]


async def postpone(db: Database, timer: Timer, until: float) -> None:
    await db.write(
        f"UPDATE {timer.kind} SET due_at = ? WHERE id = ? AND due_at = ?",
        until,
        timer.id,
        timer.due_at,
    )


async def wake_tables(sql: Sql, server: int) -> None:
    """Have each of the server's tables work out its deadline again."""
    await sql.run("UPDATE tables SET due_at = 0 WHERE server = ? AND due_at IS NOT NULL", server)


async def rewind(sql: Sql, now: float, *, lobbies_expire_by: float) -> None:
    """Bring forward the deadlines that were set before the machine's clock went back."""
    await sql.run("UPDATE tables SET due_at = 0 WHERE changed_at > ? AND due_at IS NOT NULL", now)
    await sql.run("UPDATE tournaments SET due_at = 0")  # they are few, and mind their own clocks
    await sql.run("UPDATE lobbies SET due_at = ?1 WHERE due_at > ?1", lobbies_expire_by)


async def wake_shelved(sql: Sql) -> None:
    await sql.run("UPDATE tables SET due_at = 0 WHERE shelved = 1")


async def last_pulse(sql: Sql) -> tuple[float, float]:
    """The last moment that the bot is known to have been up, and its downtime until then."""
    ((seen_at, downtime),) = await sql.run("SELECT seen_at, downtime FROM pulse")
    return max(seen_at, await sql.value("SELECT max(changed_at) FROM tables") or 0), downtime


async def save_pulse(db: Database, seen_at: float, downtime: float) -> None:
    await db.write("UPDATE pulse SET seen_at = ?, downtime = ?", seen_at, downtime)
