from copy import deepcopy

import pytest

from bot.engine.cards import ACE, JACK, make_card
from bot.engine.choices import IllegalMove
from bot.engine.outcome import Ending
from bot.engine.strategy import autoplay
from bot.engine.view import view_of
from tests.engine.drawn import (
    STEAL_WAR,
    everyone_flips,
    flip,
    fought,
    held,
    laid,
    one_battle,
    position,
    spelled,
)


def steal_war(piles, won, rules=""):
    return position(piles, f"{STEAL_WAR} {rules}", won=won)


def steals(game, seat):
    flip(game, seat).decide(seat, steal=True)
    return game


def won_piles(game):
    return [spelled(hand.won) for hand in game.hands]


class TestStealOrPlay:
    def test_a_card_that_matches_a_won_piles_top_shows_what_it_would_take(self):
        view = view_of(flip(steal_war("7 K | 3 4", won="| 2 5 7"), 0))
        assert (view.offer, view.due) == ((0, make_card(7), (1,), 3), (0,))

    @pytest.mark.parametrize("won", ["| 7 5", "7 |"], ids=["buried", "own pile"])
    def test_nothing_else_is_a_match(self, won):
        game = flip(steal_war("7 K | 3 4", won), 0)
        assert (game.offer, game.due) == (None, [1])

    def test_with_stealing_off_a_match_is_just_played(self):
        game = position("7 K | 3 4", "pickup=won-pile turns=in-turn", won="| 7")
        assert flip(game, 0).due == [1]

    def test_playing_leaves_the_piles_alone(self):
        game = flip(steal_war("7 K | 3 4", won="| 2 7"), 0)
        game.decide(0, steal=False)
        assert (laid(game.battle(), 0), won_piles(game), game.due) == ({0: "7"}, ["", "2 7"], [1])

    def test_stealing_takes_every_match_in_seat_order_and_the_next_card_is_played(self):
        game = flip(steal_war("2 2 | 7 K | 3 4 | 5 6", won="J 7 | A | 7 9 | Q 7"), 0)
        assert won_piles(steals(game, 1)) == ["", "A J 7 Q 7 7", "7 9", ""]
        assert (laid(game.battle(), 0), game.due) == ({0: "2", 1: "K"}, [2])

    def test_the_next_card_may_steal_again(self):
        game = steals(steal_war("7 9 K | 3 | 4", won="| 7 | 9"), 0)
        game.decide(0, steal=True)
        assert won_piles(game) == ["7 7 9 9", "", ""]
        assert [theft.victims for theft in one_battle(game).last.thefts] == [(1,), (2,)]

    def test_stealing_with_the_last_card_plays_on_from_the_loot(self):
        game = steals(steal_war("7 | 3 4", won="| 7"), 0)
        assert (laid(game.battle(), 0), held(game)) == ({0: "7"}, [1, 2])

    def test_a_wars_deciding_card_may_steal(self):
        game = steals(everyone_flips(steal_war("9 2 7 K | 9 3 4", won="| 7")), 0)
        assert (laid(game.battle(), 1), won_piles(game)) == ({0: "(2) K"}, ["7 7", ""])

    def test_a_face_down_card_never_steals(self):
        game = one_battle(steal_war("9 7 K | 9 3 4", won="| 7"))
        assert (game.last.thefts, won_piles(game)[1]) == ((), "7")

    def test_autoplay_always_steals(self):
        game = flip(steal_war("7 K | 3 4", won="| 7"), 0)
        autoplay(game, 0)
        assert won_piles(game) == ["7 7", ""]

    @pytest.mark.parametrize(
        "move",
        [lambda game: game.flip(0), lambda game: game.flip(1), lambda g: g.decide(1, steal=True)],
    )
    def test_nothing_moves_until_its_owner_decides(self, move):
        game = flip(steal_war("7 K | 3 4", won="| 7"), 0)
        before = deepcopy(game)
        with pytest.raises(IllegalMove):
            move(game)
        assert game == before


class TestBeingRobbed:
    def test_of_everything_before_a_battles_first_card_is_the_end(self):
        game = steal_war("7 2 | 3", won="| 7")
        game.hands[1].pile = []
        assert steals(game, 0).outcome == (Ending.LAST_CARD, (1, 2))

    @pytest.mark.parametrize("short_war", ["lose", "shortest"])
    def test_below_the_count_for_a_war_means_laying_the_rest_and_going_out(self, short_war):
        game = everyone_flips(steal_war("9 2 7 3 | 9 A", "| 7", f"short_war={short_war}"))
        flip(steals(game, 0), 1)
        assert (laid(game.last, 1)[1], game.outcome) == ("(A)", (Ending.SHORT_WAR, (1, 2)))

    def test_of_everything_in_a_lenient_war_leaves_the_face_up_card_standing(self):
        game = everyone_flips(steal_war("9 2 7 3 | 9", "| 7", "short_war=last-card"))
        assert steals(game, 0).last.winner == 1


class TestASurrenderDuringAnOffer:
    def test_by_the_thief_passes_the_turn(self):
        game = flip(steal_war("7 K | 3 4 | 5 6", won="| 7 |"), 0)
        game.surrender(0)
        assert (game.offer, one_battle(game).last.winner, game.last.pot) == (None, 2, 3)

    def test_by_the_only_victim_leaves_the_card_played(self):
        game = flip(steal_war("7 K | 3 4 | 5 6", won="| 7 |"), 0)
        game.surrender(1)
        assert (game.offer, game.due) == (None, [2])
        assert flip(game, 2).last.winner == 0

    def test_by_the_only_victim_settles_a_battle_whose_last_card_it_was(self):
        game = flip(steal_war("3 4 | 5 6 | 7 K", won="7 | |"), 0, 1, 2)
        game.surrender(0)
        assert (game.battles, game.last.winner, game.due) == (1, 2, [2])

    def test_by_one_of_two_victims_leaves_the_other_pile_on_offer(self):
        game = flip(steal_war("7 K | 3 4 | 5 6", won="| 7 | 2 7"), 0)
        game.surrender(1)
        assert (game.offer.victims, game.offer.taken) == ((2,), 2)


class TestChoosingTheTop:
    @pytest.mark.parametrize(("ace", "top"), [("high", "A"), ("low", "J")])
    def test_the_highest_lies_on_top_unless_the_winner_chooses(self, ace, top):
        game = fought("9 A J 4 | 9 2 5 4", f"{STEAL_WAR} ace={ace}")
        assert spelled([view_of(game).hands[0].won_top]) == top

    def test_the_winner_may_pick_any_rank_of_the_pot_and_change_their_mind(self):
        game = one_battle(steal_war("9 A J 4 | 9 2 5 4", won="K |"))
        assert (game.top_chooser, game.top_ranks) == (0, [ACE, JACK, 9, 5, 2])
        game.choose_top(0, 2)
        game.choose_top(0, 9)
        assert won_piles(game)[0] == "K 2 5 J A 9 9"
        assert [choice.value for choice in game.log] == [9]

    @pytest.mark.parametrize(
        ("flips", "seat", "rank"),
        [([], 1, 7), ([], 0, ACE), ([0], 0, 7)],
        ids=["by the loser", "from an earlier pot", "after the next flip"],
    )
    def test_any_other_choice_is_refused(self, flips, seat, rank):
        game = flip(one_battle(steal_war("Q 2 | 7 3", won="A |")), *flips)
        with pytest.raises(IllegalMove):
            game.choose_top(seat, rank)
        assert won_piles(game)[0] == "A 7 Q"
