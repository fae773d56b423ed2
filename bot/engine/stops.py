"""Choosing the battles to show while Auto plays a game, so that they tell its story."""

from itertools import pairwise

from bot.engine.chronicle import Chronicle
from bot.engine.feat import Deed, feat_of

_LEAST_BEND = 3  # in cards: a smaller bend in the champion's fortunes is not worth showing
_APART = 3  # the fewest battles from a bend to another stop, so that one war is not shown twice
_MOST_SAMPLES = 400  # battles examined between two stops, so that a long game stays cheap


def stops(chronicle: Chronicle, most: int) -> list[int]:
    """Choose up to `most` battles to show, in order, between the start and the final battle.

    The last is the loser's last stand. The others are the turning point, the depth of a comeback,
    and then the battles where the champion's fortunes bent most sharply.
    """
    if chronicle.outcome is None:
        raise ValueError("The chronicle has not reached the game's end.")
    end, feat = chronicle.last_stand or chronicle.end, feat_of(chronicle)
    depth = feat.battle if feat and feat.deed in (Deed.COMEBACK, Deed.LONG_ODDS) else None
    chosen = [end] if chronicle.last_stand else []
    for battle in (chronicle.turning_point, depth):
        if battle and chronicle.start < battle < end and battle not in chosen:
            chosen.append(battle)
    while len(chosen) < most:
        stretches = pairwise(sorted({chronicle.start, *chosen, end}))
        bends = (_bend(chronicle, chronicle.outcome.champions[0], *each) for each in stretches)
        bend, battle = max(bends, default=(0, 0))
        if bend < _LEAST_BEND:
            break
        chosen.append(battle)
    return sorted(chosen[: max(most, 0)])


def _bend(chronicle: Chronicle, seat: int, first: int, last: int) -> tuple[float, int]:
    """How far the seat's cards stray from a straight line between two battles, and where."""
    before = chronicle.cards(seat, first)
    slope = (chronicle.cards(seat, last) - before) / (last - first)
    battles = range(first + _APART, last - _APART + 1, (last - first) // _MOST_SAMPLES + 1)
    strays = ((abs(chronicle.cards(seat, n) - before - slope * (n - first)), n) for n in battles)
    return max(strays, default=(0, 0))
