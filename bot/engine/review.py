"""Finding the cards that a player chose badly, and why another was better.

A choice is judged by what the table showed at the time, never by how the hidden cards fell.
"""

from collections.abc import Iterable, Sequence
from enum import Enum, StrEnum, auto
from itertools import product
from typing import NamedTuple

from bot.engine.battle import highest
from bot.engine.cards import ACE, Card, rank_of
from bot.engine.choices import Act, Choice
from bot.engine.game import Game
from bot.engine.rules import QUICK_BATTLES, Length
from bot.engine.sharp_strategy_war import margins, sharp_values
from bot.engine.view import GameView

MOST_LESSONS = 3
_CLEARLY_WORSE = 0.85  # a `Lesson.cost`, about that of playing a card three ranks too high
_RANKS_WORTH_KEEPING = 3  # how much weaker a card must be, for the advice to keep the stronger
_ROUNDING = 1e-9


class Advice(StrEnum):
    """Why the better card was better. In the comments, "it" is the better card."""

    WIN = "win"  # it was sure to win, and the card played was beaten already
    SURE_WIN = "sure-win"  # it was sure to win, and the card played might not have won
    TIE = "tie"  # it was sure to tie for highest, and the card played was beaten
    UNBEATABLE = "unbeatable"  # it could be tied at worst, and the card played could be beaten
    PRESS = "press"  # it was stronger, so the rivals would have had to spend more to beat it
    # For the rest, it was much weaker, and so would have kept the card played for later.
    WIN_CHEAPER = "win-cheaper"  # both were sure to win
    LOSE_CHEAPER = "lose-cheaper"  # the card played was beaten already
    RISK_CHEAPER = "risk-cheaper"  # a seat that had yet to play could beat the card played
    KEEP = "keep"  # the card played could not be beaten, but was too strong to spend


class Lesson(NamedTuple):
    """One bad choice of a card, and the card that would have been better."""

    view: GameView  # the table just before the choice
    played: Card
    better: Card
    advice: Advice
    cost: float  # how many cards of lead the choice is expected to lose


class _Result(Enum):
    """How a card compares with the battle's other first cards."""

    WINS = auto()
    TIES = auto()
    LOSES = auto()


def next_choice(game: Game, log: Sequence[Choice], seat: int) -> Card | None:
    """Return the card that the seat chooses next in a replay, if the next move is such a choice.

    Auto's choices are in no log, so they are never returned.
    """
    done = len(game.log)
    is_next = done < len(log) and log[done][:3] == (game.step, Act.CARD, seat)
    return log[done].value if is_next else None


def lesson_from(view: GameView, played: Card) -> Lesson | None:
    """Judge one choice. Return None unless a card was clearly better, for a plain reason."""
    # Looking at one battle gives a reason that a player can see.
    values = margins(view)
    lessons = [
        Lesson(view, played, card, advice, cost)
        for card, value in values.items()
        if (cost := value - values[played]) >= _CLEARLY_WORSE
        and (advice := _advice(view, played, card))
    ]
    if not lessons:
        return None
    deeper = sharp_values(view)  # the sharp bot, which looks further, must not disagree
    sound = (each for each in lessons if deeper[each.better] >= deeper[played] - _ROUNDING)
    return max(sound, key=lambda lesson: lesson.cost, default=None)


def costliest(lessons: Iterable[Lesson]) -> list[Lesson]:
    """Return the few lessons that cost most, in the order in which they were played."""
    worst = sorted(lessons, key=lambda lesson: -lesson.cost)[:MOST_LESSONS]
    return sorted(worst, key=lambda lesson: lesson.view.step)


def _advice(view: GameView, played: Card, better: Card) -> Advice | None:
    """Say why `better` was the better card, or return None if no simple reason is true."""
    was, would_be = _results(view, played), _results(view, better)
    is_beaten = view.due[0] not in highest({**view.showing, view.due[0]: played}, view.rules)
    if set(would_be) == {_Result.WINS} and set(was) != {_Result.WINS}:
        return Advice.WIN if is_beaten else Advice.SURE_WIN
    if set(would_be) == {_Result.TIES} and set(was) == {_Result.LOSES}:
        return Advice.TIE
    if _Result.LOSES in was and _Result.LOSES not in would_be:
        return Advice.UNBEATABLE
    ranks_kept = view.rules.strengths[played] - view.rules.strengths[better]
    is_harder_to_beat = would_be.count(_Result.LOSES) < was.count(_Result.LOSES)
    falls_to_a_two = view.rules.twos_beat_aces and rank_of(better) == ACE
    if ranks_kept < 0 and is_harder_to_beat and not falls_to_a_two:
        return Advice.PRESS
    is_last = view.length is Length.QUICK and view.battles + 1 >= QUICK_BATTLES
    if ranks_kept < _RANKS_WORTH_KEEPING or is_last:
        return None
    if set(would_be) == {_Result.WINS}:
        return Advice.WIN_CHEAPER
    if _Result.LOSES not in was:
        return Advice.KEEP if _Result.WINS in was else None  # None: it was sure to tie
    return Advice.LOSE_CHEAPER if is_beaten else Advice.RISK_CHEAPER


def _results(view: GameView, card: Card) -> list[_Result]:
    """Return how the card fares against each way in which the seats after it can play."""
    seat, *others = view.to_flip
    table, results = {**view.showing, seat: card}, []
    for answers in product(*(view.hands[other].open_cards for other in others)):
        best = highest(table | dict(zip(others, answers, strict=True)), view.rules)
        if seat not in best:
            results.append(_Result.LOSES)
        else:
            results.append(_Result.WINS if len(best) == 1 else _Result.TIES)
    return results
