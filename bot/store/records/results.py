"""Each member's result in each game, what those add up to, and the trophies that they hold."""

from collections.abc import Iterable, Sequence

from bot.model.member import Member
from bot.model.records import HeadToHead, Score, Tally, Trophy
from bot.store.database import Sql, insert, placeholders
from bot.store.records import voids

RESULTS_A_QUERY = 250
_COUNTS = voids.is_not_void("results")


async def add(sql: Sql, scores: Iterable[Score]) -> None:
    await sql.each(insert("results", Score._fields), list(scores))


async def of_member(sql: Sql, member: Member, after: int = 0) -> list[Score]:
    """Return the member's next few hundred results after that game, oldest first."""
    query = f"SELECT {', '.join(Score._fields)} FROM results WHERE member = ? AND game > ?"
    rows = await sql.run(f"{query} ORDER BY game LIMIT ?", member.id, after, RESULTS_A_QUERY)
    return [Score(*row) for row in rows]


async def count(sql: Sql, member: Member) -> int:
    return int(await sql.value("SELECT count(*) FROM results WHERE member = ?", member.id))


async def tallies(sql: Sql, member: Member) -> list[Tally]:
    """Sum the member's results for each set of rules, the most recently played first.

    Games against the bot alone are summed apart from games among people.
    """
    rows = await sql.run(
        "SELECT variant, with_bot, count(*), sum(won),"
        " count(*) FILTER (WHERE place = 1 AND won = 0),"  # draws
        " sum(ranked), sum(wars_won), max(biggest_pot), max(battles)"
        f" FROM results WHERE member = ? AND {_COUNTS}"
        " GROUP BY variant, with_bot ORDER BY max(game) DESC",
        member.id,
    )
    return [Tally(*row) for row in rows]


async def wins_in_order(sql: Sql, member: Member) -> list[bool]:
    """Return whether the member won each of their games among people, oldest first."""
    query = f"SELECT won FROM results WHERE member = ? AND with_bot = 0 AND {_COUNTS} ORDER BY game"
    return await sql.column(query, member.id)


async def head_to_head(sql: Sql, one: Member, other: Member) -> HeadToHead:
    query = f"""
        SELECT count(*), count(*) FILTER (WHERE own.place < theirs.place),
            count(*) FILTER (WHERE own.place > theirs.place)
        FROM results AS own JOIN results AS theirs USING (game)
        WHERE own.member = ? AND theirs.member = ? AND {voids.is_not_void("own")}
    """
    (row,) = await sql.run(query, one.id, other.id)
    return HeadToHead(*row)


async def score_between(sql: Sql, players: Sequence[Member]) -> tuple[int, ...]:
    """Count each player's wins in the games that all of them played in.

    Between two players, finishing ahead of the other counts as a win.
    """
    # Searching from a person's games is quicker, since the bot has played far more.
    first, second, *others = sorted(players, key=lambda player: player.is_bot)
    if not others:
        met = await head_to_head(sql, first, second)
        return (met.ahead, met.behind) if first is players[0] else (met.behind, met.ahead)
    ids = [player.id for player in players]
    among = f"member IN ({placeholders(ids)})"
    query = f"""
        SELECT member, sum(won) FROM results WHERE {among} AND {_COUNTS} AND game IN (
            SELECT game FROM results AS own WHERE member = ?
            AND (SELECT count(*) FROM results WHERE game = own.game AND {among}) = ?
        ) GROUP BY member
    """
    wins = dict(await sql.run(query, *ids, first.id, *ids, len(ids)))
    return tuple(wins.get(key, 0) for key in ids)


# A member who has deleted their data has a negative `user`, and earns nothing.
_AWARD = """
    INSERT INTO trophies (member, trophy, earned_at)
    SELECT id, ?, ? FROM members WHERE "user" > 0 AND is_bot = 0 AND id = ?
    ON CONFLICT (member, trophy) DO NOTHING RETURNING member
"""


async def add_trophy(sql: Sql, member_id: int, trophy: Trophy, now: float) -> bool:
    """Award a trophy, and return whether it is new to the member."""
    return bool(await sql.run(_AWARD, trophy, now, member_id))


async def take_trophy(sql: Sql, member_id: int, trophy: Trophy) -> bool:
    """Take a trophy back, and return whether the member had it."""
    query = "DELETE FROM trophies WHERE member = ? AND trophy = ? RETURNING member"
    return bool(await sql.run(query, member_id, trophy))


async def trophies_of(sql: Sql, member: Member) -> dict[Trophy, float]:
    """Return when the member earned each of their trophies, oldest first."""
    query = "SELECT trophy, earned_at FROM trophies WHERE member = ? ORDER BY earned_at, trophy"
    return {Trophy(trophy): at for trophy, at in await sql.run(query, member.id)}


async def delete_trophies(sql: Sql, member: Member) -> None:
    for table in ("trophies", "earnings"):
        await sql.run(f"DELETE FROM {table} WHERE member = ?", member.id)
