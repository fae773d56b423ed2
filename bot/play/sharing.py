"""Posting one moment of a finished game to the channel."""

from bot.model.notice import Notice, Topic
from bot.play.refusals import Refusal, Why
from bot.play.replays import find_game
from bot.play.request import Request
from bot.store import notices, servers, shares
from bot.store.database import Database


async def share(db: Database, request: Request, number: int, battle: int, now: float) -> None:
    """Each moment is posted once, whoever presses and however often."""
    async with db.transaction() as sql:
        game = await find_game(sql, request, number)
        player = next((each for each in game.players if each.user == request.person.user), None)
        if player is None:
            raise Refusal(Why.NOT_YOUR_GAME)
        battle = min(max(battle, 1), game.battles)
        if not await shares.claim(sql, game.id, battle):
            raise Refusal(Why.SHARED_ALREADY)
        copy = request.response and request.response.for_a_new_post()
        notice = Notice(request.place, Topic.SHARED, game.id, now, copy, by=player, battle=battle)
        settings = await servers.settings_of(sql, request.server)
        notice.language = settings.language_for(request.language)
        await notices.add(sql, notice)
