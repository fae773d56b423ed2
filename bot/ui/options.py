"""Each rule option in plain words: a label for menus, and a sentence for the rule book."""

from collections.abc import Iterable
from dataclasses import fields
from typing import NamedTuple

from bot.engine.rules import QUICK_BATTLES, TIMED_MINUTES, Length, Rules
from bot.engine.variants import Variant
from bot.ui.text import dotted


class Words(NamedTuple):
    label: str
    sentence: str = ""


_UNDER_THE_PILE = "Won cards go under your pile"
_FACE_DOWN = "In a war, each fighter lays {} face down, then one face up."

WORDS: dict[str, dict[str, Words]] = {
    "face_down": {
        "1": Words("One card face down in a war", _FACE_DOWN.format("one card")),
        "0": Words("No cards face down in a war", "In a war, each fighter turns one more card."),
        "2": Words("Two cards face down in a war", _FACE_DOWN.format("two cards")),
        "3": Words("Three cards face down in a war", _FACE_DOWN.format("three cards")),
        "rank": Words(
            "A war takes as many cards as the tied rank",
            "In a war, each fighter lays as many cards as the tied rank, the last one face up."
            " Jacks and all above them count 10, and a low ace counts 1.",
        ),
    },
    "ace": {
        "high": Words("Aces are high"),
        "low": Words("Aces are low"),
        "circular": Words(
            "Aces are high but lose to a 2",
            "One exception: while an ace is face up and no joker is, 2s are the highest.",
        ),
    },
    "jokers": {
        "off": Words("No jokers"),
        "on": Words("Two jokers beat everything", "The two jokers tie with each other."),
    },
    "pickup": {
        "random": Words("Won cards go under the pile, shuffled", f"{_UNDER_THE_PILE}, shuffled."),
        "winner-first": Words(
            "The winner's cards go under the pile first",
            f"{_UNDER_THE_PILE}: yours first, then those of each following seat.",
        ),
        "loser-first": Words(
            "The losers' cards go under the pile first",
            f"{_UNDER_THE_PILE}: those of each following seat first, then yours.",
        ),
        "high-first": Words(
            "Won cards go under the pile from high to low", f"{_UNDER_THE_PILE}, highest first."
        ),
        "won-pile": Words(
            "Won cards wait on a won pile",
            "Won cards go face up on your won pile. When your play pile runs out, the won pile"
            " is shuffled to make a new one.",
        ),
    },
    "short_war": {
        "lose": Words(
            "Too few cards for a war loses",
            "If you have too few cards for a war, they all go into the pot and you are out.",
        ),
        "last-card": Words(
            "A short pile fights with its last card",
            "If you have too few cards for a war, your last card is the one that fights.",
        ),
        "shortest": Words(
            "Wars shrink to fit the shortest pile",
            "If a fighter has too few cards for a war, all lay only as many as that fighter has.",
        ),
    },
    "fighters": {
        "everyone": Words("Everyone joins a war", "With three or four, everyone joins a war."),
        "tied": Words(
            "Only tied players fight a war", "With three or four, only those who tied fight."
        ),
    },
    "turns": {
        "together": Words(
            "Players flip together", "Flip in any order: the cards show once all are down."
        ),
        "in-turn": Words(
            "Players flip in turn",
            "Players flip in turn. A coin toss picks who leads first; then each winner leads.",
        ),
    },
    "steal": {
        "off": Words("No stealing"),
        "on": Words(
            "A matching card can steal a won pile",
            "If the card you turn matches the top of an opponent's won pile, you choose. **Steal**"
            " takes that whole pile, and you turn another card. **Play** uses the card as usual."
            " After winning a pot, you may pick which of its ranks lies on top of your own pile.",
        ),
    },
}

LENGTHS = {
    Length.FULL: "To the last card",
    Length.QUICK: f"Quick: {QUICK_BATTLES} battles",
    Length.TIMED: f"Timed: {TIMED_MINUTES} minutes",
}
LOOP_WARNING = "With a fixed pickup order the cards can go round for ever, which makes a draw."
OUTDATED = "⚠️ This is an earlier version of these house rules, which were changed or deleted."
_WAR_SIZES = (
    "The size of a war depends on the players. With two: {duel}. With three or four: {crowd}."
)
_SIZE_VARIES = "The size of a war depends on the players"
_GIST_LENGTH = 100


def words(rules: Rules, option: str) -> Words:
    return WORDS[option][getattr(rules, option)]


def in_a_sentence(rules: Rules) -> str:
    """The size of a war, and whatever else differs from Classic."""
    return _sentence([words(rules, "face_down").label, *_unusual(rules).values()])


def in_brief(variant: Variant) -> str:
    """Like `in_a_sentence`, but true for any number of players."""
    if sizes := war_sizes(variant):
        return f"{_sentence(_unusual(variant.duel).values())} {sizes}"
    return in_a_sentence(variant.duel)


def war_sizes(variant: Variant) -> str | None:
    if variant.duel == variant.crowd:
        return None
    duel, crowd = (words(each, "face_down").label for each in (variant.duel, variant.crowd))
    return _WAR_SIZES.format(duel=_run_on(duel), crowd=_run_on(crowd))


def gist(variant: Variant) -> str:
    """For a menu: as many whole differences as fit, with stealing, the greatest, first."""
    unusual = _unusual(variant.duel)
    size = _SIZE_VARIES if war_sizes(variant) else words(variant.duel, "face_down").label
    labels = [unusual.pop("steal", None), size, *unusual.values()]
    cuts = (dotted(*labels[:end], "…") for end in range(len(labels) - 1, 0, -1))
    return next(text for text in (dotted(*labels), *cuts) if len(text) <= _GIST_LENGTH)


def _unusual(rules: Rules) -> dict[str, str]:
    """The label of each option that differs from Classic, but for the size of a war."""
    changed = (f.name for f in fields(rules) if getattr(rules, f.name) is not f.default)
    return {option: words(rules, option).label for option in changed if option != "face_down"}


def _sentence(labels: Iterable[str]) -> str:
    return f"{'; '.join(('The highest card wins', *map(_run_on, labels)))}."


def _run_on(label: str) -> str:
    return label[0].lower() + label[1:]
