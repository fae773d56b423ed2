"""How well the bot plays Steal War. No other game leaves it a choice."""

from enum import StrEnum

from bot.engine.rules import Rules


class Level(StrEnum):
    CASUAL = "casual"
    SHARP = "sharp"

    def matters(self, rules: Rules) -> bool:
        """Whether it plays these rules any differently from Auto."""
        return rules.stealing and self is not Level.CASUAL
