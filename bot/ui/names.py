"""Members' names, made safe to show and numbered where two look alike."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import count

from bot.model.member import Member
from bot.model.spelling import visible
from bot.ui.text import escaped
from bot.ui.wording import say

_FORMER = re.compile(r"Former member ([0-9a-f]{6})")


def translated_name(stored: str) -> str:
    """Translate the English that is stored in place of a deleted name. Leave any other name."""
    former = _FORMER.fullmatch(stored)
    return say("Former member {mark}", mark=former[1]) if former else stored


def names_of(members: Iterable[Member]) -> list[str]:
    """Return the members' names in order: escaped, told apart and in bold."""
    members = list(members)
    names = names_by_id(members)
    return [f"**{names[member.id]}**" for member in members]


def names_by_id(members: Iterable[Member], write: Callable[[str], str] = escaped) -> dict[int, str]:
    """Return each member's name as `told_apart` writes it, by member ID."""
    return told_apart({member.id: member.name for member in members}, write)


def told_apart(names: Mapping[int, str], write: Callable[[str], str] = escaped) -> dict[int, str]:
    """Make each name safe with `write`, and add "(1)", "(2)" to names that look alike.

    The numbers follow the order of the IDs, so two members get the same numbers on every page.
    """
    seen, written = {}, {}
    for key in sorted(names):
        name = translated_name(names[key])
        seen[key], written[key] = visible(name), write(name)
    if len(set(seen.values())) == len(seen):
        return written
    uses = Counter(seen.values())
    for key, name in seen.items():
        if uses[name] > 1:
            number = next(n for n in count(1) if f"{name} ({n})" not in uses)
            uses[f"{name} ({number})"] = 1
            written[key] += f" ({number})"
    return written
