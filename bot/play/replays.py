"""A finished game, played again by the engine from its rules, seed and log."""

from typing import NamedTuple

from bot.engine.view import GameView
from bot.model.records import PastGame
from bot.play.refusals import Refusal, Why
from bot.play.request import Request
from bot.play.retellings import Script, Story, retell
from bot.store import games, members
from bot.store.database import Sql


class Replay(NamedTuple):
    past: PastGame
    held: tuple[tuple[int, ...], ...]
    """Each seat's cards at the deal, and after each battle."""
    wars: tuple[int, ...]
    """The battles that had one."""
    moment: GameView
    """The game just after the battle asked for."""
    story: Story | None = None


async def find_game(sql: Sql, request: Request, number: int | None) -> PastGame:
    """The server's game of that number, or else the member's last."""
    if number is not None:
        if game := await games.load(sql, request.server, number):
            return game
        raise Refusal(Why.UNKNOWN_GAME, name=number)
    member = await members.find(sql, request.server, request.person.user)
    if last := member and await games.of_member(sql, member, 1):
        return last[0]
    raise Refusal(Why.NO_HISTORY)


async def recent_games(sql: Sql, server: int, count: int) -> list[PastGame]:
    return await games.latest(sql, server, count)


async def play_again(past: PastGame, battle: int) -> Replay:
    seats = len(past.players)
    rules = past.variant.rules_for(seats)
    told = await retell(Script(rules, seats, past.seed, past.length, tuple(past.log), past.level))
    return Replay(past, told.story.held, told.story.wars, told.after(battle), told.story)
