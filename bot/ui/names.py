"""Members' names, where several appear together."""

from collections.abc import Iterable

from bot.model.member import Member
from bot.ui.text import bold


def names_of(members: Iterable[Member]) -> list[str]:
    """In bold, and escaped."""
    return [bold(member.name) for member in members]
