"""Members, each with their last known name in one server."""

import secrets
from collections.abc import Sequence
from typing import NamedTuple

from bot.store.database import Database, Sql, to_json

MEMBER_COLUMNS = "members.id, user, name, is_bot"


class Person(NamedTuple):
    """A member as Discord presents them."""

    user: int
    name: str
    is_bot: bool = False


class Member(NamedTuple):
    id: int
    user: int
    name: str
    is_bot: bool

    @property
    def forgotten(self) -> bool:
        return self.user < 0


async def remember(sql: Sql, server: int, person: Person) -> Member:
    key = await sql.value(
        "INSERT INTO members (server, user, name, is_bot) VALUES (?, ?, ?, ?)"
        " ON CONFLICT DO UPDATE SET name = excluded.name RETURNING id",
        *(server, *person),
    )
    return Member(key, *person)


async def rename(db: Database, server: int, person: Person) -> None:
    await db.write(
        "UPDATE members SET name = ? WHERE user = ? AND server = ?",
        *(person.name, person.user, server),
    )


async def find(sql: Sql, server: int, user: int) -> Member | None:
    rows = await sql.run(
        f"SELECT {MEMBER_COLUMNS} FROM members WHERE user = ? AND server = ?", user, server
    )
    return Member(*rows[0]) if rows else None


async def by_id(sql: Sql, ids: Sequence[int]) -> dict[int, Member]:
    rows = await sql.run(
        f"SELECT {MEMBER_COLUMNS} FROM members WHERE id IN (SELECT value FROM json_each(?))",
        to_json(ids),
    )
    return {row[0]: Member(*row) for row in rows}


async def everywhere(sql: Sql, user: int) -> dict[int, Member]:
    """The user's record in each server."""
    rows = await sql.run(f"SELECT server, {MEMBER_COLUMNS} FROM members WHERE user = ?", user)
    return {server: Member(*member) for server, *member in rows}


async def forget(sql: Sql, user: int) -> None:
    """Put a random mark in place of the ID and name, a different one in each server."""
    for member in (await everywhere(sql, user)).values():
        await sql.run(
            "UPDATE members SET user = ?, name = ? WHERE id = ?",
            *(-1 - secrets.randbits(62), f"Former member {secrets.token_hex(3)}", member.id),
        )
    # Page splits leave copies of rows that even secure_delete misses. Rewriting wipes each page.
    for step in (
        "CREATE TEMP TABLE kept AS SELECT * FROM members",
        "DELETE FROM members",
        "INSERT INTO members SELECT * FROM kept",
        "DROP TABLE kept",
    ):
        await sql.run(step)
