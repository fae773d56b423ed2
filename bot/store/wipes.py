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
# How soon to retry an interrupted rebuild. The fraction keeps the retries from always colliding
# with the health check's regular write.
_RETRY_SECONDS = 20.7
_URGENT_AFTER_SECONDS = 23 * 60 * 60  # the privacy policy's day, less an hour for the other steps
_INDEX_OF_IDS = "sqlite_autoindex_members_1"  # SQLite's name for UNIQUE (user, server)
# `wipes` has one row while work remains. Its `due_at` is when to take the next step.
_SCHEDULE_STEP = """
    INSERT INTO wipes (id, due_at) VALUES (1, ?1) ON CONFLICT DO UPDATE SET due_at = min(due_at, ?1)
"""
# The highest ID in `unwiped_members` that is at most ?2 rows of `members` after ID ?1.
# If `members` has fewer rows left than that, every ID in `unwiped_members` counts.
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
        await rewrite(sql, "members")
        return
    # This step needs the user's ID, which must not be stored for later.
    await _rewrite_near(sql, '"user"', user, _REACH_IN_INDEX)
    await schedule(sql, [member.id for member in records], due_at=0)


async def rewrite(sql: Sql, table: str, where: str = "") -> None:
    """Wipe a table's stray copies: delete its rows, or those `where`, and insert them again."""
    if sql.can_wipe:
        await sql.run(f"CREATE TEMP TABLE kept AS SELECT * FROM {table} {where}")
        await sql.run(f"DELETE FROM {table} {where}")  # `secure_delete` wipes the freed pages
        await sql.run(f"INSERT INTO {table} SELECT * FROM kept")
        await sql.run("DROP TABLE kept")


async def schedule(sql: Sql, member_ids: Iterable[int], due_at: float) -> None:
    """Store the steps that will wipe these members' old rows. An earlier `due_at` is kept."""
    if sql.can_wipe:
        query = "INSERT INTO unwiped_members (member) VALUES (?) ON CONFLICT DO NOTHING"
        await sql.each(query, [(member,) for member in member_ids])
        await sql.run(_SCHEDULE_STEP, due_at)


async def take_step(db: Database, now: float) -> bool:
    """Take the next stored step, if there is one. Return True if another step is due at once.

    The deleted members' rows come first. The last step rebuilds the index of IDs, since only that
    reaches the index's inner pages.
    """
    if not await db.live.run("SELECT 1 FROM wipes"):
        return False
    if await _wipe_some_rows(db):
        return True
    await _rebuild_index(db, now)
    return False


async def _wipe_some_rows(db: Database) -> bool:
    """Wipe the next group of deleted members with adjacent rows. Return False if there was none."""
    async with db.transaction() as sql:
        if (first := await sql.value("SELECT min(member) FROM unwiped_members")) is None:
            return False
        last = await sql.value(_LAST_WITHIN_REACH, first, _REACH_IN_TABLE)
        for member in {first, last}:  # the rows around these two include every row between them
            await _rewrite_near(sql, "id", member, _REACH_IN_TABLE)
        await sql.run("DELETE FROM unwiped_members WHERE member <= ?", last)
    return True


async def _rewrite_near(sql: Sql, column: str, value: int, reach: int) -> None:
    """Rewrite `reach` rows of `members` on each side of `value`, in the order of `column`."""
    rows = f"SELECT rowid FROM members WHERE {column}"
    below = f"{rows} < {value} ORDER BY {column} DESC LIMIT {reach}"
    above = f"{rows} >= {value} ORDER BY {column} LIMIT {reach}"
    near = f"SELECT * FROM ({below}) UNION ALL SELECT * FROM ({above})"
    await rewrite(sql, "members", f"WHERE rowid IN ({near})")


async def _rebuild_index(db: Database, now: float) -> None:
    """Rebuild the index of IDs, or store when to retry if another write interrupts it.

    A busy bot may never be idle for long enough, so after most of a day the other writes must wait.
    """
    is_urgent = await db.live.run("SELECT 1 FROM wipes WHERE urgent_at <= ?", now)
    if is_urgent:
        # Restart the countdown, or a rebuild that keeps failing would block play at every retry.
        await db.write("UPDATE wipes SET urgent_at = NULL")
    await db.empty_log()  # the write-ahead log still holds the old pages
    is_rebuilt = await db.reindex(_INDEX_OF_IDS, give_way=not is_urgent)
    await db.empty_log()
    # Another member may have been deleted during the rebuild.
    unless_more = "WHERE NOT EXISTS (SELECT 1 FROM unwiped_members)"
    if is_rebuilt:
        await db.write(f"DELETE FROM wipes {unless_more}")
    else:
        put_off = f"UPDATE wipes SET due_at = ?, urgent_at = coalesce(urgent_at, ?) {unless_more}"
        await db.write(put_off, now + _RETRY_SECONDS, now + _URGENT_AFTER_SECONDS)
