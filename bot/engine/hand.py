"""One seat's cards, and its tallies."""

from dataclasses import dataclass, field

from bot.engine.cards import Card


@dataclass(slots=True, repr=False)
class Hand:
    pile: list[Card]
    """Face down, top card first."""
    won: list[Card] = field(default_factory=list)
    """Face up, top card last."""
    wars_won: int = 0
    biggest_pot: int = 0

    def __len__(self) -> int:
        return len(self.pile) + len(self.won)
