"""All that members may know of a game: no seed, and no card that has not been shown."""

from typing import NamedTuple

from bot.engine.battle import Battle, Theft, face_up
from bot.engine.cards import ACE, Card, Rank, make_card
from bot.engine.game import Game
from bot.engine.hand import owned
from bot.engine.outcome import Exit, Outcome, places
from bot.engine.rules import Length, Rules

_ACES = frozenset(range(make_card(ACE), make_card(ACE + 1)))


class HandView(NamedTuple):
    """What everyone can know of one seat's cards. `held` counts them all, and `won` its won pile.

    The seat's stake is the cards that it has laid in the battle under way. `held` leaves those out.
    """

    held: int
    won: int
    won_top: Card | None
    biggest_pot: int
    exit: Exit | None
    place: int | None
    """Known once the seat is out or the game is over."""
    shown: tuple[Card, ...] = ()
    """The cards known to be the seat's, lowest first. Its stake is its own until the pot is won."""
    unseen: int = 0
    """How many of its cards, its stake among them, have never been shown."""
    won_cards: tuple[Card, ...] = ()
    """Its won pile, top card last. All of it was shown as it was won."""
    open_cards: tuple[Card, ...] = ()
    """The cards that it holds face up to choose from, weakest first."""

    @property
    def aces(self) -> tuple[Card, ...]:
        """The aces that are known to be the seat's."""
        return tuple([card for card in self.shown if card in _ACES])


class GameView(NamedTuple):
    """A snapshot of a `Game` without its secrets. Fields mean what they do in `Game`."""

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
    lead_change: tuple[int, int] | None = None
    """The seat that took the lead in the last battle, and the seat that lost it."""
    all_in: bool = False
    """Whether the last battle's winner had no cards but those in the pot."""

    @property
    def choosing(self) -> bool:
        """Whether the next card is chosen from a hand, and not flipped."""
        return bool(self.rules.hand_size and not self.battle.wars and not self.outcome)

    @property
    def showing(self) -> dict[int, Card]:
        """Each fighter's face-up card in the round under way."""
        return face_up(self.battle.lays, self.fighters, self.battle.wars)

    @property
    def cards_alone(self) -> "GameView":
        """The view without who has yet to flip. It changes only when a card does, so it caches."""
        return self._replace(to_flip=(), due=())


def view_of(game: Game) -> GameView:
    return GameView(
        rules=game.rules,
        length=game.length,
        step=game.step,
        battles=game.battles,
        wars=game.wars,
        hands=_hands(game),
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
        lead_change=game.watcher.lead_change,
        all_in=game.watcher.all_in,
    )


def _hands(game: Game) -> tuple[HandView, ...]:
    known, shown = _known_places(game), game.watcher.shown(len(game.hands), game.lays)
    cards = owned(map(len, game.hands), game.lays)
    for seat in game.out:
        shown[seat], cards[seat] = [], 0
    return tuple(
        HandView(
            held=len(hand),
            won=len(hand.won),
            won_top=hand.won[-1] if hand.won else None,
            biggest_pot=hand.biggest_pot,
            exit=game.out.get(seat),
            place=known.get(seat),
            shown=tuple(shown[seat]),
            unseen=max(cards[seat] - len(shown[seat]), 0),
            won_cards=tuple(hand.won),
            open_cards=tuple(hand.open_cards),
        )
        for seat, hand in enumerate(game.hands)
    )


def _known_places(game: Game) -> dict[int, int]:
    """Return the finishing place of each seat whose place is already settled."""
    if game.outcome:
        return dict(enumerate(game.outcome.places))
    return {seat: places([0] * len(game.hands), game.out)[seat] for seat in game.out}
