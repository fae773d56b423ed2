"""One battle with all its wars: what was laid, and who takes it."""

from collections.abc import Container, Iterable, Sequence
from enum import StrEnum
from typing import NamedTuple

from bot.engine.cards import ACE, HIDDEN, JOKER, Card, rank_of
from bot.engine.rules import Pickup, Rules


class Lay(NamedTuple):
    """What one seat put down in one round: the battle's first cards, or one war."""

    seat: int
    war: int
    """0 for the battle's first cards, 1 for its first war, and so on."""
    down: tuple[Card, ...]
    up: Card | None
    """None if the seat ran out before it could turn a card."""

    @property
    def cards(self) -> tuple[Card, ...]:
        return self.down if self.up is None else (*self.down, self.up)


class Theft(NamedTuple):
    """A steal in Steal War: `seat` flipped `card`, and takes `taken` cards from the `victims`."""

    seat: int
    card: Card
    victims: tuple[int, ...]
    taken: int


class Verdict(StrEnum):
    """How a battle was decided."""

    UNDER_WAY = "under-way"
    HIGHEST = "highest"
    UNOPPOSED = "unopposed"  # nobody else could turn a card
    LAID_MOST = "laid-most"  # nobody could finish the war
    NO_WINNER = "no-winner"  # the pot is set aside
    ABANDONED = "abandoned"  # a surrender ended the game


class Battle(NamedTuple):
    """One battle, finished or under way: a card from each seat, and any wars that ties began."""

    number: int
    lays: tuple[Lay, ...]
    thefts: tuple[Theft, ...]
    wars: int
    compared: tuple[tuple[int, Card], ...]
    """The seats and cards of the latest comparison: the tie, while a war is under way."""
    verdict: Verdict
    winner: int | None

    @property
    def pot(self) -> int:
        """How many cards have been laid in the battle."""
        return len(_cards_in(self.lays))

    def as_seen(self) -> "Battle":
        """The battle as members see it: face-down cards show only once the pot is won."""
        if self.winner is not None or not self.wars:
            return self
        masked = (lay._replace(down=(HIDDEN,) * len(lay.down)) for lay in self.lays)
        return self._replace(lays=tuple(masked))


def face_up(lays: Iterable[Lay], fighters: Container[int], since_war: int) -> dict[int, Card]:
    """Return each fighter's newest face-up card, from that war on. War 0 is the first cards."""
    showing = {}
    for seat, war, _, up in lays:
        if war >= since_war and up is not None and seat in fighters:
            showing[seat] = up
    return showing


def highest(showing: dict[int, Card], rules: Rules) -> list[int]:
    """Return the seats whose face-up card is highest. More than one means a war."""
    if rules.twos_beat_aces:
        ranks = set(map(rank_of, showing.values()))
        if ranks >= {2, ACE} and JOKER not in ranks:
            return [seat for seat, card in showing.items() if rank_of(card) == 2]
    best, seats = 0, []
    for seat, card in showing.items():
        strength = rules.strengths[card]
        if strength > best:
            best, seats = strength, [seat]
        elif strength == best:
            seats.append(seat)
    return seats


def gather(lays: Sequence[Lay], winner: int, seats: int, rules: Rules) -> list[Card]:
    """Return the pot in the order in which its winner picks it up, before any shuffle."""
    if rules.shuffles_pots:
        return _cards_in(lays)
    if rules.pickup is Pickup.WINNER_FIRST or rules.pickup is Pickup.LOSER_FIRST:
        first = winner + (rules.pickup is Pickup.LOSER_FIRST)
        return _cards_in(sorted(lays, key=lambda lay: (lay.seat - first) % seats))
    # A won pile's top is its end, so there the highest goes last.
    return sorted(
        _cards_in(lays),
        key=lambda card: (rules.strength(rank_of(card)), card),
        reverse=not rules.has_won_piles,
    )


def _cards_in(lays: Sequence[Lay]) -> list[Card]:
    cards: list[Card] = []
    for _, _, down, up in lays:
        cards += down
        if up is not None:
            cards.append(up)
    return cards
