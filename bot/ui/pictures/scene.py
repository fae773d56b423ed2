"""What a picture holds: cards, counts and seat marks. Names stay in the embed."""

from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from bot.engine.cards import Card
from bot.ui.wording import later

SEAT_MARKS = ("🔵", "🔺", "🟩", "⭐")
"""One shape and one colour a seat, the same in the text as in the picture."""
SEAT_NAMES = (
    later("Blue circle"),
    later("Red triangle"),
    later("Green square"),
    later("Gold star"),
)


class Mark(Enum):
    NONE = auto()
    WINNER = auto()  # took the pot
    TIED = auto()  # tied for highest: a war is coming
    OFFER = auto()  # the face-up card could steal
    OUT = auto()
    RAN_OUT = auto()  # had too few cards to turn one


class Spot(NamedTuple):
    """One seat's part of the table."""

    held: int
    up: Card | None = None
    """The newest face-up card; None while the seat has none on the table."""
    down: tuple[Card, ...] = ()
    """The face-down cards: each is HIDDEN until the pot is won."""
    ties: tuple[Card, ...] = ()
    """The seat's earlier face-up cards in this battle, oldest first."""
    mark: Mark = Mark.NONE
    won_pile: tuple[Card | None, int] | None = None
    """The top card and size of the seat's won pile, where the rules have one."""
    to_come: int = 0
    """The cards that the seat has yet to lay in this war."""


class Scene(NamedTuple):
    spots: tuple[Spot, ...]
    wars: int = 0
    """Wars so far in this battle: 2 is a double war."""
    pot: int = 0
    champions: tuple[int, ...] = ()
    """Once the game is over: the winning seat, or the seats that draw."""


class Chart(NamedTuple):
    """A whole game, for a result or a replay."""

    held: tuple[tuple[int, ...], ...]
    """Each seat's cards after each battle; the first entry is the deal."""
    wars: tuple[int, ...]
    """The numbers of the battles that had a war."""
    cursor: int | None = None
    """The battle on show."""
    turning_point: int | None = None
    """The battle in which the winner took the lead for good."""
    champions: tuple[int, ...] = ()
    """The winning seat, or the seats that draw."""


@lru_cache(maxsize=4)  # each step of a replay asks again
def extremes(held: tuple[tuple[int, ...], ...]) -> list[tuple[int, int]]:
    """By seat, the fewest cards that it held, and the most."""
    return [(min(counts), max(counts)) for counts in zip(*held, strict=True)]
