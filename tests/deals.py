"""Real deals with a wanted opening, found by trying seeds in turn."""

from itertools import count

from bot.engine.game import Game
from bot.engine.shuffle import numbered_seed
from bot.engine.strategy import play_out
from bot.engine.variants import PRESETS


def seeds(label="test"):
    return (numbered_seed(label, number) for number in count())


def seed_where(wanted, preset="classic", seats=2, battles=1):
    """The first seed whose game, after so many battles on Auto, is as `wanted`."""
    rules = PRESETS[preset].rules_for(seats)
    return next(s for s in seeds() if wanted(play_out(Game.deal(rules, seats, s), battles)))


def opening_with(wars, preset="classic", seats=2):
    return seed_where(lambda game: game.last.wars == wars, preset, seats)


class Shoe:
    """Deals the seeds put in it, and after those a repeatable series."""

    def __init__(self):
        self.next, self._series = [], seeds("shoe")

    def __call__(self):
        return self.next.pop(0) if self.next else next(self._series)
