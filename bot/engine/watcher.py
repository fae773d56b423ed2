"""What someone who has watched every battle remembers. It learns only from cards shown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import compress, count

from bot.engine.battle import Battle, Lay
from bot.engine.cards import JOKER, Card, make_card
from bot.engine.hand import Hand
from bot.engine.rules import MAX_SEATS

_NOBODY = 0xFF
_IS_SEAT = [bytes(holder == seat for holder in range(256)) for seat in range(MAX_SEATS)]


@dataclass(slots=True)
class Watcher:
    holders: bytearray = field(default_factory=lambda: bytearray([_NOBODY]) * make_card(JOKER + 1))
    """By card, the seat that was last seen to take it."""
    ahead: int | None = None
    """The last seat to have held the most cards alone. Drawing level does not unseat it."""
    lead_change: tuple[int, int] | None = None
    """The seat that took the lead in the last battle, and the seat that lost it."""
    all_in: bool = False
    """Whether the last battle's winner had no cards but those in the pot."""

    def follow(self, cards: Iterable[Card], seat: int) -> None:
        holders = self.holders
        for card in cards:
            holders[card] = seat

    def see_won(self, pot: Sequence[Card], winner: int, hands: Sequence[Hand]) -> None:
        """A pot has been picked up. This runs in every battle, so it spares each call it can."""
        holders, ahead = self.holders, self.ahead
        for card in pot:
            holders[card] = winner
        held = [len(hand.pile) + len(hand.won) for hand in hands]
        self.all_in, self.lead_change, most = held[winner] == len(pot), None, max(held)
        if (ahead is None or held[ahead] < most) and held.count(most) == 1:
            self.ahead = held.index(most)
            self.lead_change = None if ahead is None else (self.ahead, ahead)

    def see_unwon(self, battle: Battle) -> None:
        """Its face-down cards never show, so nobody can tell which cards went with them."""
        self.follow((lay.up for lay in battle.lays if lay.up is not None), _NOBODY)
        self.all_in, self.lead_change = False, None

    def shown(self, seats: int, lays: Iterable[Lay]) -> list[list[Card]]:
        """By seat, lowest first. Leaving out the cards now face down would give them away."""
        holders = self.holders[:]
        for lay in lays:
            if lay.up is not None:
                holders[lay.up] = lay.seat
        return [list(compress(count(), holders.translate(own))) for own in _IS_SEAT[:seats]]
