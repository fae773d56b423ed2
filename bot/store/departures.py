"""Forgotten members whom their servers' own processes have yet to see out."""

from collections.abc import Mapping

from bot.model.member import Member
from bot.store.database import Sql, insert
from bot.store.members import MEMBER_COLUMNS, read_member


async def owe(sql: Sql, records: Mapping[int, Member]) -> None:
    """`records` are by server."""
    query = insert("departures", ("id", "server", "due_at"), replacing=["id"])
    await sql.each(query, [(member.id, server, 0) for server, member in records.items()])


async def owed(sql: Sql, member_id: int) -> dict[int, Member]:
    """By server. Empty if it is settled, or the server has been purged since."""
    query = (
        f"SELECT members.server, {MEMBER_COLUMNS} FROM departures"
        " JOIN members ON members.id = departures.id WHERE departures.id = ?"
    )
    return {server: read_member(member) for server, *member in await sql.run(query, member_id)}


async def settle(sql: Sql, member_id: int) -> None:
    await sql.run("DELETE FROM departures WHERE id = ?", member_id)
