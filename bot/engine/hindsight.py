"""Rebuilding the `Watcher` of a game that release 1.0.0 stored without one."""

from contextlib import suppress

from bot.engine.choices import IllegalMove
from bot.engine.game import Game
from bot.engine.hand import owned
from bot.engine.replay import replay
from bot.engine.watcher import Watcher

_BIGGEST_DEAL = 27  # cards for one seat: half of a deck with jokers


def watcher_of(game: Game) -> Watcher:
    """Rebuild a game's watcher. Once each dealt card has been played, no replay is needed."""
    if game.battles >= _BIGGEST_DEAL:
        return _from_holdings(game, all_shown=True)
    return _from_replay(game) or _from_holdings(game, all_shown=False)


def _from_replay(game: Game) -> Watcher | None:
    """Replay the game up to its position, or return None if its seed does not lead there."""
    again = Game.deal(game.rules, len(game.hands), game.seed, game.length)
    moves = replay(again, game.log)
    with suppress(IllegalMove):
        while (again.step, len(again.log)) != (game.step, len(game.log)):
            if again.step > game.step or next(moves, None) is None:
                return None
        if _cards_of(again) == _cards_of(game):
            return again.watcher
    return None


def _cards_of(game: Game) -> object:
    """Return where every card lies, for comparing two games."""
    return [(hand.pile, hand.won) for hand in game.hands], game.lays


def _from_holdings(game: Game, *, all_shown: bool) -> Watcher:
    """Return a watcher that knows who holds every card if `all_shown`, or else the won piles."""
    watcher = Watcher()
    for seat, hand in enumerate(game.hands):
        watcher.follow(hand.pile + hand.won if all_shown else hand.won, seat)
    for lay in game.lays if all_shown else ():
        watcher.follow(lay.cards, lay.seat)
    cards = owned(map(len, game.hands), game.lays)
    if cards.count(max(cards)) == 1:
        watcher.ahead = cards.index(max(cards))
    return watcher
