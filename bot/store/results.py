"""Each member's result in each game, and what those add up to."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.store.database import Sql
from bot.store.members import Member


class Score(NamedTuple):
    member: int
    game: int
    place: int
    won: bool
    wars_won: int
    biggest_pot: int
    ranked: bool
    with_bot: bool
    variant: str
    battles: int
    day: int


class Tally(NamedTuple):
    """A member's games under one set of rules, with or without the bot."""

    variant: str
    with_bot: bool
    games: int
    wins: int
    draws: int
    ranked: int
    wars_won: int
    biggest_pot: int
    longest: int


class HeadToHead(NamedTuple):
    games: int
    ahead: int
    behind: int


async def add(sql: Sql, scores: Iterable[Score]) -> None:
    await sql.each("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", list(scores))


async def of_member(sql: Sql, member: Member) -> list[Score]:
    return [
        Score(*row) for row in await sql.run("SELECT * FROM results WHERE member = ?", member.id)
    ]


async def count(sql: Sql, member: Member) -> int:
    return int(await sql.value("SELECT count(*) FROM results WHERE member = ?", member.id))


async def shared_on(sql: Sql, day: int, one: Member, other: Member) -> int:
    """The ranked results that two members share on the current day."""
    # Looking back for the last earlier game spares a walk through a long record.
    shared: int = await sql.value(
        """
        SELECT count(*) FROM results AS own JOIN results AS theirs USING (game)
        WHERE own.member = ?1 AND theirs.member = ?2 AND own.ranked AND own.day = ?3
        AND game > coalesce((
            SELECT game FROM results WHERE member = ?1 AND day < ?3 ORDER BY game DESC LIMIT 1
        ), 0)
        """,
        *(one.id, other.id, day),
    )
    return shared


async def tallies(sql: Sql, member: Member) -> list[Tally]:
    rows = await sql.run(
        "SELECT variant, with_bot, count(*), sum(won), sum(place = 1 AND NOT won), sum(ranked),"
        " sum(wars_won), max(biggest_pot), max(battles)"
        " FROM results WHERE member = ? GROUP BY variant, with_bot ORDER BY count(*) DESC",
        member.id,
    )
    return [Tally(*row) for row in rows]


async def wins_in_order(sql: Sql, member: Member) -> list[bool]:
    """Whether the member won each of their games among people, oldest first."""
    return await sql.column(
        "SELECT won FROM results WHERE member = ? AND NOT with_bot ORDER BY game", member.id
    )


async def head_to_head(sql: Sql, one: Member, other: Member) -> HeadToHead:
    rows = await sql.run(
        "SELECT count(*), total(own.place < theirs.place), total(own.place > theirs.place)"
        " FROM results AS own JOIN results AS theirs USING (game)"
        " WHERE own.member = ? AND theirs.member = ? AND own.with_bot = ?",
        *(one.id, other.id, one.is_bot or other.is_bot),
    )
    return HeadToHead(*map(int, rows[0]))
