"""Steal War by counting cards. It is handed the view, and so knows only what a member could.

Chances are whole numbers out of `_SURE`, so that every machine makes the same choice.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from bot.engine.cards import Card, Rank, deck, rank_of
from bot.engine.rules import Jokers
from bot.engine.view import GameView, HandView

_SURE = 1 << 20


def best_top(view: GameView, seat: int) -> Rank:
    """The rank in the pot that is least likely to be stolen. Of equals, the highest."""
    unseen = _ranks(deck(jokers=view.rules.jokers is Jokers.ON))
    unseen -= _ranks(card for hand in view.hands for card in hand.shown)
    risks: Counter[Rank] = Counter()
    for rival, hand in enumerate(view.hands):
        if rival != seat and not hand.exit:
            for rank, chance in _coming(hand, unseen):
                risks[rank] += chance
    return min(view.top_ranks, key=lambda rank: risks[rank])


def _coming(hand: HandView, unseen: Counter[Rank]) -> Iterator[tuple[Rank, int]]:
    """What a rival may turn while a top lies open, in parts that add up to each rank's chance.

    A new pot covers the top about every other battle, so each card of the rival's play pile halves
    the chance that their won pile comes into it.
    """
    pile, won = hand.held - hand.won, _ranks(hand.won_cards)
    later = _SURE >> pile
    each = (_SURE - later) // (pile or 1)
    for rank, count in (_ranks(hand.shown) - won).items():
        yield rank, each * count
    for rank, count in unseen.items():
        yield rank, each * hand.unseen * count // unseen.total()
    for rank, count in won.items():
        yield rank, later * count // hand.won


def _ranks(cards: Iterable[Card]) -> Counter[Rank]:
    return Counter(map(rank_of, cards))
