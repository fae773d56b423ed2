"""Posting one moment of a finished game to the channel."""

from bot.model.notice import Topic
from bot.play.announcements import announce
from bot.play.refusals import Refusal, Why
from bot.play.replays import find_game
from bot.play.request import Request
from bot.store import sharing
from bot.store.database import Database


async def share(db: Database, request: Request, number: int, battle: int, now: float) -> None:
    """Each moment is posted once, whoever presses and however often."""
    async with db.transaction() as sql:
        game = await find_game(sql, request, number)
        player = next((each for each in game.players if each.user == request.person.user), None)
        if player is None:
            raise Refusal(Why.NOT_YOUR_GAME)
        battle = min(max(battle, 1), game.battles)
        if not await sharing.claim(sql, game.id, battle):
            raise Refusal(Why.SHARED_ALREADY)
        await announce(sql, request, Topic.SHARED, game.id, now, by=player, battle=battle)
