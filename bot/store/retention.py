"""How long a server's data is kept, and its deletion."""

from collections.abc import Iterable

from bot.model.share import WHOLE, Share
from bot.store.database import Database, Sql
from bot.store.sharding import within

_SOME = "WHERE server = ?1 LIMIT 100"  # rows a commit: a move elsewhere waits for one at most
_SOME_MEMBERS = "SELECT id FROM members WHERE server = ?1 ORDER BY id LIMIT 100"
_PURGES = (
    *(
        f"DELETE FROM {table} WHERE ({key}) IN (SELECT {key} FROM {table} {_SOME})"
        for table, key in {
            "schedules": "id",
            "awards": "id",
            "notices": "id",
            "lobbies": "id",
            "tournaments": "id",
            "tables": "id",
            "games": "id",
            "standings": "server, span, member",
            "titles": "server, span, member",
            "tries": "id",
            "daily_scores": "server, day, member",
            "house_rules": "server, folded",
        }.items()
    ),
    "DELETE FROM results WHERE (member, game) IN"
    f" (SELECT member, game FROM results WHERE member IN ({_SOME_MEMBERS}) LIMIT 1000)",
    f"DELETE FROM trophies WHERE member IN ({_SOME_MEMBERS})",
    f"DELETE FROM members WHERE id IN ({_SOME_MEMBERS})",
)
"""In this order, nothing that is left ever names a member who is gone."""


async def known(sql: Sql, share: Share = WHOLE) -> set[int]:
    """Without the conversations, which are on no roll."""
    return set(
        await sql.column(f"SELECT id FROM servers WHERE id > 0 AND {within(share, 'servers')}")
    )


async def is_kept_for_good(sql: Sql, server: int) -> bool:
    return bool(await sql.run("SELECT 1 FROM servers WHERE id = ? AND due_at IS NULL", server))


async def mark_present(sql: Sql, servers: Iterable[int]) -> None:
    query = "UPDATE servers SET due_at = NULL WHERE due_at IS NOT NULL AND id = ?"
    await sql.each(query, [(server,) for server in servers])


async def mark_removed(sql: Sql, servers: Iterable[int], purge_at: float) -> None:
    query = "UPDATE servers SET due_at = ? WHERE due_at IS NULL AND id = ?"
    await sql.each(query, [(purge_at, server) for server in servers])


async def put_off(db: Database, server: int, purge_at: float) -> None:
    await db.write(
        "UPDATE servers SET due_at = ? WHERE due_at IS NOT NULL AND id = ?", purge_at, server
    )


async def hasten_if_deserted(sql: Sql, server: int, purge_at: float) -> None:
    people = 'SELECT 1 FROM members WHERE server = ?1 AND "user" > 0 AND is_bot = 0'
    query = f"UPDATE servers SET due_at = ?2 WHERE id = ?1 AND NOT EXISTS ({people})"
    await sql.run(query, server, purge_at)


async def purge_some(db: Database, server: int, now: float) -> bool:
    """Delete a little of a server's data, if that is due. Return whether any is left to delete."""
    async with db.transaction() as sql:
        # This also puts the next bite behind the other timers that are due.
        due = "UPDATE servers SET due_at = ?2 WHERE id = ?1 AND due_at <= ?2 RETURNING id"
        if not await sql.run(due, server, now):
            return False
        for purge in _PURGES:
            if await sql.run(f"{purge} RETURNING 1", server):
                return True
        await sql.run("DELETE FROM servers WHERE id = ?", server)
        return False
