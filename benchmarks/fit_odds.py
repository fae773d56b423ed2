"""Fit the chance of winning, and write bot/engine/weights.py: `python -m benchmarks.fit_odds`."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.positions import TABLES, positions
from bot.engine.assets import assets
from bot.engine.rules import Length

GAMES = {Length.FULL: 5_000, Length.QUICK: 20_000}
RIDGE = 1.0  # holds at zero the terms that a preset never uses, and steadies the rare ones
TARGET = Path(__file__).parents[1] / "bot" / "engine" / "weights.py"
HEADER = '''"""Written by `python -m benchmarks.fit_odds`."""

# By preset, length and seats, then by the seats still in: a weight for each of a seat's assets.
WEIGHTS: dict[str, dict[int, tuple[float, ...]]] = {
'''


def fit(terms, winners):
    """Newton's method on a multinomial logit. `terms` is by position, seat and asset."""
    size = terms.shape[2]
    weights, won = np.zeros(size), terms[np.arange(len(terms)), winners].sum(axis=0)
    for _ in range(50):
        odds = np.exp(terms @ weights)
        chances = odds / odds.sum(axis=1, keepdims=True)
        expected = np.einsum("ps,psa->pa", chances, terms)
        spread = ((terms - expected[:, None]) * np.sqrt(chances)[..., None]).reshape(-1, size)
        slope = won - expected.sum(axis=0) - RIDGE * weights
        step = np.linalg.solve(spread.T @ spread + RIDGE * np.eye(size), slope)
        weights += step
        if abs(step).max() < 1e-6:
            return weights
    raise ArithmeticError("The fit did not converge.")


def weights_for(sample):
    terms, winners = defaultdict(list), defaultdict(list)
    for view, winner in sample:
        by_seat = assets(view)
        terms[len(by_seat)].append(list(by_seat.values()))
        winners[len(by_seat)].append(list(by_seat).index(winner))
    return {still_in: fit(np.array(terms[still_in]), winners[still_in]) for still_in in terms}


def written(table, weights):
    rows = (
        f"        {still_in}: {tuple(round(float(each), 3) + 0 for each in weights[still_in])},\n"
        for still_in in sorted(weights)
    )
    return f'    "{table}": {{\n{"".join(rows)}    }},\n'


def main():
    entries = []
    for table in TABLES:
        entries.append(written(table, weights_for(positions(table, "fit", GAMES[table.length]))))
        print(entries[-1], end="", flush=True)
    TARGET.write_text(f"{HEADER}{''.join(entries)}}}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
