"""Released names that still work, but that nothing here uses."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import discord
from cachetools import FIFOCache

from bot.delivery.errors import Undelivered
from bot.delivery.outbox import Outbox
from bot.delivery.reach import reach_of
from bot.delivery.showings import Showing
from bot.delivery.wire import Wire
from bot.model.change import Subject, SubjectKind
from bot.model.handle import Handle, newest
from bot.ui.page import Page

log = logging.getLogger(__name__)

_LOBBIES_KEPT = 256


class RetiredCourier:
    """Where these take a `Showing`, the newest state of its subject is what is shown."""

    _wire: Wire
    outbox: Outbox
    show_here: Callable[..., Awaitable[None]]
    show_anew: Callable[..., Awaitable[None]]
    whisper: Callable[..., Awaitable[None]]

    async def in_place(self, interaction: discord.Interaction, showing: Showing) -> None:
        await self.show_here(interaction, _subject(showing))

    async def post(self, interaction: discord.Interaction, showing: Showing) -> None:
        await self.show_anew(interaction, _subject(showing))

    async def aside(self, interaction: discord.Interaction, page: Page, showing: Showing) -> None:
        await self.whisper(interaction, page, _subject(showing))

    async def update(self, showing: Showing) -> None:
        with self.outbox.responding(_subject(showing)) as debt:
            debt.doubt()
        if self.outbox.under_way:
            await asyncio.wait(self.outbox.under_way)

    async def follow_up(self, interaction: discord.Interaction, page: Page) -> None:
        await self._post_once(interaction.channel_id or 0, [reach_of(interaction)], page)

    async def announce(self, showing: Showing, page: Page) -> None:
        await self._post_once(showing.channel, [showing.copy] if showing.copy else [], page)

    async def _post_once(self, channel: int, copies: Sequence[Handle], page: Page) -> None:
        try:
            await self._wire.post(channel, copies, page)
        except Undelivered as error:
            log.warning("Could not post in channel %s: %s", channel, error)


def _subject(showing: Showing) -> Subject:
    return Subject(SubjectKind(showing.kind), showing.id)


@dataclass(slots=True)
class Screen:
    showing: Showing
    copy: Handle | None
    spare: Handle | None = None
    """A newer token than the copy's, which can post but not edit."""
    callers: int = 0
    stale: bool = False


class Screens:
    def __init__(self) -> None:
        self._open: dict[tuple[SubjectKind, int], Screen] = {}
        self._lately: FIFOCache[tuple[SubjectKind, int], Screen] = FIFOCache(_LOBBIES_KEPT)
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
                if showing.kind == SubjectKind.LOBBY:
                    self._lately[key] = Screen(screen.showing, screen.copy)
