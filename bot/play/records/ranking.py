"""Which games count on the leaderboards.

That is decided at the deal, so that nothing a player does after seeing a card can change it.
"""

import hmac
from collections import Counter
from collections.abc import Sequence
from itertools import chain, combinations

from bot.model.member import Member
from bot.model.records import Unranked
from bot.model.table import Table
from bot.play.clock import DAY, Clock, day_of
from bot.store.database import Database, Sql
from bot.store.records import ranked_pairs

RANKED_A_DAY = 5  # games between the same two members, so that trading surrenders gains little


async def why_unranked(
    sql: Sql, server: int, players: Sequence[Member], now: float
) -> Unranked | None:
    """Return why a game that these players began now would be unranked, if it would be."""
    if any(player.is_bot for player in players):
        return Unranked.BOT
    day = day_of(now)
    if len(players) < 2 or (secret := await ranked_pairs.secret_of(sql, day)) is None:
        return None
    pairs = _pairs(secret, server, players)
    return _over_the_limit(pairs, await ranked_pairs.games_of(sql, day, pairs))


async def decide(sql: Sql, dealt: Sequence[Table], clock: Clock) -> None:
    """Decide which new tables are ranked, and count those towards their players' daily limit.

    No two of the tables may share a pair of players.
    """
    for table in dealt:
        table.unranked = why_table_is_unranked(table)
    if not (contenders := [table for table in dealt if not table.unranked]):
        return
    day = day_of(clock.now())
    ends_at = (day + 1) * DAY
    secret = await ranked_pairs.secret_of(sql, day)
    secret = secret or await ranked_pairs.open_day(sql, day, ends_at)
    pairs = {t.id: _pairs(secret, t.server, [seat.member for seat in t.seats]) for t in contenders}
    games = await ranked_pairs.games_of(sql, day, list(chain(*pairs.values())))
    for table in contenders:
        table.unranked = _over_the_limit(pairs[table.id], games)
    await ranked_pairs.add(sql, day, {t.id: pairs[t.id] for t in contenders if not t.unranked})
    sql.on_commit.append(lambda: clock.wake_by(ends_at))


def _over_the_limit(pairs: Sequence[bytes], games: Counter[bytes]) -> Unranked | None:
    return Unranked.DAILY_LIMIT if any(games[pair] >= RANKED_A_DAY for pair in pairs) else None


def why_table_is_unranked(table: Table) -> Unranked | None:
    """Return why a game that has been dealt is unranked, or None if it is ranked."""
    # Check for the bot too, since a table stored by an earlier release has no `unranked`.
    return Unranked.BOT if any(seat.member.is_bot for seat in table.seats) else table.unranked


async def end_day(db: Database, clock: Clock, day: int) -> None:
    """Delete the hashes that counted each pair's games on a past day, and their secret key."""
    async with db.transaction() as sql:
        await ranked_pairs.delete_day_if_over(sql, day, clock.now())


def _pairs(secret: bytes, server: int, players: Sequence[Member]) -> list[bytes]:
    """Hash each pair of Discord IDs. A hash still counts after a player deletes their data."""
    users = sorted(player.user for player in players)
    return [
        hmac.digest(secret, b"%d %d %d" % (server, *pair), "sha256")
        for pair in combinations(users, 2)
    ]
