"""The one most remarkable thing that is true of a game's winner."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from bot.engine.chronicle import Chronicle
from bot.engine.outcome import Ending

_BRINK = 0.2  # a comeback starts from this share of the cards, or less: ten cards in a duel
_LONG_ODDS = 0.2
_CLOSE_MARGIN, _BIG_THEFT = 2, 20  # in cards
_LONG_STREAK, _SHORT_STREAK, _LEADS_RETAKEN = 8, 3, 5


class Deed(StrEnum):
    """The kinds of feat, most remarkable first. Each comment says what `Feat.figure` counts."""

    COMEBACK = "comeback"  # the fewest cards held
    LONG_ODDS = "long-odds"  # the cards held when the chance was lowest
    NEVER_TRAILED = "never-trailed"  # the battles in the game
    CLOSE_FINISH = "close-finish"  # the winning margin in cards, in a Quick or Timed game
    THEFT = "theft"  # the cards in the biggest theft
    STREAK = "streak"  # the most battles won in a row
    SEESAW = "seesaw"  # the times that the winner took the lead back
    POT = "pot"  # the cards in the biggest pot


class Feat(NamedTuple):
    """Something remarkable that the winner did, and the number that measures it."""

    deed: Deed
    figure: int
    battle: int
    """When it happened, or was complete."""
    chance: float | None = None
    """For a comeback or long odds, the chance after that battle, where the table shows one."""


def feat_of(chronicle: Chronicle) -> Feat | None:
    """Return the winner's best feat, or None if there is no winner or they did nothing much."""
    winner = chronicle.winner
    if winner is None or winner not in chronicle.winners:
        return None
    margins = chronicle.margins(winner)
    # Whoever was still behind when the others surrendered has not come back.
    recovery = _recovery(chronicle, winner, margins) if margins[-1] > 0 else None
    return recovery or next(_others(chronicle, winner, margins), None)


def _recovery(chronicle: Chronicle, winner: int, margins: list[int]) -> Feat | None:
    """Return the winner's comeback from few cards or from a low chance, if they made one."""

    def at(deed: Deed, battle: int) -> Feat:
        return Feat(deed, chronicle.cards(winner, battle), battle, chronicle.chance(winner, battle))

    def chance(battle: int) -> float:
        return chronicle.chance(winner, battle) or 1

    seats = chronicle.seats
    dealt = sum(chronicle.cards(seat, chronicle.start) for seat in range(seats))
    scale = 2 / seats  # four players begin with half the cards of two, and half the chance
    low = min(chronicle.fought, key=lambda n: (chronicle.cards(winner, n), chance(n)))
    behind = margins[low - chronicle.start] < 0
    if behind and chronicle.cards(winner, low) <= _BRINK * scale * dealt:
        return at(Deed.COMEBACK, low)
    bleakest = min(chronicle.fought, key=chance)
    return at(Deed.LONG_ODDS, bleakest) if chance(bleakest) <= _LONG_ODDS * scale else None


def _others(chronicle: Chronicle, winner: int, margins: list[int]) -> Iterator[Feat]:
    """Yield the winner's feats other than a recovery, the most remarkable first."""
    last, ending = chronicle.fought[-1], chronicle.outcome and chronicle.outcome.ending
    if chronicle.start == 0 and min(margins) >= 0:
        yield Feat(Deed.NEVER_TRAILED, last, last)
    if ending in (Ending.BATTLE_LIMIT, Ending.TIME_LIMIT) and 0 < margins[-1] <= _CLOSE_MARGIN:
        yield Feat(Deed.CLOSE_FINISH, margins[-1], last)
    if (theft := Feat(Deed.THEFT, *chronicle.thefts[winner])).figure >= _BIG_THEFT:
        yield theft
    if (streak := _streak(chronicle, winner)).figure >= _LONG_STREAK:
        yield streak
    leads = [ahead for ahead, _ in groupby(margin > 0 for margin in margins if margin)]
    if (retaken := sum(leads) - 1) >= _LEADS_RETAKEN:
        yield Feat(Deed.SEESAW, retaken, last)
    pot = Feat(Deed.POT, *chronicle.pots[winner])
    if pot.battle in chronicle.wars and pot.figure > chronicle.seats:  # over one card each
        yield pot
    if streak.figure >= _SHORT_STREAK:
        yield streak


def _streak(chronicle: Chronicle, winner: int) -> Feat:
    """Return the winner's longest run of battles won."""
    best, run = (0, 0), 0
    for battle, seat in enumerate(chronicle.winners, chronicle.start + 1):
        run = run + 1 if seat == winner else 0
        best = max(best, (run, battle))
    return Feat(Deed.STREAK, *best)
