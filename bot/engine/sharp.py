"""Steal War by counting cards. It is handed the view, and so knows only what a member could.

Chances are whole numbers out of `_SURE`, so that every machine makes the same choice.
"""

from collections import Counter
from collections.abc import Iterable

from bot.engine.cards import Card, Rank, deck, rank_of
from bot.engine.rules import Jokers
from bot.engine.view import GameView

_SURE = 1 << 20


def _ranks(cards: Iterable[Card]) -> Counter[Rank]:
    return Counter(map(rank_of, cards))


_DECKS = {jokers: _ranks(deck(jokers=jokers is Jokers.ON)) for jokers in Jokers}


def best_top(view: GameView, seat: int) -> Rank:
    """The rank in the pot that is least likely to be stolen. Of equals, the highest."""
    risks = _risks(view, seat)
    return min(view.top_ranks, key=risks.__getitem__)


def should_steal(view: GameView) -> bool:
    return True


def _risks(view: GameView, seat: int) -> Counter[Rank]:
    """By rank, the chance that a rival turns it before the seat covers it with another pot."""
    unseen = _DECKS[view.rules.jokers] - _ranks(c for hand in view.hands for c in hand.shown)
    risks: Counter[Rank] = Counter()
    for rival, hand in enumerate(view.hands):
        if rival == seat or hand.exit:
            continue
        won = _ranks(hand.won_cards)
        known = _ranks(hand.shown) - won
        soon = _SURE - (_SURE >> (hand.held - hand.won))
        each = soon // (known.total() + hand.unseen or 1)
        for rank, count in known.items():
            risks[rank] += each * count
        for rank, count in unseen.items():
            risks[rank] += each * hand.unseen * count // unseen.total()
        for rank, count in won.items():
            risks[rank] += (_SURE - soon) * count // hand.won
    return risks
