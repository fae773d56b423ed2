"""One share of the CPU for all automatic play, however many games want it.

Whoever plays on by itself calls `breathe` after each slice of work. Slices then take turns, one
for each round of the event loop, so a press never waits behind more than one.
"""

import asyncio
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

BATTLES_A_BREATH = 50
"""A slice of work: about a millisecond."""


@dataclass(slots=True)
class _Budget:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    breaths: int = 0


_budgets: WeakKeyDictionary[asyncio.AbstractEventLoop, _Budget] = WeakKeyDictionary()


async def breathe() -> int:
    """Wait for the next slice. Return how many have been handed out meanwhile, this included."""
    budget = _budgets.setdefault(asyncio.get_running_loop(), _Budget())
    before = budget.breaths
    async with budget.turn:
        await asyncio.sleep(0)
        budget.breaths += 1
    return budget.breaths - before
