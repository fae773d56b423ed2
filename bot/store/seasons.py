"""The schedules of the servers whose seasons are monthly."""

from bot.model.seasons import Schedule
from bot.model.share import Share
from bot.store.database import Sql
from bot.store.sharding import within

_COLUMNS = ", ".join(Schedule._fields)


async def save(sql: Sql, schedule: Schedule) -> None:
    await sql.add("schedules", schedule._asdict(), replacing=["server"])


async def of_server(sql: Sql, server: int) -> Schedule | None:
    rows = await sql.run(f"SELECT {_COLUMNS} FROM schedules WHERE server = ?", server)
    return Schedule(*rows[0]) if rows else None


async def delete(sql: Sql, server: int) -> None:
    await sql.run("DELETE FROM schedules WHERE server = ?", server)


async def move_on(sql: Sql, schedule_id: int, now: float, due_at: float) -> Schedule | None:
    """Give it its next date, if it is due. Of several callers, only one gets it."""
    query = f"UPDATE schedules SET due_at = ? WHERE id = ? AND due_at <= ? RETURNING {_COLUMNS}"
    rows = await sql.run(query, due_at, schedule_id, now)
    return Schedule(*rows[0]) if rows else None


async def bring_forward(sql: Sql, share: Share, *, after: float, to: float) -> None:
    query = f"UPDATE schedules SET due_at = ? WHERE due_at > ? AND {within(share, 'schedules')}"
    await sql.run(query, to, after)


async def has_the_bot(sql: Sql, server: int) -> bool:
    """Any other server is counting down to the deletion of its data."""
    return bool(await sql.run("SELECT 1 FROM servers WHERE id = ? AND due_at IS NULL", server))
