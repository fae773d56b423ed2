"""Queries for awards, each of which records that a member should get, or lose, the role.

An award with a `due_at` is waiting for its call to Discord. The column `snag` holds the
`RoleProblem` for which the bot gave up.
"""

from typing import NamedTuple

from bot.features.champion_role.roles import RoleProblem
from bot.model.member import Member
from bot.store import servers, wipes
from bot.store.database import Database, Sql
from bot.store.members import MEMBER_COLUMNS, read_member

_SELECT = f"""
    SELECT awards.id, awards.server, role, reigning, version, since, snag, former_user,
        {MEMBER_COLUMNS}
    FROM awards JOIN members ON members.id = member
"""
_MAKE_DUE = "version = version + 1, since = ?2, due_at = 0, snag = NULL"
_UNCHANGED = "id = ? AND version = ?"  # a newer award may have come during the call to Discord


class Award(NamedTuple):
    """A role that a champion has, or is owed, until it has been taken back."""

    id: int
    server: int
    role: int
    member: Member
    reigning: bool  # whether the champion should have the role, rather than lose it
    version: int
    since: float  # when the giving or taking became due
    problem: RoleProblem | None  # why the last try was given up
    former_user: int | None  # a forgotten champion's Discord ID, until the role is taken back

    @property
    def user(self) -> int | None:
        """The champion's Discord ID, or None once the bot no longer knows it."""
        return self.former_user if self.member.forgotten else self.member.user


async def chosen_role(sql: Sql, server: int) -> int:
    """Return the server's champion role, or 0 for none."""
    return int(await servers.setting(sql, server, "champion_role") or 0)


async def crown(
    sql: Sql, server: int, role: int, champion: Member, now: float, tournament: int | None = None
) -> None:
    """Have the role given to this champion, and taken from all earlier champions."""
    await _drop_hopeless(sql, server, role)
    # A forgotten champion who has come back and won again keeps the role.
    query = "DELETE FROM awards WHERE server = ? AND role = ? AND former_user = ?"
    await sql.run(query, server, role, champion.user)
    earlier = "server = ?1 AND former_user IS NULL"  # or a forgotten ID would be kept a day more
    await sql.run(f"UPDATE awards SET reigning = 0, {_MAKE_DUE} WHERE {earlier}", server, now)
    row = {"server": server, "role": role, "member": champion.id}
    reign = {"reigning": 1, "since": now, "due_at": 0, "tournament": tournament}
    await sql.add("awards", {**row, **reign}, replacing=list(row))


async def give_up(sql: Sql, user: int, now: float) -> None:
    """Have every role taken from a user who is about to be forgotten."""
    theirs = 'member IN (SELECT id FROM members WHERE "user" = ?1)'
    query = f"UPDATE awards SET reigning = 0, former_user = ?1, {_MAKE_DUE} WHERE {theirs}"
    await sql.run(query, user, now)


async def dethrone(sql: Sql, member: Member, now: float) -> bool:
    """Have the role taken from a member, and return whether they were the champion."""
    query = f"UPDATE awards SET reigning = 0, {_MAKE_DUE} WHERE member = ?1 AND reigning = 1"
    return bool(await sql.run(f"{query} RETURNING id", member.id, now))


async def dethrone_winner(sql: Sql, server: int, tournament: int, now: float) -> bool:
    """Have the role taken from whoever holds it for that tournament. Return whether anyone does."""
    theirs = "server = ?1 AND tournament = ?3 AND reigning = 1"
    query = f"UPDATE awards SET reigning = 0, {_MAKE_DUE} WHERE {theirs} RETURNING id"
    return bool(await sql.run(query, server, now, tournament))


async def retry_failed(sql: Sql, server: int, role: int, now: float) -> None:
    """Make the server's failed awards due again, except those that can never succeed."""
    await _drop_hopeless(sql, server, role)
    query = f"UPDATE awards SET {_MAKE_DUE} WHERE server = ?1 AND snag IS NOT NULL"
    await sql.run(query, server, now)


async def load(sql: Sql, award_id: int) -> Award | None:
    return next(iter(await _where(sql, "awards.id = ?", award_id)), None)


async def failed_in(sql: Sql, server: int) -> list[Award]:
    return await _where(sql, "awards.server = ? AND snag IS NOT NULL", server)


async def roles_of(sql: Sql, member: Member) -> list[int]:
    return [award.role for award in await _where(sql, "member = ?", member.id)]


async def stop_trying(db: Database, award: Award, problem: RoleProblem | None) -> None:
    """Mark an award as no longer due. `problem` is why it failed, or None if nothing failed."""
    query = f"UPDATE awards SET due_at = NULL, former_user = NULL, snag = ? WHERE {_UNCHANGED}"
    await _finish(db, award, query, problem and problem.value)


async def postpone(db: Database, award: Award, until: float) -> None:
    query = f"UPDATE awards SET due_at = ? WHERE {_UNCHANGED}"
    await db.write(query, until, award.id, award.version)


async def delete(db: Database, award: Award) -> None:
    await _finish(db, award, f"DELETE FROM awards WHERE {_UNCHANGED}")


async def _finish(db: Database, award: Award, query: str, *values: object) -> None:
    """Run the query that ends an award's tries, and wipe any former user's ID from the disk."""
    async with db.transaction() as sql:
        await sql.run(query, *values, award.id, award.version)
        if award.former_user:
            await wipes.rewrite(sql, "awards")
    if award.former_user:
        await db.empty_log()


async def _drop_hopeless(sql: Sql, server: int, role: int) -> None:
    """Delete the failures to reach a forgotten member, or to take a role no longer in use."""
    hopeless = "snag IS NOT NULL AND (snag = ? OR reigning = 0 AND role <> ?)"
    query = f"DELETE FROM awards WHERE server = ? AND {hopeless}"
    await sql.run(query, server, RoleProblem.FORGOTTEN.value, role)


async def _where(sql: Sql, condition: str, value: int) -> list[Award]:
    rows = await sql.run(f"{_SELECT} WHERE {condition} ORDER BY awards.id", value)
    awards = []
    for key, server, role, reigning, version, since, stored, user, *rest in rows:
        member, problem = read_member(rest), stored and RoleProblem(stored)
        award = Award(key, server, role, member, bool(reigning), version, since, problem, user)
        awards.append(award)
    return awards
