"""Replaying a finished game, and caching that for its highlights and for each page of `/replay`."""

from contextlib import suppress
from copy import deepcopy
from typing import NamedTuple

from cachetools import LRUCache

from bot.engine.choices import Choice, IllegalMove
from bot.engine.chronicle import Chronicle, Swing
from bot.engine.feat import Feat, feat_of
from bot.engine.game import Game
from bot.engine.level import Level
from bot.engine.replay import replay
from bot.engine.rules import Length, Rules
from bot.engine.view import GameView, view_of
from bot.play.budget import Job

_BATTLES_A_BOOKMARK = 100
_BATTLES_KEPT = 100_000  # the size of the cache of replayed games, about 10 MB


class Story(NamedTuple):
    """How a finished game went: the cards held over time, its wars and its highlights."""

    held: tuple[tuple[int, ...], ...]  # each seat's cards at the deal, and after each battle
    wars: tuple[int, ...]  # the battles that had a war
    champions: tuple[int, ...]  # the seats that finished first
    swing: Swing | None  # the turning point, and what it did for the winner
    feat: Feat | None

    @property
    def turning_point(self) -> int | None:
        return self.swing.battle if self.swing else None

    @classmethod
    def of(cls, chronicle: Chronicle) -> "Story":
        return cls(
            held=chronicle.held,
            wars=tuple(chronicle.wars),
            champions=chronicle.outcome.champions if chronicle.outcome else (),
            swing=chronicle.swing,
            feat=feat_of(chronicle),
        )


class Script(NamedTuple):
    """All that is needed to play a game again."""

    rules: Rules
    seats: int
    seed: bytes
    length: Length
    log: tuple[Choice, ...]
    level: Level = Level.CASUAL

    def __repr__(self) -> str:
        return "<Script>"  # keeps the seed out of logs


class Retelling(NamedTuple):
    """A game that has been replayed to its end, from which any battle can be shown."""

    script: Script
    story: Story
    bookmarks: list[Game]  # the game at intervals, so that any battle is quick to reach
    end: GameView

    def after(self, battle: int) -> GameView:
        """Return the game just after a battle. After the last battle, that includes the outcome."""
        if not 0 < battle < self.end.battles:
            return self.end
        game = deepcopy(self.bookmarks[(battle - 1) // _BATTLES_A_BOOKMARK])
        moves = replay(game, self.script.log[len(game.log) :])
        return view_of(next(each for each in moves if each.battles == battle))


_retold: LRUCache[Script, Retelling] = LRUCache(_BATTLES_KEPT, lambda each: each.end.battles + 100)


async def retell(script: Script) -> Retelling:
    """Replay a game to its end, or return the cached result of doing so."""
    if script in _retold:
        return _retold[script]
    game = Game.deal(script.rules, script.seats, script.seed, script.length)
    chronicle, bookmarks, job = Chronicle(game, script.level), [deepcopy(game)], Job()
    for battle in chronicle.follow(replay(game, script.log)):
        if battle % _BATTLES_A_BOOKMARK == 0:
            bookmarks.append(deepcopy(game))
        await job.after_battle(battle)
    retelling = _retold[script] = Retelling(script, Story.of(chronicle), bookmarks, view_of(game))
    return retelling


async def story_of(game: Game, level: Level = Level.CASUAL) -> Story | None:
    """Return a finished game's story, or None if its seed and log give a different game."""
    script = Script(game.rules, len(game.hands), game.seed, game.length, tuple(game.log), level)
    with suppress(IllegalMove):
        told, real = await retell(script), view_of(game)
        if (told.end.step, told.end.outcome, told.end.last) == (real.step, real.outcome, real.last):
            return told.story
    return None
