"""How the sharp bot plays Strategy War: it tries each card in its hand against every answer.

The review uses this search too. It reads a `GameView`, so it knows only what the table shows. It
keeps to arithmetic that gives the same result on every machine, since a daily deal must go the same
way for everyone.
"""

from collections.abc import Sequence
from math import sqrt
from operator import itemgetter
from typing import NamedTuple

from bot.engine.battle import highest
from bot.engine.cards import Card, rank_of
from bot.engine.rules import QUICK_BATTLES, Fighters, Length
from bot.engine.view import GameView

# These were tuned against casual play. Each worth is measured in cards, so it adds to a score.
_WORTH_OF_A_RANK = 0.3  # for each rank by which a card in hand is above the average
_AVERAGE_RANK = 8
_WORTH_OF_ANSWERING = 0.6  # the leader is worse off, since the others see the card first
_FADING_BATTLES = 3  # in the last few battles, a card that is kept may never be played
_VARIANCE_A_BATTLE = 6  # of the lead: the more battles remain, the less sure a lead is


class _Position(NamedTuple):
    """A moment that the search has reached. Seats that are out have no entry."""

    hands: dict[int, list[Card]]
    scores: dict[int, float]  # each seat's cards, plus the worth of its hand
    showing: dict[int, Card]  # the cards played in this battle so far, by seat
    to_play: Sequence[int]  # the seats that have yet to play in it, in order
    depth: int  # how many battles to look at after this one


def margins(view: GameView) -> dict[Card, float]:
    """Return, for each card that may be played, the lead in cards that this battle should leave."""
    return _Search(view, deep=False, to_win=False).values()


def sharp_values(view: GameView) -> dict[Card, float]:
    """Rate each card that may be played by how likely it is to win the game. Higher is better."""
    return _Search(view, deep=True, to_win=view.length is Length.QUICK).values()


def sharp_card(view: GameView) -> Card:
    """Choose the best card. Of equals, choose the weakest."""
    values = sharp_values(view)
    return max(values, key=values.__getitem__)


class _Search:
    """A look ahead, in which every seat picks the card that is best for itself.

    With `deep`, a duel looks at two battles instead of one. With `to_win`, a seat values its chance
    to win instead of its lead, so a seat that is behind takes risks.
    """

    def __init__(self, view: GameView, *, deep: bool, to_win: bool) -> None:
        self._view, self._rules, self._to_win = view, view.rules, to_win
        self._seats = [seat for seat, hand in enumerate(view.hands) if not hand.exit]
        left = QUICK_BATTLES - view.battles if view.length is Length.QUICK else QUICK_BATTLES
        # Looking at a second battle would take too long with three or four hands.
        self._depth = int(deep and len(self._seats) == 2 and left > 1)
        later = max(left - 1 - self._depth, 0)
        self._fade = min(later / _FADING_BATTLES, 1)  # falls to 0 as kept cards lose their worth
        self._variance = _VARIANCE_A_BATTLE * (later + 1)

    def values(self) -> dict[Card, float]:
        """Return what each card is worth to the seat whose turn it is, the weakest card first."""
        view, seat = self._view, self._view.due[0]
        hands = {each: list(view.hands[each].open_cards) for each in self._seats}
        scores = {
            each: view.hands[each].held + sum(map(self._worth, cards))
            for each, cards in hands.items()
        }
        start = _Position(hands, scores, view.showing, view.to_flip, self._depth)
        return {card: self._after_card(start, card)[seat] for card in hands[seat]}

    def _worth(self, card: Card) -> float:
        """Return what keeping this card in hand is worth, measured in cards."""
        return (self._rules.strengths[card] - _AVERAGE_RANK) * _WORTH_OF_A_RANK * self._fade

    def _best_play(self, at: _Position) -> dict[int, float]:
        """Return each seat's value, once the seat that is next has played its best card."""
        seat = at.to_play[0]
        one_of_each_rank = {rank_of(card): card for card in at.hands[seat]}.values()
        return max([self._after_card(at, card) for card in one_of_each_rank], key=itemgetter(seat))

    def _after_card(self, at: _Position, card: Card) -> dict[int, float]:
        """Return each seat's value, if the seat that is next plays this card."""
        seat, *others = at.to_play
        hand = at.hands[seat].copy()
        hand.remove(card)
        scores = {**at.scores, seat: at.scores[seat] - 1 - self._worth(card)}
        hands, showing = {**at.hands, seat: hand}, {**at.showing, seat: card}
        after = _Position(hands, scores, showing, others, at.depth)
        return self._best_play(after) if others else self._after_all_played(after)

    def _after_all_played(self, at: _Position) -> dict[int, float]:
        """Compare the cards played. A war is all luck, so each fighter is as likely to win it."""
        best, pot = highest(at.showing, self._rules), len(at.showing)
        if len(best) == 1:
            return self._after_battle(at, at.scores, best[0], pot)
        fighters = best if self._rules.fighters is Fighters.TIED else list(at.showing)
        size = self._rules.war_size(rank_of(at.showing[best[0]]))
        scores = at.scores | {seat: at.scores[seat] - size for seat in fighters}
        able = [seat for seat in fighters if self._view.hands[seat].held > size] or fighters
        ends = [self._after_battle(at, scores, seat, pot + size * len(fighters)) for seat in able]
        return {seat: sum(end[seat] for end in ends) / len(ends) for seat in scores}

    def _after_battle(
        self, at: _Position, scores: dict[int, float], winner: int, pot: int
    ) -> dict[int, float]:
        """Give the winner the pot. Then search the next battle, or value each seat's lead."""
        scores = {**scores, winner: scores[winner] + pot}
        if at.depth and all(at.hands.values()):
            order = sorted(scores, key=lambda seat: seat < winner)  # the winner plays first
            return self._best_play(_Position(at.hands, scores, {}, order, at.depth - 1))
        scores[winner] -= _WORTH_OF_ANSWERING * self._fade
        *_, second, first = sorted(scores.values())
        return {
            seat: self._value(score - (second if score == first else first))
            for seat, score in scores.items()
        }

    def _value(self, lead: float) -> float:
        """Return the lead itself or, playing `to_win`, a figure that follows the chance to win."""
        return lead / sqrt(lead * lead + self._variance) if self._to_win else lead
