"""Cards in words."""

from collections.abc import Iterable

from bot.engine.cards import (
    ACE,
    JACK,
    JOKER,
    KING,
    QUEEN,
    RANK_LABELS,
    SUITS,
    Card,
    Rank,
    rank_of,
    suit_of,
)

_RANK_WORDS = {JACK: "jack", QUEEN: "queen", KING: "king", ACE: "ace", JOKER: "joker"}
_AS_TEXT = "\ufe0e"  # as emoji, the black suits vanish on a dark theme
_SUIT_WORDS = ("spades", "hearts", "diamonds", "clubs")


def rank_word(rank: Rank) -> str:
    return _RANK_WORDS.get(rank) or str(rank)


def card_label(card: Card) -> str:
    rank = rank_of(card)
    return RANK_LABELS[rank] + ("" if rank == JOKER else SUITS[suit_of(card)] + _AS_TEXT)


def card_labels(cards: Iterable[Card]) -> str:
    return " ".join(map(card_label, cards))


def card_spoken(card: Card) -> str:
    """For a screen reader."""
    rank = rank_of(card)
    return rank_word(rank) + ("" if rank == JOKER else f" of {_SUIT_WORDS[suit_of(card)]}")
