"""Released names that still work, but that nothing here uses."""

from collections.abc import Sequence

from bot.engine.battle import Battle, Theft, Verdict
from bot.engine.rules import Rules
from bot.ui.cards import deciding_ranks
from bot.ui.text import counted, listed


def loot(theft: Theft, names: Sequence[str]) -> str:
    return f"{counted(theft.taken, 'card')} from {listed(names[seat] for seat in theft.victims)}"


def war_demand(cards: int) -> str:
    return f"{counted(cards - 1, 'card')} face down, then 1 face up" if cards > 1 else "1 more card"


def reason(battle: Battle, rules: Rules) -> str:
    if battle.verdict is Verdict.UNOPPOSED:
        return "nobody else had the cards to go on"
    if battle.verdict is Verdict.LAID_MOST:
        return "nobody could finish the war, and they laid the most cards"
    return "{best} beats {beaten}".format_map(deciding_ranks(battle, rules))
