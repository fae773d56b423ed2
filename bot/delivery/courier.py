"""Answers interactions. None of its methods raises for a failed call.

An answer that shows a subject spares the outbox a call. If it fails, or is overtaken,
the outbox makes up for it.
"""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

import discord

from bot.delivery import menus
from bot.delivery.debt import Debt
from bot.delivery.errors import ANSWERED, Undelivered
from bot.delivery.outbox import Outbox
from bot.delivery.reach import is_private_line, reach_of
from bot.delivery.retired import RetiredCourier
from bot.delivery.roles import Roles
from bot.delivery.wire import FORCED_PRIVATE, Wire
from bot.model.change import NotSaved, Subject, SubjectKind
from bot.model.handle import Handle
from bot.model.timer import Timed
from bot.play.club import Club
from bot.play.refusals import Refusal, Why
from bot.ui.asides import CANNOT_SHOW
from bot.ui.page import Page
from bot.ui.refusals import refusal_page
from bot.ui.threads import pointer_page

log = logging.getLogger(__name__)

_SECOND_COPY = (
    ". Something else answered first. If this goes on, a second copy of the bot is running on this"
    " token: stop it, or press Reset Token in the developer portal and give the new one to this"
    " copy alone."
)


class Courier(RetiredCourier):
    def __init__(self, client: discord.Client, club: Club) -> None:
        self.client, self._wire = client, Wire(client)
        self.outbox = Outbox(club, self._wire)
        self._threads, self._keeper = club.threads, club.keeper
        self.pacer, self.updates = self._wire.pacer, self._wire.updates
        self.roles = Roles(client, self.pacer, club.awards)
        club.agenda.actions[Timed.AWARD] = self.roles.pass_on

    async def reply(
        self, interaction: discord.Interaction, page: Page, *, private: bool = True
    ) -> None:
        await _logged(self._respond(interaction, page, private=private))

    async def replace(self, interaction: discord.Interaction, page: Page) -> None:
        """Turn the pressed message into this page."""
        await _logged(self._wire.rewrite(interaction, page))

    async def confide(self, interaction: discord.Interaction, page: Page) -> None:
        """In place of the pressed message if that is private, else as a private reply."""
        is_private = interaction.message and interaction.message.flags.ephemeral
        await (self.replace if is_private else self.reply)(interaction, page)

    def disown(self, interaction: discord.Interaction) -> None:
        """Its response will say "not saved". If it was saved after all, no edit may land there."""
        self._wire.close_token(interaction.token)

    async def show_here(self, interaction: discord.Interaction, subject: Subject) -> None:
        """Answer by bringing the pressed message up to date."""
        await self._show(interaction, subject, self._rewrite)

    async def show_anew(self, interaction: discord.Interaction, subject: Subject) -> None:
        """Answer with a new copy."""
        await self._show(interaction, subject, self._publish)
        if subject.kind is SubjectKind.LOBBY and interaction.extras.get(FORCED_PRIVATE):
            await _logged(menus.follow_up(interaction, refusal_page(Refusal(Why.UNSEEN))))

    async def whisper(self, interaction: discord.Interaction, page: Page, about: Subject) -> None:
        """Answer in private, and have the newest copy checked, in case it has been deleted."""
        with self.outbox.responding(about) as debt:
            if is_private_line(interaction.message):
                await self.replace(interaction, page)
            else:
                await self.reply(interaction, page)
            debt.spare, debt.spare_in = reach_of(interaction), interaction.channel_id
            debt.doubt()

    async def _respond(
        self, interaction: discord.Interaction, page: Page, *, private: bool
    ) -> None:
        if private and menus.is_from_menu(interaction) and await menus.reset(interaction):
            await menus.follow_up(interaction, page)
        else:
            await self._wire.respond(interaction, page, private=private)

    async def _show(
        self,
        interaction: discord.Interaction,
        subject: Subject,
        send: Callable[[discord.Interaction, Page, Debt], Awaitable[Handle]],
    ) -> None:
        with self.outbox.responding(subject) as debt:
            if (showing := await self.outbox.draw(debt)) is None:
                raise Refusal(
                    Why.GAME_OVER if subject.kind is SubjectKind.TABLE else Why.LOBBY_OVER
                )
            if showing.thread and showing.thread != interaction.channel_id:
                await self._show_from_afar(interaction, subject)
                return
            if not await _logged(debt.call(showing.version, send(interaction, showing.page, debt))):
                debt.spare, debt.spare_in = reach_of(interaction), interaction.channel_id
            if showing.remove:
                debt.doubt()

    async def _show_from_afar(self, interaction: discord.Interaction, table: Subject) -> None:
        """In the channel of a table with a thread. The request that dealt it gets its line."""
        view = await self._threads.look(table.id)
        if not (view and view.line.copy and view.line.copy.token == interaction.token):
            await self.whisper(interaction, pointer_page(await self._keeper.look(table.id)), table)
        elif self.outbox.threader.may_start_in(view.line.place.channel):
            await self._show(interaction, view.line.subject, self._publish)
        else:
            await self._threads.settle(table.id, 0)
            await self._show(interaction, table, self._publish)

    async def _rewrite(self, interaction: discord.Interaction, page: Page, debt: Debt) -> Handle:
        try:
            return await self._wire.rewrite(interaction, page)
        except Undelivered as error:
            if not (error.needs_new_message or error.forbidden):
                raise
        return await self._publish(interaction, page, debt)

    async def _publish(self, interaction: discord.Interaction, page: Page, debt: Debt) -> Handle:
        try:
            return await self._wire.publish(interaction, page)
        except Undelivered as error:
            if error.needs_new_message or error.forbidden:
                # The token's response is now this explanation, which nothing may cover.
                self._wire.close_token(interaction.token)
                if debt.copy and debt.copy.token == interaction.token:
                    debt.note_copy(debt.copy.without_token())
                    with suppress(NotSaved):
                        await self.outbox.store_copy(debt)
                await self.reply(interaction, CANNOT_SHOW.said())
            raise


async def _logged(call: Awaitable[object]) -> bool:
    try:
        await call
    except Undelivered as error:
        log.warning("Could not reply: %s%s", error, _SECOND_COPY if error.code == ANSWERED else "")
        return False
    return True
