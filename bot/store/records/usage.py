"""How much the bot is played, counted from the results of finished games."""

from typing import NamedTuple

from bot.store.database import Sql

_PLAYS = """
    SELECT "user", server, game, day FROM results
    JOIN members ON members.id = results.member WHERE is_bot = 0
"""
# A conversation's ID is negative.
_COUNTS = """
    count(DISTINCT server) FILTER (WHERE server > 0),
    count(DISTINCT server) FILTER (WHERE server < 0),
    count(DISTINCT game),
    count(DISTINCT "user")
"""
_WITH_FIRST_DAYS = f"""
    ({_PLAYS}) AS plays
    JOIN (SELECT "user", min(day) AS first_day FROM ({_PLAYS}) AS ever GROUP BY "user") AS firsts
    USING ("user")
"""


class Usage(NamedTuple):
    servers: int = 0
    conversations: int = 0
    games: int = 0
    players: int = 0  # a user who plays in several servers counts once
    came_back: int = 0


async def in_all(sql: Sql) -> Usage:
    """Count every game. A player came back if they played on more than one day."""
    came_back = 'count(DISTINCT "user") FILTER (WHERE first_day < day)'
    (row,) = await sql.run(f"SELECT {_COUNTS}, {came_back} FROM {_WITH_FIRST_DAYS}")
    return Usage(*row)


async def by_period(sql: Sql, starts: range) -> dict[int, Usage]:
    """Return the usage in each period, by its first day. `starts` holds those days' numbers.

    A player came back if they had also played before the period.
    """
    start = "day - (day - ?1) % ?2"
    came_back = f'count(DISTINCT "user") FILTER (WHERE first_day < {start})'
    rows = await sql.run(
        f"SELECT {start}, {_COUNTS}, {came_back} FROM {_WITH_FIRST_DAYS}"
        " WHERE day >= ?1 GROUP BY 1",
        starts.start,
        starts.step,
    )
    counted = {day: Usage(*counts) for day, *counts in rows}
    return {day: counted.get(day, Usage()) for day in starts}
