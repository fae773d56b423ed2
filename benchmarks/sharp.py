"""The sharp bot against casual play, on deals that it was not tuned on.

python -m benchmarks.sharp [games for each table]
"""

import sys
import time
from math import sqrt
from statistics import fmean, median, quantiles

from benchmarks.positions import TABLES
from bot.engine.game import Game
from bot.engine.level import Level
from bot.engine.odds import chances
from bot.engine.rules import Length
from bot.engine.shuffle import numbered_seed
from bot.engine.strategy import autoplay, play_out
from bot.engine.variants import PRESETS
from bot.engine.view import view_of

GAMES = 10_000
FEWEST_WINS, SLOWEST = 0.70, 1000  # of full games for two; microseconds


def dealt(table, games):
    """Each game with its levels. The sharp seat goes round the table."""
    rules = PRESETS[table.preset].rules_for(table.seats)
    for number in range(games):
        levels = [Level.CASUAL] * table.seats
        levels[number % table.seats] = Level.SHARP
        seed = numbered_seed(f"sharp {table}", number)
        yield Game.deal(rules, table.seats, seed, table.length), levels


def share_won(table, games):
    return fmean(
        play_out(game, levels=levels).outcome.winner == levels.index(Level.SHARP)
        for game, levels in dealt(table, games)
    )


def microseconds(table):
    """Each choice of a top card, with the making of its view."""
    for game, levels in dealt(table, 100):
        while game.to_flip:
            seat, start = game.to_flip[0], time.process_time()
            chooses = game.top_chooser == seat
            autoplay(game, seat, levels[seat])
            if chooses and levels[seat] is Level.SHARP:
                yield (time.process_time() - start) * 1e6


def odds_error(table, games):
    """The points by which the chance of winning would understate the sharp seat's, on average."""
    errors = []
    for game, levels in dealt(table, games):
        seat, said = levels.index(Level.SHARP), []
        while not game.outcome and seat in game.still_in:
            said.append(chances(view_of(game))[seat])
            play_out(game, game.battles + 5, levels)
        won = play_out(game, levels=levels).outcome.winner == seat
        errors += [won - chance for chance in said]
    return 100 * fmean(errors)


def check(games):
    passes = True
    print(f"{'Table':<16}{'Wins %':>12}{'Median µs':>12}{'p99 µs':>12}{'Odds error':>12}")
    for table in (table for table in TABLES if table.preset == "steal"):
        won, times = share_won(table, games), list(microseconds(table))
        error, slow = sqrt(won * (1 - won) / games), quantiles(times, n=100)[-1]
        passes &= slow < SLOWEST and (won >= FEWEST_WINS or table[1:] != (Length.FULL, 2))
        figures = f"{median(times):>12.0f}{slow:>12.0f}{odds_error(table, games // 10):>12.1f}"
        print(f"{table!s:<16}{100 * won:>6.1f} ± {100 * error:.1f}{figures}", flush=True)
    return passes


if __name__ == "__main__":
    sys.exit(not check(int(sys.argv[1]) if sys.argv[1:] else GAMES))
