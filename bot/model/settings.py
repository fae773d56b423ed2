"""What a server's managers have chosen."""

from enum import StrEnum
from typing import NamedTuple

from bot.engine.rules import Length
from bot.engine.variants import CLASSIC


class Feed(StrEnum):
    COMPACT = "compact"
    EVERY = "every"


class Settings(NamedTuple):
    rules: str = CLASSIC.name
    length: Length = Length.FULL
    feed: Feed = Feed.COMPACT
    pictures: bool = True
    idle: int = 5
    """Minutes."""
    season: int = 1
