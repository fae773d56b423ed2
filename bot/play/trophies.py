"""Who earns which trophy. Call these in the transaction that earns it: they return the new ones."""

from collections.abc import Iterable

from bot.model.member import Member
from bot.model.trophies import Trophy
from bot.store import trophies
from bot.store.database import Sql

BRINK, PHOTO_MARGIN, HAUL = 3, 2, 20  # cards
BLITZ_BATTLES, MARATHON_BATTLES = 20, 1000
STREAK_DAYS = {Trophy.WEEK: 7, Trophy.MONTH: 30}


async def for_streak(sql: Sql, member: Member, days: int, now: float) -> tuple[Trophy, ...]:
    """For playing the daily deal on so many days in a row."""
    earned = (trophy for trophy, needed in STREAK_DAYS.items() if days >= needed)
    return await _award(sql, member, earned, now)


async def for_title(sql: Sql, member: Member, now: float) -> tuple[Trophy, ...]:
    return await _award(sql, member, [Trophy.TOURNAMENT], now)


async def _award(
    sql: Sql, member: Member, earned: Iterable[Trophy], now: float
) -> tuple[Trophy, ...]:
    return tuple([trophy for trophy in earned if await trophies.add(sql, member, trophy, now)])
