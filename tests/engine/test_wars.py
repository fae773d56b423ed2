import pytest

from bot.engine.battle import Verdict
from bot.engine.view import view_of
from tests.engine.drawn import everyone_flips, fought, held, laid, one_battle, position

PLENTY = "2 " * 10


def test_nine_and_nine_then_a_jack_over_a_five_takes_six_cards():
    game = fought("9 2 J 4 | 9 A 5 4")
    assert laid(game.last, 1) == {0: "(2) J", 1: "(A) 5"}
    assert (game.last.winner, game.last.pot, held(game)) == (0, 6, [7, 1])


@pytest.mark.parametrize(
    ("piles", "pot", "wars"),
    [("9 2 4 2 5 | 9 3 4 3 J", 10, 2), ("9 2 4 2 K 2 5 | 9 3 4 3 K 3 J", 14, 3)],
)
def test_each_further_tie_is_another_war_in_the_same_battle(piles, pot, wars):
    game = fought(piles)
    assert (game.last.winner, game.last.pot, game.wars, game.battles) == (1, pot, wars, 1)
    assert (game.hands[1].wars_won, game.hands[1].biggest_pot) == (1, pot)


def test_face_down_cards_show_only_once_the_pot_is_won():
    game = everyone_flips(everyone_flips(position("9 2 4 6 5 | 9 3 4 7 J")))
    assert laid(view_of(game).battle, 1) == {0: "(?) 4", 1: "(?) 4"}
    assert laid(view_of(everyone_flips(game)).last, 1) == {0: "(2) 4", 1: "(3) 4"}


def test_the_last_war_is_remembered_through_plain_battles():
    game = one_battle(fought("9 2 J 4 | 9 3 5 8"))
    assert (game.last.number, game.last_war.number) == (2, 1)


@pytest.mark.parametrize(
    ("rules", "tie", "down"),
    [
        ("face_down=0", "9", 0),
        ("face_down=1", "9", 1),
        ("face_down=2", "9", 2),
        ("face_down=3", "9", 3),
        ("face_down=rank", "2", 1),
        ("face_down=rank", "7", 6),
        *(("face_down=rank", tie, 9) for tie in ("10", "J", "Q", "K", "A", "Joker")),
        ("face_down=rank ace=circular", "A", 9),
        ("face_down=rank ace=low", "A", 0),
    ],
)
def test_how_many_cards_go_face_down(rules, tie, down):
    game = fought(f"{tie} {PLENTY} | {tie} {'3 ' * 10}", rules)
    assert [len(lay.down) for lay in game.last.lays] == [0, 0, down, down]


def test_by_rank_each_war_takes_the_size_of_its_own_tie():
    game = fought("2 5 3 5 5 K | 2 6 3 6 6 4", "face_down=rank")
    assert (laid(game.last, 1)[0], laid(game.last, 2)[0]) == ("(5) 3", "(5 5) K")


@pytest.mark.parametrize(("fighters", "winner", "pot"), [("everyone", 2, 9), ("tied", 0, 7)])
def test_a_seat_that_did_not_tie_wins_the_war_only_if_everyone_fights(fighters, winner, pot):
    game = fought("9 2 J | 9 2 5 | 4 2 A", f"fighters={fighters}")
    assert (game.last.winner, game.last.pot) == (winner, pot)


def test_when_only_the_tied_fight_each_war_has_fewer():
    game = position("9 2 K 2 3 | 9 2 5 2 3 | 9 2 K 2 4", "fighters=tied")
    assert everyone_flips(game).fighters == [0, 1, 2]
    assert everyone_flips(game).fighters == [0, 2]


class TestTheStrictRule:
    def test_a_short_fighter_lays_all_and_is_out_and_the_other_still_lays_theirs(self):
        game = fought("9 A | 9 2 3 4")
        assert laid(game.last, 1) == {0: "(A)", 1: "(2) 3"}
        assert (game.last.verdict, held(game), game.still_in) == (Verdict.UNOPPOSED, [0, 6], [1])

    def test_the_won_pile_counts_towards_a_war(self):
        game = one_battle(position("9 2 | 9 3 4", "pickup=won-pile", won="K |"))
        assert game.last.winner == 0

    def test_a_short_fighter_is_out_while_the_others_fight_on(self):
        game = everyone_flips(everyone_flips(position("9 A | 9 2 3 4 5 | 9 2 3 4 6")))
        assert (game.still_in, game.fighters, game.battles) == ([1, 2], [1, 2], 0)

    def test_if_nobody_can_finish_the_one_who_laid_most_takes_the_pot(self):
        game = fought("9 A | 9 2 3", "face_down=3")
        assert (game.last.verdict, held(game)) == (Verdict.LAID_MOST, [0, 5])

    def test_if_those_who_laid_most_are_level_the_pot_is_set_aside_unseen(self):
        game = fought("9 A | 9 K | 3 4 | 5 6", "fighters=tied")
        assert (game.last.verdict, len(game.aside), game.due) == (Verdict.NO_WINNER, 6, [2, 3])
        view = view_of(game)
        assert laid(view.last, 1) == laid(view.last_war, 1) == {0: "(?)", 1: "(?)"}


class TestTheLastCardRule:
    def test_a_short_fighter_turns_their_last_card_up(self):
        game = fought("9 2 K | 9 3 4 5 6", "short_war=last-card face_down=3")
        assert (laid(game.last, 1), game.last.winner) == ({0: "(2) K", 1: "(3 4 5) 6"}, 0)

    @pytest.mark.parametrize(("against", "winner"), [("8", 0), ("10", 1), ("9 2 8", 0)])
    def test_with_none_left_the_card_face_up_stands(self, against, winner):
        assert fought(f"9 | 9 2 {against}", "short_war=last-card").last.winner == winner

    def test_the_card_that_stands_is_the_latest(self):
        assert fought("9 4 | 9 2 4 2 5", "short_war=last-card").last.winner == 1


class TestTheShortestRule:
    def test_all_lay_as_many_as_the_shortest_holds(self):
        game = fought("9 2 K | 9 3 4 A A A", "short_war=shortest face_down=3")
        assert (laid(game.last, 1), game.last.winner) == ({0: "(2) K", 1: "(3) 4"}, 0)

    def test_a_fighter_with_no_cards_is_out_and_shortens_nothing(self):
        game = fought("9 | 9 2 3 4 | 9 2 5 4", "short_war=shortest")
        assert (laid(game.last, 1), game.still_in) == ({1: "(2) 3", 2: "(2) 5"}, [1, 2])

    def test_a_seat_that_is_not_fighting_shortens_nothing(self):
        game = fought("3 4 | 9 2 3 | 9 2 5", "short_war=shortest fighters=tied")
        assert laid(game.last, 1) == {1: "(2) 3", 2: "(2) 5"}


@pytest.mark.parametrize("short_war", ["lose", "last-card", "shortest"])
def test_when_no_fighter_has_a_card_the_pot_is_set_aside_and_the_others_go_on(short_war):
    game = fought("9 | 9 | 3 4 | 5 6", f"fighters=tied short_war={short_war}")
    assert (game.last.winner, len(game.aside), game.due) == (None, 4, [2, 3])
