"""How well the bot plays Steal War. No other game leaves it a choice."""

from enum import StrEnum


class Level(StrEnum):
    CASUAL = "casual"
    SHARP = "sharp"
