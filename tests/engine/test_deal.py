"""Stored games are replayed from their seeds, so the literal values here must never change."""

from collections import Counter

import pytest

from bot.engine.cards import ACE, JOKER, deck, make_card, parse_piles, rank_of, suit_of
from bot.engine.game import Game
from bot.engine.rules import Rules, parse_rules
from bot.engine.shuffle import numbered_seed, shuffled
from bot.engine.strategy import play_out
from bot.engine.variants import PRESETS
from tests.engine.drawn import SEED, held, spelled


def test_the_shuffle_is_pinned():
    assert shuffled(range(10), SEED, 0) == [2, 5, 1, 3, 8, 0, 7, 9, 4, 6]
    assert shuffled(range(10), SEED, 1) == [3, 8, 4, 6, 5, 7, 2, 9, 0, 1]


def test_numbered_seeds_are_pinned():
    expected = "4edb419a9dcc91762908ae37f090325bed62a8a735aa006bd72b06f4b60f52be"
    assert numbered_seed("7", 0).hex() == expected


def test_the_deal_is_pinned():
    game = Game.deal(Rules(), 3, SEED)
    assert [hand.pile for hand in game.hands] == [
        [41, 33, 44, 42, 45, 24, 59, 23, 56, 10, 53, 32, 40, 18, 9, 14, 25],
        [38, 57, 50, 11, 47, 17, 43, 29, 16, 58, 20, 35, 27, 55, 34, 36, 22],
        [51, 37, 8, 28, 52, 13, 15, 46, 49, 54, 21, 39, 48, 12, 19, 30, 31],
    ]
    assert game.aside == [26]


@pytest.mark.parametrize(
    ("preset", "places", "battles", "wars"),
    [
        ("classic", (1, 2), 70, 3),
        ("classic", (1, 4, 2, 3), 514, 32),
        ("battle", (2, 1), 107, 7),
        ("battle", (1, 4, 2, 3), 161, 11),
        ("razboi", (2, 1), 67, 4),
        ("razboi", (2, 4, 1, 3), 137, 15),
        ("steal", (2, 1), 60, 1),
        ("steal", (2, 3, 3, 1), 71, 5),
    ],
)
def test_a_whole_game_of_each_preset_is_pinned(preset, places, battles, wars):
    seats = len(places)
    game = play_out(Game.deal(PRESETS[preset].rules_for(seats), seats, SEED))
    assert (game.outcome.places, game.battles, game.wars) == (places, battles, wars)


def test_every_order_comes_up_about_as_often():
    orders = Counter(tuple(shuffled(range(3), SEED, number)) for number in range(6_000))
    assert list(orders.values()) == pytest.approx([1_000] * 6, abs=90)  # three standard errors


@pytest.mark.parametrize(
    ("jokers", "seats", "each", "aside"),
    [
        ("off", 2, 26, 0),
        ("off", 3, 17, 1),
        ("off", 4, 13, 0),
        ("on", 2, 27, 0),
        ("on", 3, 18, 0),
        ("on", 4, 13, 2),
    ],
)
def test_shares_are_equal_and_the_rest_is_set_aside(jokers, seats, each, aside):
    game = Game.deal(parse_rules(f"jokers={jokers}"), seats, SEED)
    assert (held(game), len(game.aside)) == ([each] * seats, aside)


def test_a_deck_has_four_suits_of_each_rank_and_may_have_two_jokers():
    plain = [(rank, suit) for rank in range(2, ACE + 1) for suit in range(4)]
    assert [(rank_of(card), suit_of(card)) for card in deck(jokers=False)] == plain
    assert deck(jokers=True)[52:] == [make_card(JOKER, 0), make_card(JOKER, 1)]


def test_piles_are_read_in_either_case_with_or_without_commas():
    assert list(map(spelled, parse_piles("a,K, 10|2 joker"))) == ["A K 10", "2 Joker"]


@pytest.mark.parametrize("piles", ["A", "A |", "2 | 3 | 4 | 5 | 6"])
def test_a_deal_needs_two_to_four_piles_each_with_a_card(piles):
    with pytest.raises(ValueError, match="2 to 4 piles"):
        Game.from_piles(Rules(), parse_piles(piles), SEED)


def test_printing_a_game_gives_away_no_seed_and_no_pile():
    game = Game.deal(Rules(), 2, SEED)
    assert repr(game) == object.__repr__(game)
