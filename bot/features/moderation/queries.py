"""Stored bans.

A ban holds a fingerprint (a keyed hash) of the user's ID, so it still works after they delete their
data. It also links to their record, for their name, until that deletion.
"""

from typing import NamedTuple

from bot.model.member import Member
from bot.store import fingerprints, members
from bot.store.database import Sql, placeholders

TABLE = "bans"


class Ban(NamedTuple):
    id: int
    member: Member | None  # None once they have deleted their data
    banned_at: float


async def add(sql: Sql, server: int, member: Member, now: float) -> bool:
    """Ban the member. Return False if they are banned already."""
    rows = await sql.run(
        "INSERT INTO bans (server, fingerprint, member, banned_at) VALUES (?, ?, ?, ?)"
        " ON CONFLICT (server, fingerprint) DO NOTHING RETURNING id",
        *(server, await fingerprints.make(sql, server, member.user), member.id, now),
    )
    return bool(rows)


async def among(sql: Sql, server: int, users: list[int]) -> dict[int, int]:
    """Return the ID of the ban on each of these users who has one, by user."""
    if not (hashes := await fingerprints.find(sql, server, users)):
        return {}
    query = "SELECT fingerprint, id FROM bans WHERE server = ? AND fingerprint IN"
    bans = dict(await sql.run(f"{query} ({placeholders(hashes)})", server, *hashes))
    return {user: bans[each] for user, each in zip(users, hashes, strict=True) if each in bans}


async def load(sql: Sql, server: int, ban_id: int) -> Ban | None:
    return next(iter(await _select(sql, "server = ? AND id = ?", server, ban_id)), None)


async def newest(sql: Sql, server: int, most: int, skip: int) -> list[Ban]:
    return await _select(sql, "server = ? ORDER BY id DESC LIMIT ? OFFSET ?", server, most, skip)


async def count(sql: Sql, server: int) -> int:
    return int(await sql.value("SELECT count(*) FROM bans WHERE server = ?", server))


async def delete(sql: Sql, ban: Ban) -> None:
    await sql.run("DELETE FROM bans WHERE id = ?", ban.id)


async def detach_user(sql: Sql, user: int) -> None:
    """Cut the link between a user's bans and their records, in every server."""
    theirs = 'SELECT id FROM members WHERE "user" = ?'
    await sql.run(f"UPDATE bans SET member = NULL WHERE member IN ({theirs})", user)


async def detach_member(sql: Sql, member: Member) -> None:
    """Cut the link of a ban that another process made while this member's data was deleted."""
    await sql.run("UPDATE bans SET member = NULL WHERE member = ?", member.id)


async def _select(sql: Sql, condition: str, *values: int) -> list[Ban]:
    rows = await sql.run(f"SELECT id, member, banned_at FROM bans WHERE {condition}", *values)
    known = await members.by_id(sql, [member for _, member, _ in rows if member is not None])
    return [Ban(ban_id, known.get(member), banned_at) for ban_id, member, banned_at in rows]
