"""How a seat plays when no person decides: Auto, the bot and simulations."""

from collections.abc import Iterator
from copy import deepcopy

from bot.engine.game import Game


def autoplay(game: Game, seat: int) -> None:
    """Always steal, and leave the highest on top. That needs no sight of any card."""
    if game.offered:
        game.decide(seat, steal=True)
    else:
        game.flip(seat)


def play_out(game: Game, battles: int | None = None) -> Game:
    """Play every seat until the game ends, or has had this many battles."""
    while game.to_flip and game.battles != battles:
        autoplay(game, game.to_flip[0])
    return game


def look_ahead(game: Game) -> Iterator[Game]:
    """Play a copy of the game to its end, yielding the copy after each move."""
    game = deepcopy(game)
    while game.to_flip:
        autoplay(game, game.to_flip[0])
        yield game
