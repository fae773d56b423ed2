"""Members, each with their last known name in one server."""

import secrets
from collections.abc import Mapping, Sequence
from typing import Any

from bot.model.member import Member, Person
from bot.model.shards import ALL_SHARDS, ShardRange
from bot.store import wipes
from bot.store.database import Database, Sql, insert, placeholders
from bot.store.servers import on_shards
from bot.store.state.codec import Part, Unreadable, checked

MEMBER_COLUMNS = 'members.id, "user", name, is_bot'
_IDS_A_QUERY = 500

MEMBER = Part(lambda member: member.id, lambda key: Member(checked(key, int), 0, "", False))
"""Stores a member as only an ID, and unpacks a blank member for `fill_in` to complete."""


def read_member(row: Any) -> Member:
    key, user, name, is_bot = row
    return Member(key, user, name, bool(is_bot))


async def remember(sql: Sql, server: int, person: Person) -> Member:
    """Add the person to the server's members, or update their name."""
    return (await remember_all(sql, server, [person]))[0]


async def remember_all(sql: Sql, server: int, people: Sequence[Person]) -> list[Member]:
    """Do as `remember` does, in one statement, for one or more different people."""
    # The random tag tells this member apart from one with the same ID in another database.
    rows = [(server, *person, 1 + secrets.randbits(62)) for person in people]
    values = ", ".join(f"({placeholders(row)})" for row in rows)
    query = (
        f'INSERT INTO members (server, "user", name, is_bot, tag) VALUES {values}'
        ' ON CONFLICT ("user", server) DO UPDATE SET name = excluded.name RETURNING "user", id'
    )
    ids = dict(await sql.run(query, *(value for row in rows for value in row)))
    return [Member(ids[person.user], *person) for person in people]


async def rename(db: Database, server: int, person: Person) -> None:
    query = 'UPDATE members SET name = ? WHERE "user" = ? AND server = ?'
    await db.write(query, person.name, person.user, server)


async def knows_strategy(sql: Sql, member: Member) -> bool:
    return bool(
        await sql.run("SELECT 1 FROM members WHERE id = ? AND knows_strategy = 1", member.id)
    )


async def note_knows_strategy(sql: Sql, member: Member) -> bool:
    """Note that the member has met Strategy War, and return whether that is new."""
    query = "UPDATE members SET knows_strategy = 1 WHERE id = ? AND knows_strategy = 0 RETURNING id"
    return bool(await sql.run(query, member.id))


async def find(sql: Sql, server: int, user: int) -> Member | None:
    query = f'SELECT {MEMBER_COLUMNS} FROM members WHERE "user" = ? AND server = ?'
    rows = await sql.run(query, user, server)
    return read_member(rows[0]) if rows else None


async def by_id(sql: Sql, ids: Sequence[int]) -> dict[int, Member]:
    wanted, rows = list(set(ids)), []
    for start in range(0, len(wanted), _IDS_A_QUERY):
        some = wanted[start : start + _IDS_A_QUERY]
        # Each new length of list costs PostgreSQL a round trip, so pad it to a power of two.
        some += some[:1] * ((1 << (len(some) - 1).bit_length()) - len(some))
        query = f"SELECT {MEMBER_COLUMNS} FROM members WHERE id IN ({placeholders(some)})"
        rows += await sql.run(query, *some)
    return {row[0]: read_member(row) for row in rows}


async def fill_in(sql: Sql, blanks: Sequence[Member]) -> list[Member]:
    """Look up the members that `MEMBER` unpacked."""
    known = await by_id(sql, [member.id for member in blanks])
    if any(member.id not in known for member in blanks):
        raise Unreadable("it names an unknown member")
    return [known[member.id] for member in blanks]


async def everywhere(sql: Sql, user: int, shards: ShardRange = ALL_SHARDS) -> dict[int, Member]:
    """Return the user's record in each server, by server."""
    rows = await sql.run(
        f"SELECT server, {MEMBER_COLUMNS} FROM members"
        f' WHERE "user" = ? AND {on_shards(shards, "members")} ORDER BY server',
        user,
    )
    return {server: read_member(member) for server, *member in rows}


async def forget(sql: Sql, user: int) -> dict[int, Member]:
    """Replace the user's ID and name with random ones, and return the new records by server."""
    await sql.run(
        'INSERT INTO erasures (member, tag) SELECT id, tag FROM members WHERE "user" = ?'
        " ON CONFLICT DO NOTHING",
        user,
    )
    former = {}
    for server, member in (await everywhere(sql, user)).items():
        fake, name = -1 - secrets.randbits(62), f"Former member {secrets.token_hex(3)}"
        await sql.run('UPDATE members SET "user" = ?, name = ? WHERE id = ?', fake, name, member.id)
        former[server] = member._replace(user=fake, name=name)
    if former:
        await wipes.begin(sql, user, former.values())
    return former


async def queue_removals(sql: Sql, records: Mapping[int, Member]) -> None:
    """Ask each server's own process to remove a forgotten member. `records` are by server."""
    query = insert("departures", ("id", "server", "due_at"), replacing=["id"])
    await sql.each(query, [(member.id, server, 0) for server, member in records.items()])


async def queued_removal(sql: Sql, member_id: int) -> dict[int, Member]:
    """Return the member to remove, by server. Empty if that is done, or the server is purged."""
    query = (
        f"SELECT members.server, {MEMBER_COLUMNS} FROM departures"
        " JOIN members ON members.id = departures.id WHERE departures.id = ?"
    )
    return {server: read_member(member) for server, *member in await sql.run(query, member_id)}


async def finish_removal(sql: Sql, member_id: int) -> None:
    await sql.run("DELETE FROM departures WHERE id = ?", member_id)
