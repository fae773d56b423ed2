"""Which games earned a member each trophy, so that voiding a game can take a trophy back.

The member keeps a trophy while any game that earned it still counts.
"""

from collections.abc import Sequence

from bot.model.member import Member
from bot.model.records import PastGame, Trophy
from bot.store.database import Sql
from bot.store.records import results, voids

NO_GAME = 0  # for a game that is not recorded, and so cannot be voided
_UNKNOWN_GAME = -1  # for a trophy from format 2, which stored only the time


async def add(sql: Sql, member: Member, earned: Sequence[Trophy], game: int, now: float) -> None:
    if earned and not (member.forgotten or member.is_bot):
        query = "INSERT INTO earnings (member, trophy, game, earned_at) VALUES (?, ?, ?, ?)"
        rows = [(member.id, trophy, game, now) for trophy in earned]
        await sql.each(f"{query} ON CONFLICT DO NOTHING", rows)


async def settle(sql: Sql, member: Member, game: PastGame) -> list[Trophy]:
    """Take back, or return, the member's trophies from a game that was just voided or restored.

    Return those that the member has lost or regained.
    """
    identify = "UPDATE earnings SET game = ? WHERE member = ? AND game = ? AND earned_at = ?"
    await sql.run(identify, game.id, member.id, _UNKNOWN_GAME, game.ended_at)
    query = f"""
        SELECT trophy, min(earned_at) FILTER (WHERE {voids.is_not_void("earnings")}) FROM earnings
        WHERE member = ?1
        AND trophy IN (SELECT trophy FROM earnings WHERE member = ?1 AND game = ?2)
        GROUP BY trophy ORDER BY trophy
    """
    changed = []
    for name, first_earned_at in await sql.run(query, member.id, game.id):
        trophy = Trophy(name)
        was_held = await results.take_trophy(sql, member.id, trophy)
        if is_held := first_earned_at is not None:
            await results.add_trophy(sql, member.id, trophy, first_earned_at)
        if is_held != was_held:
            changed.append(trophy)
    return changed
