"""Wiping a deleted member's ID and name from the unused parts of a SQLite file.

When SQLite splits a page, it can leave a stray copy of a row behind, which no query finds and
`secure_delete` misses. Deleting the rows around it, and inserting them again, wipes that copy.

When a member deletes their data, a small `members` table is rewritten whole. A large one would keep
other writes waiting, so it is wiped in short steps. A server's purge always uses the steps. They
are saved in the database, so they resume after a crash.
"""

from collections.abc import Iterable

from bot.model.member import Member
from bot.store.database import Database, Sql

_MOST_REWRITTEN_WHOLE = 20_000  # rows
# How many rows to rewrite on each side of a deleted row. Each figure fills about three pages.
_REACH_IN_INDEX, _REACH_IN_TABLE = 450, 225
_INDEX_OF_IDS = "sqlite_autoindex_members_1"  # SQLite's name for UNIQUE (user, server)
_DUE_BY = """
    INSERT INTO wipes (id, due_at) VALUES (1, ?1) ON CONFLICT DO UPDATE SET due_at = min(due_at, ?1)
"""
# The highest ID that awaits a wipe, among the ?2 rows of `members` from ID ?1 on.
# If `members` has fewer rows left than that, every higher ID is in reach.
_LAST_WITHIN_REACH = """
    SELECT max(member) FROM unwiped_members WHERE member <= coalesce(
        (SELECT id FROM members WHERE id >= ?1 ORDER BY id LIMIT 1 OFFSET ?2),
        (SELECT max(member) FROM unwiped_members)
    )
"""


async def begin(sql: Sql, user: int, records: Iterable[Member]) -> None:
    """Wipe what can be wiped in the transaction that erases a user, and store the other steps."""
    if not sql.can_wipe:
        return
    if not await sql.run("SELECT 1 FROM members LIMIT 1 OFFSET ?", _MOST_REWRITTEN_WHOLE):
        await sql.rewrite("members")
        return
    # This step needs the user's ID, which must not be stored for later.
    await sql.rewrite_near("members", '"user"', user, _REACH_IN_INDEX)
    await schedule(sql, [member.id for member in records], due_at=0)


async def schedule(sql: Sql, member_ids: Iterable[int], due_at: float) -> None:
    """Store the steps that will wipe these members' old rows. This puts off no earlier wipe."""
    if sql.can_wipe:
        query = "INSERT INTO unwiped_members (member) VALUES (?) ON CONFLICT DO NOTHING"
        await sql.each(query, [(member,) for member in member_ids])
        await sql.run(_DUE_BY, due_at)


async def take_step(db: Database, retry_at: float) -> bool:
    """Take the next stored step, if there is one. Return True if another step is due at once.

    The deleted members' rows come first. The last step rebuilds the index of IDs, since only that
    reaches the index's inner pages. If another write interrupts it, it is retried at `retry_at`.
    """
    if not await db.live.run("SELECT 1 FROM wipes"):
        return False
    if await _wipe_some_rows(db):
        return True
    await db.empty_log()  # the write-ahead log still holds the old pages
    is_rebuilt = await db.reindex_while_idle(_INDEX_OF_IDS)
    await db.empty_log()
    # Another member may have been deleted during the rebuild.
    unless_more = "WHERE NOT EXISTS (SELECT 1 FROM unwiped_members)"
    if is_rebuilt:
        await db.write(f"DELETE FROM wipes {unless_more}")
    else:
        await db.write(f"UPDATE wipes SET due_at = ? {unless_more}", retry_at)
    return False


async def _wipe_some_rows(db: Database) -> bool:
    """Wipe the next few deleted members whose rows were close. Return False if none is left."""
    async with db.transaction() as sql:
        if (first := await sql.value("SELECT min(member) FROM unwiped_members")) is None:
            return False
        last = await sql.value(_LAST_WITHIN_REACH, first, _REACH_IN_TABLE)
        for member in {first, last}:  # the rows around these two include every row between them
            await sql.rewrite_near("members", "id", member, _REACH_IN_TABLE)
        await sql.run("DELETE FROM unwiped_members WHERE member <= ?", last)
    return True
