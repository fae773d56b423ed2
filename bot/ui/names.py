"""Members' names, where several appear together."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import count

from bot.model.member import Member
from bot.model.spelling import visible
from bot.ui.text import escaped
from bot.ui.wording import say

_FORMER = re.compile(r"Former member ([0-9a-f]{6})")


def name_shown(stored: str) -> str:
    """The store puts English in place of a name that was deleted."""
    former = _FORMER.fullmatch(stored)
    return say("Former member {mark}", mark=former[1]) if former else stored


def names_of(members: Iterable[Member]) -> list[str]:
    """In bold, escaped, and told apart."""
    members = list(members)
    names = names_by_id(members)
    return [f"**{names[member.id]}**" for member in members]


def names_by_id(members: Iterable[Member], write: Callable[[str], str] = escaped) -> dict[int, str]:
    return told_apart({member.id: member.name for member in members}, write)


def told_apart(names: Mapping[int, str], write: Callable[[str], str] = escaped) -> dict[int, str]:
    """Number the names that look alike. Going by ID gives a pair the same numbers everywhere."""
    names = {key: name_shown(name) for key, name in names.items()}
    looks = {key: visible(name) for key, name in names.items()}
    told = {key: write(names[key]) for key in sorted(names)}
    if len(set(looks.values())) == len(looks):
        return told
    uses = Counter(looks.values())
    for key, look in sorted(looks.items()):
        if uses[look] > 1:
            number = next(n for n in count(1) if f"{look} ({n})" not in uses)
            uses[f"{look} ({number})"] = 1
            told[key] += f" ({number})"
    return told
