from copy import deepcopy

import pytest

from bot.engine.battle import Verdict
from bot.engine.cards import make_card, parse_piles
from bot.engine.choices import IllegalMove
from bot.engine.game import Game
from bot.engine.rules import Rules, parse_rules
from bot.engine.view import view_of
from tests.engine.drawn import (
    SEED,
    everyone_flips,
    flip,
    fought,
    held,
    laid,
    one_battle,
    position,
    spelled,
)

SEEDS = [bytes([number]) for number in range(40)]


def test_a_queen_takes_a_seven():
    game = fought("Q 2 | 7 3")
    assert (game.last.winner, game.last.verdict, held(game)) == (0, Verdict.HIGHEST, [3, 1])
    assert (game.battles, game.wars) == (1, 0)


def test_suits_never_matter():
    piles = [[make_card(9, suit), make_card(2)] for suit in (0, 3)]
    assert everyone_flips(Game.from_piles(Rules(), piles, SEED)).war == 1


@pytest.mark.parametrize(
    ("piles", "rules", "winner"),
    [
        ("A | K", "ace=high", 0),
        ("A | 2", "ace=high", 0),
        ("A | 2", "ace=low", 1),
        ("A | K", "ace=circular", 0),
        ("A | 2", "ace=circular", 1),
        ("2 | 3", "ace=circular", 1),
        ("A | K | 2", "ace=circular", 2),
        ("A | A | 2", "ace=circular", 2),
        ("A | Joker | 2", "ace=circular jokers=on", 1),
        ("A | Joker", "jokers=on", 1),
        ("5 | 5 | 9", "", 2),
    ],
)
def test_the_highest_card_takes_the_pot_with_no_war(piles, rules, winner):
    game = fought(piles, rules)
    assert (game.last.winner, game.wars) == (winner, 0)


def test_two_jokers_go_to_war():
    assert fought("Joker 2 3 | Joker 2 4", "jokers=on").wars == 1


def test_two_twos_go_to_war_over_a_circular_ace():
    game = position("2 3 4 | A 3 4 | 2 3 5", "ace=circular fighters=tied")
    assert everyone_flips(game).fighters == [0, 2]


@pytest.mark.parametrize(
    ("rules", "pile"),
    [
        ("pickup=winner-first", "8 9 A K 4 6 7 9 2 5"),
        ("pickup=loser-first", "8 4 6 7 9 2 5 9 A K"),
        ("pickup=high-first", "8 A K 9 9 7 6 5 4 2"),
        ("pickup=high-first ace=low", "8 K 9 9 7 6 5 4 2 A"),
    ],
)
def test_a_fixed_pickup_puts_the_pot_under_the_pile_in_its_order(rules, pile):
    assert spelled(fought("9 2 5 | 9 A K 8 | 4 6 7", rules).hands[1].pile) == pile


def test_a_random_pickup_puts_the_pot_under_the_pile_in_any_order():
    games = (Game.from_piles(Rules(), parse_piles("Q 2 | 7 3"), seed) for seed in SEEDS)
    assert {spelled(one_battle(game).hands[0].pile) for game in games} == {"2 Q 7", "2 7 Q"}


def test_a_won_pile_is_kept_apart_until_a_card_is_needed():
    game = fought("Q | 7 3 4", "pickup=won-pile")
    assert (game.hands[0].pile, spelled(game.hands[0].won)) == ([], "7 Q")
    assert view_of(game).hands[0][:3] == (2, 2, make_card(12))


def test_a_won_pile_is_shuffled_into_play_in_the_middle_of_a_war():
    def war(seed):
        game = position("9 2 | 9 3 A", "pickup=won-pile", won="4 5 |")
        game.seed = seed
        return laid(one_battle(game).last, 1)[0]

    assert set(map(war, SEEDS)) == {"(2) 4", "(2) 5"}


def test_flipping_together_shows_nothing_until_all_are_down():
    game = flip(position("Q 2 | 7 3 | 5 4"), 2, 0)
    assert (view_of(game).battle.lays, game.due) == ((), [1])
    assert laid(view_of(flip(game, 1)).last, 0) == {0: "Q", 1: "7", 2: "5"}


def test_in_turn_each_card_shows_as_play_goes_round_from_the_leader():
    game = flip(position("Q 2 | 7 3 | 5 4", "turns=in-turn", leader=1), 1, 2)
    assert (laid(view_of(game).battle, 0), game.due) == ({1: "7", 2: "5"}, [0])


def test_a_coin_toss_may_pick_any_seat_to_lead():
    leaders = {Game.deal(parse_rules("turns=in-turn"), 4, seed).due[0] for seed in SEEDS}
    assert leaders == {0, 1, 2, 3}


def test_a_battles_winner_leads_the_next():
    assert fought("5 2 | 7 3 | Q 4", "turns=in-turn").to_flip == [2, 0, 1]


def test_if_the_leader_is_out_the_next_seat_leads():
    game = position("4 5 | 9 | 9 | 4 5", "turns=in-turn fighters=tied", leader=1)
    assert one_battle(game).to_flip == [3, 0]


@pytest.mark.parametrize(
    ("rules", "flipped", "seat"),
    [("", [0], 0), ("", [], 2), ("turns=in-turn", [], 1), ("", [0, 1], 0)],
    ids=["twice", "no such seat", "out of turn", "after the end"],
)
def test_a_flip_that_is_not_due_is_refused_and_changes_nothing(rules, flipped, seat):
    game = flip(position("Q | 7", rules), *flipped)
    before = deepcopy(game)
    with pytest.raises(IllegalMove):
        game.flip(seat)
    assert game == before
