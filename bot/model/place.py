"""Where a game is played."""

from typing import NamedTuple


class Place(NamedTuple):
    server: int
    """Boards, stats and settings belong to this."""
    channel: int
    """A member has one seat in this."""
