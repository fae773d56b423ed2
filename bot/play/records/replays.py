"""A finished game, played again by the engine from its rules, seed and log."""

import logging
from typing import NamedTuple

from bot.engine.choices import IllegalMove
from bot.engine.view import GameView
from bot.model.notice import Notice, Topic
from bot.model.records import PastGame
from bot.play import hooks
from bot.play.messages import announce
from bot.play.records.stories import Script, Story, retell
from bot.play.refusals import Reason, Refusal
from bot.play.request import Request
from bot.play.services import Services
from bot.store import members
from bot.store.database import Sql
from bot.store.records import games

log = logging.getLogger(__name__)


class Replay(NamedTuple):
    past: PastGame
    moment: GameView  # the game just after the battle that was asked for
    story: Story


async def find_game(sql: Sql, request: Request, number: int | None) -> PastGame:
    """Return the server's game of that number, or with no number the member's last game."""
    if number is not None:
        if game := await games.load(sql, request.server, number):
            return game
        raise Refusal(Reason.UNKNOWN_GAME, name=number)
    member = await members.find(sql, request.server, request.person.user)
    if last := member and await games.of_member(sql, member, 1):
        return last[0]
    raise Refusal(Reason.NO_HISTORY)


async def recent_games(services: Services, server: int, count: int) -> list[PastGame]:
    return await games.latest(services.db.records, server, count)


async def replay_of(services: Services, request: Request, game: int | None, battle: int) -> Replay:
    """Replay the server's game of that number, or else the member's last, up to a battle."""
    past = await find_game(services.db.records, request, game)
    try:
        return await play_again(past, battle)
    except IllegalMove:
        log.warning("Finished game %s cannot be replayed, since its log is damaged", past.id)
        raise Refusal(Reason.UNKNOWN_GAME, name=past.id) from None


async def shared_moment(services: Services, notice: Notice) -> Replay | None:
    """Replay the game that a notice shares, up to the shared battle."""
    past = await games.load(services.db.records, notice.place.server, notice.about)
    return await play_again(past, notice.part) if past else None


async def play_again(past: PastGame, battle: int) -> Replay:
    seats = len(past.players)
    rules = past.variant.rules_for(seats)
    told = await retell(Script(rules, seats, past.seed, past.length, tuple(past.log), past.level))
    return Replay(past, told.after(battle), told.story)


async def share(services: Services, request: Request, number: int, battle: int) -> None:
    """Post one battle of a finished game for a player. Each battle can be posted only once."""
    now = services.clock.now()
    async with services.db.transaction() as sql:
        game = await find_game(sql, request, number)
        player = next((each for each in game.players if each.user == request.person.user), None)
        if player is None:
            raise Refusal(Reason.NOT_YOUR_GAME)
        await hooks.check_entry(services, sql, request.server, player.user)
        battle = min(max(battle, 1), game.battles)
        if not await games.claim_share(sql, game.id, battle):
            raise Refusal(Reason.SHARED_ALREADY)
        await announce(sql, request, Topic.SHARED, game.id, now, by=player, part=battle)
