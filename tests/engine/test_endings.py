import pytest

from bot.engine.battle import Verdict
from bot.engine.choices import IllegalMove
from bot.engine.outcome import Ending
from bot.engine.rules import Length
from bot.engine.strategy import play_out
from bot.engine.view import view_of
from tests.engine.drawn import everyone_flips, flip, fought, held, one_battle, position, spelled


def known_places(game):
    return [hand.place for hand in view_of(game).hands]


def test_the_last_one_holding_cards_wins():
    game = fought("7 | Q")
    assert (game.outcome, game.outcome.winner, game.due) == ((Ending.LAST_CARD, (2, 1)), 1, [])


def test_too_few_cards_for_a_war_loses_and_the_unfinished_battle_counts():
    game = fought("9 2 3 | 9 A")
    assert (game.outcome, game.battles) == ((Ending.SHORT_WAR, (1, 2)), 1)


def test_places_follow_the_order_of_going_out_and_one_battle_gives_one_place():
    game = fought("2 | 3 4 | 5 6 | A K")
    assert known_places(game) == [4, None, None, None]
    assert one_battle(game).outcome.places == (4, 2, 2, 1)


class TestDraws:
    def test_if_nobody_is_left_those_who_ran_out_last_draw(self):
        game = fought("9 2 | 9 3")
        assert game.outcome == (Ending.EXHAUSTED, (1, 1))
        assert (game.outcome.winner, game.outcome.champions) == (None, (0, 1))

    def test_nobody_surrenders_into_a_draw(self):
        game = position("9 | 9 | 2 3")
        game.surrender(2)
        assert one_battle(game).outcome == (Ending.EXHAUSTED, (1, 1, 3))

    def test_a_draw_leaves_earlier_places_as_they_were(self):
        game = position("K 9 | 3 9 6 6 6 | 2 | 5", "face_down=rank")
        game.surrender(3)
        assert known_places(one_battle(game)) == [None, None, 3, 3]
        assert one_battle(game).outcome == (Ending.EXHAUSTED, (1, 1, 3, 3))

    def test_a_game_that_goes_round_for_ever_is_drawn_among_those_still_in(self):
        game = position("3 2 A | 4 K | 5", "pickup=winner-first")
        game.surrender(2)
        assert (play_out(game).outcome, game.battles) == ((Ending.ENDLESS, (1, 1, 3)), 20_000)


class TestSurrender:
    def test_between_battles_it_counts_no_battle(self):
        game = position("A A | 2 2")
        game.surrender(0)
        assert (game.outcome, game.battles) == ((Ending.SURRENDER, (2, 1)), 0)

    def test_in_a_war_the_battle_counts_and_its_pot_stays_hidden(self):
        game = everyone_flips(everyone_flips(position("9 2 4 6 5 | 9 3 4 7 J")))
        game.surrender(1)
        assert (game.outcome.winner, game.battles, game.last.verdict) == (0, 1, Verdict.ABANDONED)
        assert spelled(view_of(game).last.lays[-1].cards) == "? 4"

    def test_a_card_in_the_pot_stays_but_cannot_win_and_the_rest_are_set_aside(self):
        game = flip(position("A K | 7 2 | 5 3", "turns=in-turn"), 0)
        game.surrender(0)
        assert (held(one_battle(game)), spelled(game.aside)) == ([0, 4, 1], "K")

    def test_a_card_flipped_together_but_not_yet_shown_is_set_aside(self):
        game = flip(position("A K | 7 2 | 5 3"), 0)
        game.surrender(0)
        assert (held(one_battle(game)), spelled(game.aside)) == ([0, 3, 1], "A K")

    def test_by_the_seat_that_all_wait_for_it_settles_the_battle(self):
        game = flip(position("A K | 7 2 | 5 3"), 1, 2)
        game.surrender(0)
        assert (game.last.winner, game.due) == (1, [1, 2])

    def test_a_fighter_left_alone_still_lays_their_cards(self):
        game = everyone_flips(position("9 2 3 | 9 4 5 | 6 7", "fighters=tied"))
        game.surrender(0)
        assert (flip(game, 1).last.verdict, game.last.pot) == (Verdict.UNOPPOSED, 5)

    @pytest.mark.parametrize(("piles", "seat"), [("2 | 3 4 | 5 6", 0), ("2 | 3", 1)])
    def test_is_refused_once_the_seat_is_out_or_the_game_over(self, piles, seat):
        game = fought(piles)
        with pytest.raises(IllegalMove):
            game.surrender(seat)


class TestAQuickGame:
    def test_goes_to_the_most_cards_after_26_battles(self):
        game = position("2 2 2 | A A 2 | 3 3 3 3", length=Length.QUICK, battles=24)
        assert one_battle(game).outcome is None
        assert one_battle(game).outcome == (Ending.BATTLE_LIMIT, (3, 1, 2))

    def test_goes_on_while_the_top_is_level(self):
        game = position("A 2 | 3 4 5 6", length=Length.QUICK, battles=25)
        assert (held(one_battle(game)), game.outcome) == ([3, 3], None)
        assert (one_battle(game).outcome, game.battles) == ((Ending.BATTLE_LIMIT, (2, 1)), 27)


class TestWhenTimeRunsOut:
    def test_between_battles_the_most_cards_wins_at_once(self):
        game = position("A A | 2 2 2", length=Length.TIMED)
        game.call_time()
        assert (game.outcome, game.battles) == ((Ending.TIME_LIMIT, (2, 1)), 0)

    @pytest.mark.parametrize("turns", ["together", "in-turn"])
    def test_the_battle_under_way_is_finished_with_its_wars(self, turns):
        game = flip(position("9 2 A | 9 3 4 5 5", f"turns={turns}", length=Length.TIMED), 0)
        game.call_time()
        assert one_battle(game).outcome == (Ending.TIME_LIMIT, (1, 2))

    def test_play_goes_on_while_the_top_is_level(self):
        game = position("A A | 2 2", length=Length.TIMED)
        game.call_time()
        assert one_battle(game).outcome == (Ending.TIME_LIMIT, (1, 2))

    def test_it_cannot_run_out_again(self):
        game = position("A A | 2 2", length=Length.TIMED)
        game.call_time()
        with pytest.raises(IllegalMove):
            game.call_time()

    @pytest.mark.parametrize("length", [Length.FULL, Length.QUICK])
    def test_only_a_timed_game_has_a_clock(self, length):
        with pytest.raises(IllegalMove):
            position("A | 2", length=length).call_time()
