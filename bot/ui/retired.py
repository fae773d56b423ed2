"""Released names that still work, but that nothing here uses."""

from collections.abc import Sequence

from bot.engine.battle import Theft
from bot.ui.text import counted, listed


def loot(theft: Theft, names: Sequence[str]) -> str:
    return f"{counted(theft.taken, 'card')} from {listed(names[seat] for seat in theft.victims)}"


def war_demand(cards: int) -> str:
    return f"{counted(cards - 1, 'card')} face down, then 1 face up" if cards > 1 else "1 more card"
