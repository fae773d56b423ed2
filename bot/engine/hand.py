"""One seat's cards, and its tallies."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from bot.engine.battle import Lay, Theft
from bot.engine.cards import Card, rank_of


@dataclass(slots=True, repr=False)
class Hand:
    """All of one seat's cards. Those that a player picks from are only its `open_cards`."""

    pile: list[Card]
    """Face down, top card first."""
    won: list[Card] = field(default_factory=list)
    """Face up, top card last."""
    wars_won: int = 0
    biggest_pot: int = 0
    biggest_theft: int = 0
    deepest_war: int = 0
    """The most wars in a battle that it won."""
    fewest: int = 54
    """The fewest cards that it has held after a battle. At first, a whole deck."""
    open_cards: list[Card] = field(default_factory=list)
    """The cards that it holds face up to choose from, weakest first, if the rules have a hand."""

    def __len__(self) -> int:
        return len(self.pile) + len(self.won) + len(self.open_cards)


def owned(held: Iterable[int], lays: Iterable[Lay]) -> list[int]:
    """Count each seat's cards: the number that it holds, plus those that it has laid in the pot."""
    counts = list(held)
    for lay in lays:
        counts[lay.seat] += len(lay.cards)
    return counts


def theft_by(lay: Lay, hands: Sequence[Hand]) -> Theft | None:
    """What the face-up card could steal from the other hands."""
    if lay.up is None:
        return None
    piles = {
        seat: len(hand.won)
        for seat, hand in enumerate(hands)
        if seat != lay.seat and hand.won and rank_of(hand.won[-1]) == rank_of(lay.up)
    }
    return Theft(lay.seat, lay.up, tuple(piles), sum(piles.values())) if piles else None


def rob(theft: Theft, hands: Sequence[Hand]) -> None:
    """Put the victims' won piles on the thief's won pile, with the card that stole them on top."""
    thief = hands[theft.seat]
    for victim in theft.victims:
        thief.won += hands[victim].won
        hands[victim].won = []
    thief.won.append(theft.card)
    thief.biggest_theft = max(thief.biggest_theft, theft.taken)
