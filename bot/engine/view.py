"""All that members may know of a game: no seed, and no card that has not been shown."""

from typing import NamedTuple

from bot.engine.battle import Battle, Theft
from bot.engine.cards import Card, Rank
from bot.engine.game import Game
from bot.engine.outcome import Exit, Outcome, places
from bot.engine.rules import Length, Rules


class HandView(NamedTuple):
    held: int
    won: int
    won_top: Card | None
    biggest_pot: int
    exit: Exit | None
    place: int | None
    """Known once the seat is out or the game is over."""


class GameView(NamedTuple):
    rules: Rules
    length: Length
    step: int
    battles: int
    wars: int
    hands: tuple[HandView, ...]
    battle: Battle
    """The battle under way, which may have no card yet."""
    last: Battle | None
    last_war: Battle | None
    fighters: tuple[int, ...]
    to_flip: tuple[int, ...]
    due: tuple[int, ...]
    need: int
    offer: Theft | None
    top_chooser: int | None
    top_ranks: tuple[Rank, ...]
    time_up: bool
    outcome: Outcome | None


def view_of(game: Game) -> GameView:
    known = _known_places(game)
    hands = tuple(
        HandView(
            held=len(hand),
            won=len(hand.won),
            won_top=hand.won[-1] if hand.won else None,
            biggest_pot=hand.biggest_pot,
            exit=game.out.get(seat),
            place=known.get(seat),
        )
        for seat, hand in enumerate(game.hands)
    )
    return GameView(
        rules=game.rules,
        length=game.length,
        step=game.step,
        battles=game.battles,
        wars=game.wars,
        hands=hands,
        battle=game.battle().as_seen(),
        last=game.last and game.last.as_seen(),
        last_war=game.last_war and game.last_war.as_seen(),
        fighters=tuple(game.fighters),
        to_flip=tuple(game.to_flip),
        due=tuple(game.due),
        need=game.need,
        offer=game.offer,
        top_chooser=game.top_chooser,
        top_ranks=tuple(game.top_ranks),
        time_up=game.time_up,
        outcome=game.outcome,
    )


def _known_places(game: Game) -> dict[int, int]:
    if game.outcome:
        return dict(enumerate(game.outcome.places))
    return {seat: places([0] * len(game.hands), game.out)[seat] for seat in game.out}
