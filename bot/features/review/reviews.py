"""Working out a review from a game's seed and log. Nothing of it is stored."""

from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

from cachetools import LRUCache

from bot.engine.choices import Act, IllegalMove
from bot.engine.game import Game
from bot.engine.replay import replay
from bot.engine.review import Lesson, costliest, lesson_from, next_choice
from bot.engine.view import view_of
from bot.model.member import Member
from bot.play.budget import Job
from bot.play.records.replays import find_game
from bot.play.records.stories import Script
from bot.play.refusals import Reason, Refusal
from bot.play.request import Request
from bot.play.services import Services
from bot.store import servers
from bot.ui.wording import later


class ReviewReason(Enum):
    DID_NOT_PLAY = later(
        "You did not play in this game, so you have no choices to review."
        " Press **Replay** to watch the game."
    )


class Review(NamedTuple):
    players: Sequence[Member]
    seat: int
    choices: int  # how many cards the player chose, not counting Auto's
    lessons: list[Lesson]
    pictures: bool


# Kept so that turning a review's pages does not judge the game again.
_judged: LRUCache[tuple[Script, int], list[Lesson]] = LRUCache(256)


async def review_of_game(services: Services, request: Request, number: int) -> Review:
    """Review the member's play in the server's finished game of that number."""
    past = await find_game(services.db.records, request, number)
    users = [player.user for player in past.players]
    if request.person.user not in users:
        raise Refusal(ReviewReason.DID_NOT_PLAY)
    rules = past.variant.rules_for(len(users))
    script = Script(rules, len(users), past.seed, past.length, tuple(past.log))
    try:
        return await review_of(services, request, script, past.players)
    except IllegalMove:  # its log is damaged
        raise Refusal(Reason.UNKNOWN_GAME, name=number) from None


async def review_of(
    services: Services, request: Request, script: Script, players: Sequence[Member]
) -> Review:
    """Review the play of the member who asks, who must be one of the players."""
    seat = [player.user for player in players].index(request.person.user)
    choices = sum(choice.act is Act.CARD and choice.seat == seat for choice in script.log)
    if (lessons := _judged.get((script, seat))) is None:
        lessons = _judged[script, seat] = await _judge(script, seat, choices)
    settings = await servers.settings_of(services.db.records, request.server)
    return Review(players, seat, choices, lessons, settings.pictures)


async def _judge(script: Script, seat: int, choices: int) -> list[Lesson]:
    """Replay the game within the CPU budget, and return the seat's costliest choices."""
    game, job = Game.deal(script.rules, script.seats, script.seed, script.length), Job()
    moves = replay(game, script.log)
    verdicts: list[Lesson | None] = []
    while len(verdicts) < choices and not game.outcome:
        if card := next_choice(game, script.log, seat):
            await job.take_turn()
            view = view_of(game)
            next(moves)  # before judging, since it raises if a damaged log names a card not held
            verdicts.append(lesson_from(view, card))
        else:
            battles = game.battles
            if next(moves).battles > battles:
                await job.after_battle(game.battles)
    return costliest(filter(None, verdicts))
