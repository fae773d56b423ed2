"""How a seat plays when no person decides: Auto, the bot and simulations."""

from collections.abc import Iterator, Sequence
from copy import deepcopy

from bot.engine.cards import Card, rank_of
from bot.engine.game import Game
from bot.engine.level import Level
from bot.engine.rules import MAX_SEATS
from bot.engine.sharp_steal_war import best_top
from bot.engine.sharp_strategy_war import sharp_card
from bot.engine.simple_play import easy_card
from bot.engine.view import GameView, view_of

_CASUAL = Level.CASUAL  # every flip needs it, and looking up an enum's member is slow
ALL_CASUAL = (_CASUAL,) * MAX_SEATS


def autoplay(game: Game, seat: int, level: Level = Level.CASUAL) -> None:
    """Make one move at this level. In Steal War, easy lets every other chance to steal go by."""
    if game.offered:
        game.decide(seat, steal=level is not Level.EASY or game.battles % 2 == 0)
    elif level is _CASUAL:
        game.flip(seat)
    elif game.choosing:
        game.play_card(seat, _chosen_card(view_of(game), level))
    elif level is Level.EASY or not _change_top(game, seat):
        game.flip(seat)


def _chosen_card(view: GameView, level: Level) -> Card:
    if level is Level.SHARP:
        return sharp_card(view)
    return easy_card(view.hands[view.due[0]].open_cards, view.showing, view.rules, view.step)


def _change_top(game: Game, seat: int) -> bool:
    """Choose a better top card for the won pile, if there is one. Return whether it did."""
    if game.top_chooser != seat:
        return False
    rank = best_top(view_of(game), seat)
    if rank == rank_of(game.hands[seat].won[-1]):
        return False
    game.choose_top(seat, rank)
    return True


def play_out(game: Game, battles: int | None = None, levels: Sequence[Level] = ALL_CASUAL) -> Game:
    """Play every seat at its level until the game ends, or has had this many battles."""
    while game.to_flip and game.battles != battles:
        seat = game.to_flip[0]
        autoplay(game, seat, levels[seat])
    return game


def look_ahead(game: Game, levels: Sequence[Level] = ALL_CASUAL) -> Iterator[Game]:
    """Play a copy of the game to its end, yielding the copy after each move."""
    game = deepcopy(game)
    while game.to_flip:
        seat = game.to_flip[0]
        autoplay(game, seat, levels[seat])
        yield game
