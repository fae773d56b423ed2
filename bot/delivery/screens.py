"""What is being sent for each lobby and table right now.

No lock spans a call to Discord, so replies can overtake each other. A screen notices that they
overlapped, and the last call to finish then sends the newest state once more.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

from cachetools import FIFOCache

from bot.store.copies import Copy, newest
from bot.store.timers import Timed
from bot.ui.page import Page

_LOBBIES_KEPT = 256


class Showing(NamedTuple):
    """One state of a lobby or a table."""

    kind: Timed
    id: int
    server: int
    channel: int
    version: int
    copy: Copy | None
    page: Page
    final: bool
    worth_posting: bool
    """Whether to post it anew, if its message is gone."""


@dataclass(slots=True)
class Screen:
    showing: Showing
    copy: Copy | None
    spare: Copy | None = None
    """A newer token than the copy's, which can post but not edit."""
    callers: int = 0
    stale: bool = False


class Screens:
    def __init__(self) -> None:
        self._open: dict[tuple[Timed, int], Screen] = {}
        self._lately: FIFOCache[tuple[Timed, int], Screen] = FIFOCache(_LOBBIES_KEPT)
        """A lobby takes time to draw, so a state can arrive after a later one has been shown."""

    @contextmanager
    def open(self, showing: Showing) -> Iterator[Screen]:
        key = showing.kind, showing.id
        screen = self._open.get(key) or self._lately.pop(key, None) or Screen(showing, None)
        self._open[key] = screen
        if showing.version > screen.showing.version:
            screen.showing = showing
            screen.stale |= screen.callers > 0
        screen.stale |= showing.version < screen.showing.version
        screen.copy = newest(showing.copy, screen.copy)
        screen.callers += 1
        try:
            yield screen
        finally:
            screen.callers -= 1
            if not screen.callers:
                del self._open[key]
                if showing.kind is Timed.LOBBY:
                    self._lately[key] = Screen(screen.showing, screen.copy)
