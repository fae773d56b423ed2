"""Small cards set out in rows, as large as their room allows."""

from math import ceil
from typing import NamedTuple

from bot.ui.pictures.cards import height_of

_NARROWEST = 8
_GAP = 2
_INDEX = 0.58  # of a miniature's width: what must stay uncovered for its rank to read


class Room(NamedTuple):
    middle: int
    top: int
    width: int
    height: int


def spread(
    count: int, widest: int, room: Room, *, overlap: bool
) -> tuple[int, list[tuple[int, int]]]:
    """The cards' width, and the centre of each. Overlapping cards cover all but their ranks."""
    for width in range(widest, _NARROWEST - 1, -2):
        height = height_of(width)
        least, drop = (width * _INDEX, height // 2) if overlap else (width + _GAP, height)
        rows = ceil(count / (1 + (room.width - width) // least))
        depth = height + (rows - 1) * (drop + _GAP)
        if depth <= room.height + overlap * height // 2:  # the face-up card may cover the suits
            break
    across = ceil(count / rows)
    step = min(width + _GAP, (room.width - width) // max(across - 1, 1))
    top = room.top + max(room.height - depth - 4, 0) + height // 2
    places = []
    for number in range(count):
        row, place = divmod(number, across)
        left = room.middle - step * (min(across, count - row * across) - 1) // 2
        places.append((left + place * step, top + row * (drop + _GAP)))
    return width, places
