"""What a member can earn, once in each server."""

from enum import StrEnum


class Trophy(StrEnum):
    """Each value's spelling is stored, so it never changes."""

    PHOTO_FINISH = "photo-finish"
    COMEBACK = "comeback"
    TRIPLE_WAR = "triple-war"
    HEIST = "heist"
    BLITZ = "blitz"
    MARATHON = "marathon"
    FULL_TABLE = "full-table"
    SHARP = "sharp"
    WEEK = "week"
    MONTH = "month"
    TOURNAMENT = "tournament"
    SEASON = "season"
