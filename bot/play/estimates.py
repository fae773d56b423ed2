"""How long a game under some rules runs, found by playing it."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from statistics import median_low

from bot.engine.game import Game
from bot.engine.rules import Rules
from bot.engine.shuffle import numbered_seed
from bot.engine.strategy import play_out

LONGEST = 2000
"""Battles. A longer game counts as this long, which leaves a shorter median as it is."""
_BUDGET = 30_000  # battles: about half a second
_PATIENCE = 1.5  # seconds

# One thread, so that lobbies which ask together wait for one simulation.
_simulator = ThreadPoolExecutor(1, "estimates")


async def estimate(rules: Rules, seats: int) -> int | None:
    """The median battles of a full game, or None if that would make the reply late."""
    job = asyncio.get_running_loop().run_in_executor(_simulator, typical_battles, rules, seats)
    await asyncio.wait([job], timeout=_PATIENCE)
    return job.result() if job.done() else None


@lru_cache(maxsize=1024)
def typical_battles(rules: Rules, seats: int) -> int:
    lengths: list[int] = []
    while sum(lengths) < _BUDGET and len(lengths) < 100:
        game = Game.deal(rules, seats, numbered_seed("estimate", len(lengths)))
        lengths.append(play_out(game, LONGEST).battles)
    return median_low(lengths)
