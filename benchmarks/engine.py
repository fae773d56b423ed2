"""The engine against published results, and its speed.

python -m benchmarks.engine [war-cases.json]
"""

import json
import random
import statistics
import sys
import time
from functools import partial
from pathlib import Path

from bot.cli.simulation import on_all_cores
from bot.engine.cards import ACE, deck, parse_piles, rank_of
from bot.engine.game import Game
from bot.engine.rules import Rules
from bot.engine.shuffle import numbered_seed, shuffled
from bot.engine.strategy import autoplay, play_out
from bot.engine.variants import PRESETS

GAMES = 10_000


def dealt(rules, number):
    return Game.deal(rules, 2, numbered_seed(f"bench {rules}", number))


def battles(preset, number):
    return play_out(dealt(PRESETS[preset].duel, number)).battles


def cards_laid(face_down, number):
    game, laid = dealt(Rules().changed(face_down=face_down), number), 0
    while not game.outcome:
        last = play_out(game, game.battles + 1).last
        laid += sum(len(lay.cards) for lay in last.lays if lay.seat == 0)
    return laid


def aces_win(face_down, number):
    seed = numbered_seed(f"aces {face_down}", number)
    cards = shuffled(deck(jokers=False), seed, 0)
    piles = [[c for c in cards if (rank_of(c) == ACE) == aces] for aces in (True, False)]
    game = Game.from_piles(Rules().changed(face_down=face_down), piles, seed)
    return 100 * (play_out(game).outcome.winner == 0)


def bot_beats_random(preset, number):
    game, chance, bot = dealt(PRESETS[preset].duel, number), random.Random(number), number % 2
    while not game.outcome:
        seat = game.due[0]
        if seat != bot and game.offered:
            game.decide(seat, steal=chance.random() < 0.5)
            continue
        if seat != bot and seat == game.top_chooser:
            game.choose_top(seat, chance.choice(game.top_ranks))
        autoplay(game, seat)
    return 100 * (game.outcome.winner == bot)


FIGURES = [
    ("Classic, battles", battles, "classic", 442.5),
    ("face_down=3, cards a player lays", cards_laid, "3", 294),
    ("four aces win %, one down", aces_win, "1", 80.9),
    ("four aces win %, two down", aces_win, "2", 71.7),
    ("four aces win %, three down", aces_win, "3", 65.5),
    ("Battle, battles", battles, "battle", 233),
    ("Război, battles", battles, "razboi", 119),
    ("Steal War, battles", battles, "steal", 53),
    ("Steal War, bot beats random %", bot_beats_random, "steal", 73),
]


def check_figures():
    """A mean agrees within three standard errors, plus the reference's own rounding."""
    agreed = True
    for name, measure, argument, expected in FIGURES:
        sample = sorted(on_all_cores(partial(measure, argument), GAMES))
        mean, spread = statistics.fmean(sample), statistics.stdev(sample)
        error = spread / GAMES**0.5
        agrees = abs(mean - expected) <= 3 * error + (0.5 if isinstance(expected, int) else 0)
        agreed &= agrees
        shape = f"sd {spread:.0f}, median {sample[GAMES // 2]}, p95 {sample[GAMES * 95 // 100]}"
        print(
            f"{name}: {mean:.1f} ± {error:.1f}, reference {expected}",
            "" if "%" in name else f"({shape})",
            "" if agrees else "DISAGREES",
        )
    return agreed


def check_cases(path):
    cases = json.loads(Path(path).read_text(encoding="utf-8"))
    right = sum(map(gives_its_result, cases))
    print(f"Published deals: {right} of {len(cases)} give their results")
    return right == len(cases)


def gives_its_result(case):
    rules = Rules().changed(**{name: str(value) for name, value in case["rules"].items()})
    game = play_out(Game.from_piles(rules, parse_piles(case["piles"]), b""))
    winner = None if game.outcome.winner is None else game.outcome.winner + 1
    return (winner, game.battles) == (case["winner"], case.get("battles", game.battles))


def print_speed():
    speeds = []
    for _ in range(7):
        start = time.process_time()
        played = sum(battles("classic", number) for number in range(200))
        speeds.append(played / (time.process_time() - start))
    spread = f"{min(speeds):,.0f} to {max(speeds):,.0f}"
    print(f"Classic battles a second, one core: median {statistics.median(speeds):,.0f} ({spread})")


if __name__ == "__main__":
    print_speed()
    sys.exit(not all([*map(check_cases, sys.argv[1:]), check_figures()]))
