"""The chance of winning on games that it was not fitted to, and the cost of a game's story.

python -m benchmarks.odds [games for each table]
"""

import sys
import time
import tracemalloc
from collections import Counter, defaultdict
from statistics import fmean, median

from benchmarks.positions import TABLES, Table, positions
from bot.engine.cards import parse_piles
from bot.engine.chronicle import Chronicle
from bot.engine.feat import feat_of
from bot.engine.game import Game
from bot.engine.highlight import highlight
from bot.engine.odds import chances
from bot.engine.rules import Length, Rules
from bot.engine.shuffle import numbered_seed
from bot.engine.stops import stops
from bot.engine.strategy import look_ahead, play_out
from bot.engine.variants import PRESETS
from bot.engine.view import view_of

GAMES = 5_000
CLASSIC_DUEL = Table("classic", Length.FULL, 2)


def honesty(sample):
    """The worst gap in any tenth, in points, and the Brier score's gain on the share of cards."""
    said, gaps, errors = Counter(), defaultdict(float), [0.0, 0.0]
    for view, winner in sample:
        cards = [len(hand.shown) + hand.unseen for hand in view.hands]
        for seat, chance in enumerate(chances(view)):
            if view.hands[seat].exit is None:
                won, tenth = seat == winner, int(chance * 10)
                said[tenth] += 1
                gaps[tenth] += won - chance
                errors[0] += (won - chance) ** 2
                errors[1] += (won - cards[seat] / sum(cards)) ** 2
    worst = max(abs(gaps[tenth]) / said[tenth] for tenth in said)
    return 100 * worst, 100 * (1 - errors[0] / errors[1])


def check_honesty(games):
    honest = True
    print(f"{'Table':<18}{'Worst tenth':>12}{'Brier gain':>12}")
    for table in TABLES:
        gap, gain = honesty(positions(table, "check", games))
        passes = gap <= (5 if table.seats == 2 else 8) and (gain >= 10 or table != CLASSIC_DUEL)
        honest &= passes
        print(f"{table!s:<18}{gap:>12.1f}{gain:>11.1f}%", "" if passes else "FAILS", flush=True)
    return honest


def dealt(table, number):
    rules = PRESETS[table.preset].rules_for(table.seats)
    return Game.deal(rules, table.seats, numbered_seed(f"story {table}", number), table.length)


def microseconds(table):
    views = [view for view, _ in positions(table, "speed", 30)]
    rounds = []
    for _ in range(5):
        start = time.process_time()
        for view in views:
            chances(view)
        rounds.append((time.process_time() - start) * 1e6 / len(views))
    return median(rounds)


def plain_share(table):
    plain = []
    for number in range(100):
        game = dealt(table, number)
        while not game.outcome:
            plain.append(highlight(view_of(play_out(game, game.battles + 1))) is None)
    return 100 * fmean(plain)


def story_ms(table):
    """To look ahead, keep the chronicle, and find the stops and the feat, for 440 battles."""
    start, battles = time.process_time(), 0
    for number in range(50):
        game = dealt(table, number)
        chronicle = Chronicle(game)
        battles += len(list(chronicle.follow(look_ahead(game))))
        stops(chronicle, 10)
        feat_of(chronicle)
    return (time.process_time() - start) * 1000 * 440 / battles


def print_costs():
    print(f"{'Table':<18}{'Chances µs':>12}{'Story ms':>12}{'Plain':>12}")
    for table in TABLES:
        figures = f"{microseconds(table):>12.0f}{story_ms(table):>12.0f}{plain_share(table):>11.1f}"
        print(f"{table!s:<18}{figures}%", flush=True)


def print_endless():
    """Five cards that go round for ever."""
    piles, rules = parse_piles("3 2 A | 4 K"), Rules().changed(pickup="winner-first")
    game = Game.from_piles(rules, piles, b"")
    start = time.process_time()
    chronicle = Chronicle(game)
    battles = max(chronicle.follow(look_ahead(game)))
    seconds = time.process_time() - start
    tracemalloc.start()
    max(Chronicle(game).follow(look_ahead(game)))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    print(f"A chronicle of {battles:,} battles: {seconds:.2f} s, {peak / 1000:.0f} kB at most")


if __name__ == "__main__":
    print_costs()
    print_endless()
    sys.exit(not check_honesty(int(sys.argv[1]) if sys.argv[1:] else GAMES))
