"""How the sharp bot plays Steal War."""

from copy import deepcopy
from hashlib import sha256
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.engine.cards import KING, QUEEN, make_card, rank_of
from bot.engine.game import Game
from bot.engine.level import Level
from bot.engine.replay import replay
from bot.engine.rules import Length
from bot.engine.shuffle import numbered_seed
from bot.engine.strategy import autoplay, play_out
from bot.engine.variants import PRESETS
from tests.engine.drawn import SEED, STEAL_WAR, one_battle, position
from tests.engine.test_odds import turned, with_other_unseen_cards
from tests.engine.test_properties import ALL_RULES, Setup, for_any_game, move_at_random

CASUAL, SHARP, EASY = Level
DUEL = PRESETS["steal"].duel


def top_chosen(piles, won=""):
    """A king has just beaten a queen, and every card has been seen."""
    game = position(piles, STEAL_WAR, won=won)
    for seat, hand in enumerate(game.hands):
        hand.pile = [make_card(rank_of(card), n % 4) for n, card in enumerate(hand.pile, seat)]
        game.watcher.follow(hand.pile + hand.won, seat)
    autoplay(one_battle(game), 0, SHARP)
    return rank_of(game.hands[0].won[-1])


def test_it_leaves_on_top_the_rank_that_no_rival_can_turn():
    assert top_chosen("K 2 3 | Q K 4") == QUEEN
    assert top_chosen("K 2 3 | Q Q 4") == KING
    assert top_chosen("K 2 3 | Q 4 5 | 6 K 7") == QUEEN


def test_a_card_in_a_rival_s_won_pile_is_no_threat_until_that_is_shuffled():
    assert top_chosen("K 2 3 | Q Q 4 5 6", won="| K 7") == KING
    assert top_chosen("K 2 3 | Q", won="| K 7") == QUEEN


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(
    st.sampled_from([rules for rules in ALL_RULES if rules.stealing]),
    st.integers(2, 4),
    st.binary(min_size=4, max_size=4),
)
def test_other_unseen_cards_give_the_same_choice(rules, seats, seed):
    game, seen, whim = Setup(rules, seats, Length.QUICK, seed, None).deal(), set(), Random(seed)
    while not game.outcome:
        seen |= turned(game)
        twin, seat = with_other_unseen_cards(game, seen, whim), game.due[0]
        for each in (game, twin):
            autoplay(each, seat, SHARP)
        assert game.log == twin.log


@for_any_game
def test_it_plays_on_from_any_position_and_its_games_replay(setup):
    game, whim = setup.deal(), Random(setup.seed)
    while not game.outcome:
        if game.battles < 40 and whim.random() < 0.7:
            autoplay(game, game.due[0], SHARP)
        else:
            move_at_random(game, whim)
    assert list(replay(setup.deal(), game.log))[-1] == game


def test_without_stealing_it_changes_nothing():
    game = Game.deal(PRESETS["battle"].duel, 2, SEED)
    assert play_out(deepcopy(game), levels=[SHARP, SHARP]) == play_out(game)


def test_it_beats_casual_play():
    games = (Game.deal(DUEL, 2, numbered_seed("test", number)) for number in range(300))
    assert sum(play_out(game, levels=[SHARP, CASUAL]).outcome.winner == 0 for game in games) > 195


def test_casual_play_beats_the_easy_bot():
    games = (Game.deal(DUEL, 2, numbered_seed("test", number)) for number in range(100))
    assert sum(play_out(game, levels=[CASUAL, EASY]).outcome.winner == 0 for game in games) > 60


def test_its_choices_are_the_same_on_every_machine():
    """A change to them changes the daily deal, and its par, in the middle of a day."""
    games = (Game.deal(DUEL, 2, bytes([number])) for number in range(10))
    logs = [play_out(game, levels=[SHARP, SHARP]).log for game in games]
    spelled = " ".join(str(part) for log in logs for choice in log for part in choice)
    assert sha256(spelled.encode()).hexdigest()[:12] == "dc3548bd7c5d"
