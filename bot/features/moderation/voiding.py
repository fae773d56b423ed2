"""Voiding a game for a moderator, so that its result no longer counts, and undoing that."""

from bot.features.moderation.controls import ModerationReason
from bot.model.records import PastGame
from bot.play.records.replays import find_game
from bot.play.records.voiding import Consequences, set_void
from bot.play.refusals import Refusal
from bot.play.request import Request
from bot.play.services import Services
from bot.store import members


async def find(services: Services, request: Request, number: int) -> PastGame:
    return await find_game(services.db.live, request, number)


async def void(services: Services, request: Request, number: int) -> tuple[PastGame, Consequences]:
    async with services.db.transaction() as sql:
        game = await find_game(sql, request, number)
        if game.voided_by:
            raise Refusal(ModerationReason.VOID_ALREADY, name=number)
        moderator = await members.remember(sql, request.server, request.person)
        return game, await set_void(services, sql, request.server, game, moderator)


async def undo(services: Services, request: Request, number: int) -> tuple[PastGame, Consequences]:
    async with services.db.transaction() as sql:
        game = await find_game(sql, request, number)
        if not game.voided_by:
            raise Refusal(ModerationReason.COUNTS_ALREADY, name=number)
        return game, await set_void(services, sql, request.server, game, None)
