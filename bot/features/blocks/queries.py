"""Stored blocks.

A block holds a fingerprint (a keyed hash) of the blocked user's ID, so it still works after they
delete their data.
"""

from collections.abc import Sequence
from typing import NamedTuple

from bot.model.member import Member
from bot.store import fingerprints, members
from bot.store.database import Sql, placeholders

TABLE = "blocks"


class Block(NamedTuple):
    id: int
    blocked: Member | None  # None once they have deleted their data
    made_at: float


async def add(
    sql: Sql, block_id: int, server: int, blocker: Member, blocked: Member, now: float
) -> None:
    """Store a block. If that user is blocked already, it replaces the older block."""
    row = {
        "id": block_id,
        "server": server,
        "blocker": blocker.id,
        "fingerprint": await fingerprints.make(sql, server, blocked.user),
        "blocked": blocked.id,
        "made_at": now,
    }
    await sql.add(TABLE, row, replacing=("blocker", "fingerprint"))


async def made_by(sql: Sql, blocker: Member) -> list[Block]:
    """Return the member's blocks, newest first."""
    query = "SELECT id, blocked, made_at FROM blocks WHERE blocker = ? ORDER BY id DESC"
    rows = await sql.run(query, blocker.id)
    found = await members.by_id(sql, [blocked for _, blocked, _ in rows if blocked])
    known = {key: member for key, member in found.items() if not member.forgotten}
    return [Block(key, known.get(blocked), made_at) for key, blocked, made_at in rows]


async def among(sql: Sql, server: int, people: Sequence[Member]) -> list[tuple[Member, Member]]:
    """Return each block between two of these members, as a pair: the blocker, then the blocked."""
    by_id = {member.id: member for member in people}
    query = f"SELECT blocker, fingerprint FROM blocks WHERE blocker IN ({placeholders(people)})"
    if not (rows := await sql.run(query, *(member.id for member in people))):
        return []
    found = await fingerprints.find(sql, server, [member.user for member in people])
    by_fingerprint = dict(zip(found, people, strict=True))
    return [(by_id[key], by_fingerprint[each]) for key, each in rows if each in by_fingerprint]


async def delete(sql: Sql, block_id: int) -> None:
    await sql.run("DELETE FROM blocks WHERE id = ?", block_id)


async def forget(sql: Sql, server: int, member: Member) -> None:
    """Delete the member's own blocks, and leave only a fingerprint in others' blocks of them."""
    await sql.run("DELETE FROM blocks WHERE blocker = ?", member.id)
    query = "UPDATE blocks SET blocked = NULL WHERE server = ? AND blocked = ?"
    await sql.run(query, server, member.id)
