"""Games that a moderator has voided. They stay in the history, and count for nothing."""

from collections.abc import Sequence

from bot.model.member import Member
from bot.store.database import Sql, placeholders
from bot.store.members import MEMBER_COLUMNS, read_member


def is_not_void(table: str) -> str:
    """Build the SQL condition that a row's `game` is not void. `table` is the row's SQL table."""
    return f"NOT EXISTS (SELECT 1 FROM voids WHERE voids.game = {table}.game)"


async def add(sql: Sql, game: int, by: Member) -> None:
    await sql.add("voids", {"game": game, "member": by.id})


async def delete(sql: Sql, game: int) -> None:
    await sql.run("DELETE FROM voids WHERE game = ?", game)


async def among(sql: Sql, games: Sequence[int]) -> dict[int, Member]:
    """Return who voided each of these games that is void, by the game's number."""
    if not games:
        return {}
    query = f"SELECT game, {MEMBER_COLUMNS} FROM voids JOIN members ON members.id = member"
    rows = await sql.run(f"{query} WHERE game IN ({placeholders(games)})", *games)
    return {game: read_member(member) for game, *member in rows}


async def made_by(sql: Sql, member: Member) -> list[int]:
    """Return the numbers of the games that this moderator has voided."""
    return await sql.column("SELECT game FROM voids WHERE member = ? ORDER BY game", member.id)
