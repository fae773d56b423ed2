"""Where a game is played."""

from typing import NamedTuple


class Place(NamedTuple):
    server: int
    """Boards, stats and settings belong to this: a server's ID, or else a `conversation`."""
    channel: int
    """A member has one seat in this."""


def conversation(channel: int) -> int:
    """Stands in for a server in a DM, or wherever only a member's own install brings the bot."""
    return -channel


def is_conversation(server: int) -> bool:
    return server < 0
