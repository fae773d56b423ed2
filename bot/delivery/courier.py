"""Answers interactions, and sees that each lobby and table ends up showing its newest state.

Call a method straight after the commit, with no `await` between, so that states arrive in order.
None of them raises for a failed call: the move is saved, and the next press shows it.
"""

import logging
from collections.abc import Awaitable
from contextlib import suppress

import discord

from bot.delivery.errors import CHANNEL_GONE, Undelivered
from bot.delivery.reach import is_fading, reach_of
from bot.delivery.screens import Screen, Screens, Showing
from bot.delivery.wire import Wire
from bot.play.club import Club
from bot.store.copies import Copy, newest
from bot.store.database import NotSaved
from bot.store.timers import Timed
from bot.ui.asides import CANNOT_SHOW
from bot.ui.page import Page

log = logging.getLogger(__name__)


class Courier:
    def __init__(self, client: discord.Client, club: Club) -> None:
        self._club, self._wire, self._screens = club, Wire(client), Screens()

    async def reply(
        self, interaction: discord.Interaction, page: Page, *, private: bool = True
    ) -> None:
        await _logged(self._wire.respond(interaction, page, private=private))

    async def replace(self, interaction: discord.Interaction, page: Page) -> None:
        """Turn the pressed message into this page."""
        await _logged(self._wire.rewrite(interaction, page))

    async def follow_up(self, interaction: discord.Interaction, page: Page) -> None:
        """Post in public after the first response."""
        await _logged(self._wire.post(interaction.channel_id or 0, [reach_of(interaction)], page))

    async def announce(self, showing: Showing, page: Page) -> None:
        """Post beside a table, with no interaction to answer."""
        copies = [showing.copy] if showing.copy else []
        await self._tried(showing, self._wire.post(showing.channel, copies, page))

    async def in_place(self, interaction: discord.Interaction, showing: Showing) -> None:
        await self._answer(interaction, showing, self._rewrite(interaction, showing.page))

    async def post(self, interaction: discord.Interaction, showing: Showing) -> None:
        await self._answer(interaction, showing, self._publish(interaction, showing.page))

    async def aside(self, interaction: discord.Interaction, page: Page, showing: Showing) -> None:
        """Answer in private, and bring the newest copy up to date."""
        pressed = interaction.message
        with self._screens.open(showing) as screen:
            if pressed and pressed.flags.ephemeral:
                await self.replace(interaction, page)
            else:
                await self.reply(interaction, page)
            screen.spare, screen.stale = reach_of(interaction), True
            await self._settle(screen)

    async def update(self, showing: Showing) -> None:
        with self._screens.open(showing) as screen:
            screen.stale = True
            await self._settle(screen)

    async def _rewrite(self, interaction: discord.Interaction, page: Page) -> Copy:
        try:
            return await self._wire.rewrite(interaction, page)
        except Undelivered as error:
            if not (error.needs_new_message or error.forbidden):
                raise
        return await self._publish(interaction, page)

    async def _publish(self, interaction: discord.Interaction, page: Page) -> Copy:
        try:
            return await self._wire.publish(interaction, page)
        except Undelivered as error:
            if error.needs_new_message or error.forbidden:
                await self.reply(interaction, CANNOT_SHOW)
            raise

    async def _answer(
        self, interaction: discord.Interaction, showing: Showing, call: Awaitable[Copy]
    ) -> None:
        with self._screens.open(showing) as screen:
            shown = await self._show(screen, call)
            if not shown:
                screen.spare, screen.stale = reach_of(interaction), True
            await self._settle(screen, shown=shown)

    async def _settle(self, screen: Screen, *, shown: bool = False) -> None:
        """Only the last caller repairs, since an earlier one could be overtaken in its turn."""
        while screen.callers == 1 and screen.stale:
            screen.stale = False
            shown = await self._show(screen, self._refresh(screen))
        showing = screen.showing
        if shown and screen.callers == 1 and showing.final and showing.kind is Timed.TABLE:
            with suppress(NotSaved):  # its timer will show it again, and clear it then
                await self._club.keeper.clear(showing.id)

    async def _refresh(self, screen: Screen) -> Copy | None:
        showing, copy, spare = screen.showing, screen.copy, screen.spare
        if copy and not (spare and showing.worth_posting and is_fading(copy)):
            try:
                return await self._wire.edit(showing.channel, copy, showing.page)
            except Undelivered as error:
                if error.code == CHANNEL_GONE or not (error.needs_new_message or spare):
                    raise
        if not showing.worth_posting:
            return None
        copies = [each for each in (spare, copy) if each]
        return await self._wire.post(showing.channel, copies, showing.page)

    async def _show(self, screen: Screen, call: Awaitable[Copy | None]) -> bool:
        """Make the call, and note where it left the newest copy."""
        known = screen.copy
        sent, copy = await self._tried(screen.showing, call)
        screen.copy = newest(screen.copy, copy)
        if copy and copy is screen.copy and copy != known and not screen.showing.final:
            keeper = (
                self._club.keeper if screen.showing.kind is Timed.TABLE else self._club.matchmaker
            )
            with suppress(NotSaved):  # a press on the message tells the same
                await keeper.note_copy(screen.showing.id, copy)
        return sent

    async def _tried(
        self, showing: Showing, call: Awaitable[Copy | None]
    ) -> tuple[bool, Copy | None]:
        try:
            return True, await call
        except Undelivered as error:
            log.warning("Could not show a game in channel %s: %s", showing.channel, error)
            if error.code == CHANNEL_GONE:
                with suppress(NotSaved):
                    await self._club.keeper.clear_channel(showing.server, showing.channel)
            return False, None


async def _logged(call: Awaitable[object]) -> None:
    try:
        await call
    except Undelivered as error:
        log.warning("Could not reply: %s", error)
