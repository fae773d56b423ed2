"""How long a game under some rules runs, found by playing it."""

import asyncio
from statistics import median_low

from cachetools import LRUCache

from bot.engine.game import Game
from bot.engine.rules import Rules
from bot.engine.shuffle import numbered_seed
from bot.engine.strategy import play_out
from bot.play.budget import BATTLES_A_BREATH, breathe

LONGEST = 2000
"""Battles. A longer game counts as this long, which leaves a shorter median as it is."""
_MOST_GAMES, _MOST_BATTLES = 100, 25_000
_PATIENCE = 1  # seconds

_simulations: LRUCache[tuple[Rules, int], asyncio.Task[int]] = LRUCache(1024)


async def estimate(rules: Rules, seats: int) -> int | None:
    """The median battles of a full game, or None if that would make the reply late."""
    job = _simulations.get((rules, seats))
    if job is None or job.cancelled():
        job = _simulations[rules, seats] = asyncio.create_task(_simulate(rules, seats))
    if not job.done():
        await asyncio.wait([job], timeout=_PATIENCE)
    return job.result() if job.done() else None


async def _simulate(rules: Rules, seats: int) -> int:
    """In slices, not in a thread: fighting one for the GIL would slow every press."""
    lengths: list[int] = []
    while sum(lengths) < _MOST_BATTLES and len(lengths) < _MOST_GAMES:
        game = Game.deal(rules, seats, numbered_seed("estimate", len(lengths)))
        while game.outcome is None and game.battles < LONGEST:
            play_out(game, game.battles + BATTLES_A_BREATH)
            await breathe()
        lengths.append(game.battles)
    return median_low(lengths)
