"""Cards in words."""

from collections.abc import Iterable

from bot.engine.battle import Battle
from bot.engine.cards import ACE, JACK, JOKER, KING, QUEEN, SUITS, Card, Rank, rank_of, suit_of
from bot.engine.rules import Rules
from bot.ui.languages import remembered
from bot.ui.wording import later

_RANK_WORDS = {
    JACK: later("jack"),
    QUEEN: later("queen"),
    KING: later("king"),
    ACE: later("ace"),
    JOKER: later("joker"),
}
_AS_TEXT = "\ufe0e"  # as emoji, the black suits vanish on a dark theme
_OF_SUIT = (
    later("{rank} of spades"),
    later("{rank} of hearts"),
    later("{rank} of diamonds"),
    later("{rank} of clubs"),
)
# Translators: the letters in the corners of the jack, queen, king and ace.
_LETTERS = {
    JACK: later("J"),
    QUEEN: later("Q"),
    KING: later("K"),
    ACE: later("A"),
    JOKER: later("Joker"),
}


@remembered
def rank_word(rank: Rank) -> str:
    return _RANK_WORDS[rank].said() if rank in _RANK_WORDS else str(rank)


@remembered
def rank_label(rank: Rank) -> str:
    return _LETTERS[rank].said() if rank in _LETTERS else str(rank)


@remembered
def card_label(card: Card) -> str:
    rank = rank_of(card)
    return rank_label(rank) + ("" if rank == JOKER else SUITS[suit_of(card)] + _AS_TEXT)


def card_labels(cards: Iterable[Card]) -> str:
    return " ".join(map(card_label, cards))


@remembered
def card_spoken(card: Card) -> str:
    """For a screen reader."""
    rank = rank_of(card)
    return rank_word(rank) if rank == JOKER else _OF_SUIT[suit_of(card)].said(rank=rank_word(rank))


def deciding_ranks(battle: Battle, rules: Rules) -> dict[str, str]:
    """The rank that won a battle, and the best that it beat."""
    others = {seat: rank_of(card) for seat, card in battle.compared}
    best = others.pop(battle.winner or 0)
    upset = rules.twos_beat_aces and best == 2
    beaten = ACE if upset else max(others.values(), key=rules.strength)
    return {"best": rank_word(best), "beaten": rank_word(beaten)}
