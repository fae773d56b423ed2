"""Awards of the champion's role. One with a `due_at` is owed to Discord."""

from bot.model.champion_role import Award, Snag
from bot.model.member import Member
from bot.store.database import Database, Sql
from bot.store.members import MEMBER_COLUMNS, read_member

_SELECT = f"""
    SELECT awards.id, awards.server, role, reigning, version, since, snag, {MEMBER_COLUMNS}
    FROM awards JOIN members ON members.id = member
"""
_OWE = "version = version + 1, since = ?2, due_at = 0, snag = NULL"
_UNCHANGED = "id = ? AND version = ?"  # a newer award may have come during the call to Discord


async def crown(sql: Sql, server: int, role: int, champion: Member, now: float) -> None:
    """Owe the role to this champion, and the taking of theirs from all earlier ones."""
    await _drop_hopeless(sql, server, role)
    await sql.run(f"UPDATE awards SET reigning = 0, {_OWE} WHERE server = ?1", server, now)
    row = {"server": server, "role": role, "member": champion.id}
    await sql.add("awards", row | {"reigning": 1, "since": now, "due_at": 0}, replacing=list(row))


async def owe_again(sql: Sql, server: int, role: int, now: float) -> None:
    """Those that were given up."""
    await _drop_hopeless(sql, server, role)
    await sql.run(f"UPDATE awards SET {_OWE} WHERE server = ?1 AND snag IS NOT NULL", server, now)


async def load(sql: Sql, award_id: int) -> Award | None:
    return next(iter(await _where(sql, "awards.id = ?", award_id)), None)


async def failed_in(sql: Sql, server: int) -> list[Award]:
    return await _where(sql, "awards.server = ? AND snag IS NOT NULL", server)


async def of_user(sql: Sql, user: int) -> list[Award]:
    return await _where(sql, '"user" = ?', user)


async def roles_of(sql: Sql, member: Member) -> list[int]:
    return [award.role for award in await _where(sql, "member = ?", member.id)]


async def rest(db: Database, award: Award, snag: Snag | None) -> None:
    query = f"UPDATE awards SET due_at = NULL, snag = ? WHERE {_UNCHANGED}"
    await db.write(query, snag and snag.value, award.id, award.version)


async def put_off(db: Database, award: Award, until: float) -> None:
    query = f"UPDATE awards SET due_at = ? WHERE {_UNCHANGED}"
    await db.write(query, until, award.id, award.version)


async def delete(db: Database, award: Award) -> None:
    await db.write(f"DELETE FROM awards WHERE {_UNCHANGED}", award.id, award.version)


async def _drop_hopeless(sql: Sql, server: int, role: int) -> None:
    """Failures to reach a member who is forgotten, or to take a role that is no longer used."""
    await sql.run(
        "DELETE FROM awards WHERE server = ? AND snag IS NOT NULL"
        " AND (snag = ? OR reigning = 0 AND role <> ?)",
        server,
        Snag.FORGOTTEN.value,
        role,
    )


async def _where(sql: Sql, condition: str, value: int) -> list[Award]:
    rows = await sql.run(f"{_SELECT} WHERE {condition} ORDER BY awards.id", value)
    return [
        Award(
            key, server, role, read_member(who), bool(reigns), version, since, snag and Snag(snag)
        )
        for key, server, role, reigns, version, since, snag, *who in rows
    ]
