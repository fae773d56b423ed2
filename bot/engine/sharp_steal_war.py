"""How the sharp bot plays Steal War: it counts cards, knowing only what a spectator could.

Chances are whole numbers out of `_SURE`, so that every machine makes the same choice.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from bot.engine.cards import Card, Rank, deck, rank_of
from bot.engine.rules import Jokers
from bot.engine.view import GameView, HandView

_SURE = 1 << 20


def best_top(view: GameView, seat: int) -> Rank:
    """Choose the rank to leave on top of the won pile: the least likely to be matched."""
    unseen = _ranks(deck(jokers=view.rules.jokers is Jokers.ON))
    unseen -= _ranks(card for hand in view.hands for card in hand.shown)
    risks: Counter[Rank] = Counter()
    for rival, hand in enumerate(view.hands):
        if rival != seat and not hand.exit:
            for rank, chance in _coming(hand, unseen):
                risks[rank] += chance
    return min(view.top_ranks, key=lambda rank: risks[rank])  # of equals, the first is highest


def _coming(hand: HandView, unseen: Counter[Rank]) -> Iterator[tuple[Rank, int]]:
    """Yield ranks that a rival may soon flip, with their chances. A rank can come several times.

    Our top card is covered about every other battle. So each card in the rival's play pile halves
    the chance that they reshuffle their won pile in time to match it.
    """
    pile_size, won_ranks = hand.held - hand.won, _ranks(hand.won_cards)
    from_won_pile = _SURE >> pile_size
    per_card = (_SURE - from_won_pile) // (pile_size or 1)
    for rank, count in (_ranks(hand.shown) - won_ranks).items():
        yield rank, per_card * count
    for rank, count in unseen.items():
        yield rank, per_card * hand.unseen * count // unseen.total()
    for rank, count in won_ranks.items():
        yield rank, from_won_pile * count // hand.won


def _ranks(cards: Iterable[Card]) -> Counter[Rank]:
    return Counter(map(rank_of, cards))
