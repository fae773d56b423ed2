"""When a server's data is due to be purged, and purging it.

`servers.due_at` is when to purge. A server that removes the bot gets a fixed date.

A DM, or a server that has only the bot's commands, instead has a countdown from its last use. The
countdown pauses while the bot is offline, so `servers.downtime` holds the bot's total downtime at
the countdown's start. Without a countdown, that column is NULL.
"""

import logging
from collections.abc import Iterable, Mapping

from bot.model.place import is_conversation
from bot.model.shards import ShardRange
from bot.store import wipes
from bot.store.database import Database, Sql
from bot.store.servers import on_shards

log = logging.getLogger(__name__)

_WIPE_AFTER_SECONDS = 10  # so that one wipe can serve several batches of deleted members
_BATCH = "WHERE server = ?1 LIMIT 100"  # few rows a commit, so that a move never waits long
_SOME_MEMBERS = "SELECT id FROM members WHERE server = ?1 ORDER BY id LIMIT 100"
_KEYS_BY_SQL_TABLE = dict.fromkeys(("notices", "lobbies", "tables", "games"), "id") | {
    "standings": "server, span, member",
    "hidden_members": "server, member",
    "house_rules": "server, folded",
}
_MEMBER_PURGES = (
    "DELETE FROM results WHERE (member, game) IN"
    f" (SELECT member, game FROM results WHERE member IN ({_SOME_MEMBERS}) LIMIT 1000)",
    f"DELETE FROM earnings WHERE member IN ({_SOME_MEMBERS})",
    f"DELETE FROM trophies WHERE member IN ({_SOME_MEMBERS})",
)
_DELETE_SOME_MEMBERS = f"DELETE FROM members WHERE id IN ({_SOME_MEMBERS}) RETURNING id"
_COUNT_DOWN = "UPDATE servers SET due_at = ?, downtime = ? WHERE id = ?"


async def stored_servers(sql: Sql, shards: ShardRange) -> set[int]:
    """Return the stored servers on these shards, without any DMs."""
    query = f"SELECT id FROM servers WHERE id > 0 AND {on_shards(shards, 'servers')}"
    return set(await sql.column(query))


async def is_kept_for_good(sql: Sql, server: int) -> bool:
    """Whether the server is stored, and has no purge scheduled."""
    return bool(await sql.run("SELECT 1 FROM servers WHERE id = ? AND due_at IS NULL", server))


async def has_no_countdown(sql: Sql, server: int) -> bool:
    return bool(await sql.run("SELECT 1 FROM servers WHERE id = ? AND downtime IS NULL", server))


async def cancel_purge(sql: Sql, servers: Iterable[int]) -> None:
    query = "UPDATE servers SET due_at = NULL, downtime = NULL WHERE due_at IS NOT NULL AND id = ?"
    await sql.each(query, [(server,) for server in servers])


async def schedule_purge(sql: Sql, servers: Iterable[int], purge_at: float) -> None:
    query = "UPDATE servers SET due_at = ? WHERE due_at IS NULL AND id = ?"
    await sql.each(query, [(purge_at, server) for server in servers])


async def start_countdown(db: Database, server: int, purge_at: float, downtime: float) -> None:
    await db.write(_COUNT_DOWN, purge_at, downtime, server)


async def renew_countdown(db: Database, server: int, purge_at: float, downtime: float) -> None:
    """Restart the server's countdown, but only if a purge is already scheduled."""
    await db.write(f"{_COUNT_DOWN} AND due_at IS NOT NULL", purge_at, downtime, server)


async def add_downtime(sql: Sql, server: int, downtime: float) -> None:
    """Postpone the purge by the downtime since it was set. `downtime` is the clock's total."""
    query = "UPDATE servers SET due_at = due_at + (?2 - downtime), downtime = ?2 WHERE id = ?1"
    await sql.run(f"{query} AND downtime < ?2", server, downtime)


async def postpone_purge(sql: Sql, server: int, until: float) -> None:
    await sql.run("UPDATE servers SET due_at = ?2 WHERE id = ?1 AND due_at < ?2", server, until)


async def hasten_if_deserted(sql: Sql, server: int, purge_at: float) -> None:
    """Move the purge to `purge_at` if every person in the server has deleted their data."""
    people = 'SELECT 1 FROM members WHERE server = ?1 AND "user" > 0 AND is_bot = 0'
    query = "UPDATE servers SET due_at = ?2, downtime = NULL WHERE id = ?1"
    await sql.run(f"{query} AND NOT EXISTS ({people})", server, purge_at)


async def purge_some(db: Database, server: int, now: float, extra: Mapping[str, str]) -> bool:
    """Delete a little of a server's data, if that is due. Return whether to call this again.

    `extra` gives the features' SQL tables, each with its primary key.
    """
    purges = [
        f"DELETE FROM {table} WHERE ({key}) IN (SELECT {key} FROM {table} {_BATCH})"
        for table, key in {**extra, **_KEYS_BY_SQL_TABLE}.items()
    ]
    async with db.transaction() as sql:
        # Check that the purge is due, and queue its next step behind the other timers.
        due = "UPDATE servers SET due_at = ?2, downtime = NULL WHERE id = ?1 AND due_at <= ?2"
        if not await sql.run(f"{due} RETURNING id", server, now):
            return False
        for purge in (*purges, *_MEMBER_PURGES):
            if await sql.run(f"{purge} RETURNING 1", server):
                return True
        # Members go last, since the other rows name them.
        if deleted := await sql.column(_DELETE_SOME_MEMBERS, server):
            await wipes.schedule(sql, deleted, due_at=now + _WIPE_AFTER_SECONDS)
            return True
        await sql.run("DELETE FROM servers WHERE id = ?", server)
    if is_conversation(server):  # a DM's ID can identify a person, so it is not logged
        log.info("Deleted the data of a conversation that is no longer used")
    else:
        log.info("Deleted the data of server %d, which does not have the bot", server)
    return False
