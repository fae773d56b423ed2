"""The running score between the players of one table."""

from collections.abc import Sequence

from bot.model.member import Member
from bot.store import results
from bot.store.database import Sql, marks


async def score_between(sql: Sql, players: Sequence[Member]) -> tuple[int, ...]:
    """Two have their head to head. More have their wins in the games that they all shared."""
    first = min(players, key=lambda player: player.is_bot)  # the bot's record is the longest
    if len(players) == 2:
        flipped = first is not players[0]
        met = await results.head_to_head(sql, first, players[not flipped])
        return (met.behind, met.ahead) if flipped else (met.ahead, met.behind)
    ids = [player.id for player in players]
    among = f"member IN ({marks(ids)})"
    rows = await sql.run(
        f"""
        SELECT member, sum(won) FROM results WHERE {among} AND game IN (
            SELECT game FROM results AS own WHERE member = ?
            AND (SELECT count(*) FROM results WHERE game = own.game AND {among}) = ?
        ) GROUP BY member
        """,
        *ids,
        first.id,
        *ids,
        len(ids),
    )
    wins = dict(rows)
    return tuple(wins.get(key, 0) for key in ids)
