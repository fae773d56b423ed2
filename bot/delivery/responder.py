"""Answering interactions."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeAlias

from discord import Interaction

from bot.delivery.access import response_to
from bot.delivery.pending import PendingUpdate
from bot.delivery.pressed import is_on_private_message, pressed_message
from bot.delivery.transport.errors import ANSWERED, LOCKED, AddressBlocked, DeliveryError
from bot.delivery.transport.messages import is_answered
from bot.model.messages import TABLES, MessageKey, PostedMessage
from bot.model.storage import NotSaved
from bot.play.refusals import Reason, Refusal
from bot.ui import undelivered
from bot.ui.page import Page
from bot.ui.tables.replies import pointer_page
from bot.ui.text import paragraphs

if TYPE_CHECKING:
    from bot.delivery.services import BotServices

log = logging.getLogger(__name__)

_Send: TypeAlias = Callable[[Interaction, Page, PendingUpdate], Awaitable[PostedMessage | None]]

_SECOND_BOT = (
    ". Something else answered first. If this goes on, a second copy of the bot is running on this"
    " token: stop it, or press Reset Token in the developer portal and give the new one to this"
    " copy alone."
)


class Responder:
    """Answers interactions. A call to Discord that fails is logged, and never raised.

    If Discord refuses an answer, the member gets it in private, or else is told of the refusal.

    An answer that shows a stored message spares the outbox a call. If that answer fails, or a
    newer version overtakes it, the outbox puts the message right.
    """

    def __init__(self, services: "BotServices") -> None:
        self._services, self._transport = services, services.transport
        self._outbox, self._sender = services.outbox, services.sender

    async def reply(self, interaction: Interaction, page: Page, *, private: bool = True) -> None:
        if private:
            await self._tell(interaction, page)
        elif await _is_refused(self._transport.respond(interaction, page, private=False)):
            await self._tell(interaction, _only_for_you(page))

    async def replace(self, interaction: Interaction, page: Page) -> None:
        """Turn the pressed message into this page."""
        if await _is_refused(self._transport.rewrite(interaction, page)):
            was_private = is_on_private_message(interaction)
            await self._tell(interaction, page if was_private else _only_for_you(page))

    async def reply_or_replace(self, interaction: Interaction, page: Page) -> None:
        """Replace the pressed message if it is private, or else reply in private."""
        answer = self.replace if is_on_private_message(interaction) else self.reply
        await answer(interaction, page)

    async def follow_up(self, interaction: Interaction, page: Page) -> None:
        """Add a private message to an interaction that has had its response."""
        await _failure_of(self._transport.follow_up(interaction, page))

    async def show_in_place(self, interaction: Interaction, key: MessageKey) -> None:
        """Answer by bringing the pressed message up to date."""
        await self._show(interaction, key, self._rewrite)

    async def show_as_new(self, interaction: Interaction, key: MessageKey) -> None:
        """Answer with a new message, which becomes the one that is kept up to date."""
        await self._show(interaction, key, self._post)

    async def reply_and_refresh(
        self, interaction: Interaction, page: Page, about: MessageKey
    ) -> None:
        """Answer in private, and have a public message sent again, in case it has been deleted."""
        with self._outbox.responding(about) as pending:
            pressed = pressed_message(interaction)
            answer = self.replace if pressed and pressed.is_private_text else self.reply
            await answer(interaction, page)
            _leave_to_outbox(interaction, pending)

    async def _tell(self, interaction: Interaction, page: Page, last_resort: str = "") -> None:
        """Answer in private. If Discord refuses, send `last_resort`, with no member's text."""
        if await _is_refused(self._send_in_private(interaction, page)):
            plain = Page(last_resort or undelivered.CANNOT_ANSWER.said())
            await _failure_of(self._send_in_private(interaction, plain))

    async def _send_in_private(self, interaction: Interaction, page: Page) -> None:
        if is_answered(interaction) or await self._transport.reset_menu(interaction):
            await self._transport.follow_up(interaction, page)
        else:
            await self._transport.respond(interaction, page, private=True)

    async def _show(self, interaction: Interaction, key: MessageKey, send: _Send) -> None:
        """Answer with a row's newest state. If that fails, the outbox shows it instead."""
        with self._outbox.responding(key) as pending:
            if (rendered := await self._sender.render(pending)) is None:
                raise Refusal(Reason.GAME_OVER if key.kind == TABLES else Reason.LOBBY_OVER)
            if rendered.moved_to not in (0, interaction.channel_id):
                await self._point_to_table(interaction, key)
                return
            call = send(interaction, rendered.page, pending)
            if error := await _failure_of(self._sender.track(pending, rendered, call)):
                if error.refused:
                    await self._explain_refusal(interaction, rendered.page, pending, error)
                _leave_to_outbox(interaction, pending)
            if rendered.remove or rendered.send:  # only the outbox can delete, or run `send`
                pending.resend()

    async def _explain_refusal(
        self, interaction: Interaction, page: Page, pending: PendingUpdate, error: DeliveryError
    ) -> None:
        """Say in private why Discord refused a message, and show its embeds with no buttons."""
        # The explanation becomes this token's response, and no later edit may overwrite it.
        self._transport.close_token(interaction.token)
        if pending.posted and pending.posted.token == interaction.token:
            pending.note_posted(pending.posted.without_token())
            with suppress(NotSaved):
                await self._sender.save_posted(pending, pending.posted)
        why = _why_refused(error)
        await self._tell(interaction, Page(why, page.without_uploads().embeds), last_resort=why)

    async def _point_to_table(self, interaction: Interaction, key: MessageKey) -> None:
        """Answer a request for a table that is shown in another channel."""
        for feature in self._services.features:
            if await feature.answer_for_table(self._services, interaction, key.id):
                return
        table = await self._services.live_tables.view(key.id)
        await self.reply_and_refresh(interaction, pointer_page(table), key)

    async def _rewrite(
        self, interaction: Interaction, page: Page, pending: PendingUpdate
    ) -> PostedMessage | None:
        """Edit the pressed message, or replace it if it has been deleted or cannot be edited."""
        try:
            return await self._transport.rewrite(interaction, page)
        except DeliveryError as error:
            if not (error.needs_new_message or error.forbidden):
                raise
        pressed = pressed_message(interaction)
        if pending.may_have_post_newer_than(pressed.id if pressed else 0):
            # Of two replacements, the older would keep live buttons for ever.
            await self._transport.respond(interaction, page._replace(rows=()), private=True)
            _leave_to_outbox(interaction, pending)
            return None
        with pending.while_posting():
            return await self._post(interaction, page, pending)

    async def _post(
        self, interaction: Interaction, page: Page, pending: PendingUpdate
    ) -> PostedMessage:
        """Answer with a new public message."""
        try:
            return await self._transport.respond(interaction, page, private=False)
        except DeliveryError as error:
            if error.may_have_arrived:  # the outbox must look for it before it posts another
                pending.response_in_doubt = response_to(interaction)
            raise


def _leave_to_outbox(interaction: Interaction, pending: PendingUpdate) -> None:
    """Have the outbox send the message, and let it post through this token if it must."""
    pending.spare_token, pending.spare_channel = response_to(interaction), interaction.channel_id
    pending.resend()


def _only_for_you(page: Page) -> Page:
    """Put a note above a page, to say that only this member can see it."""
    return page._replace(content=paragraphs(undelivered.ONLY_FOR_YOU.said(), page.content))


def _why_refused(error: DeliveryError) -> str:
    if error.filtered:
        return undelivered.FILTERED.said()
    if error.code == LOCKED:
        return undelivered.LOCKED.said()
    return (undelivered.NOT_ALLOWED if error.forbidden else undelivered.REFUSED).said()


async def _failure_of(call: Awaitable[object]) -> DeliveryError | None:
    """Await a call. If it fails, log the error and return it."""
    try:
        await call
    except AddressBlocked as error:  # `AddressBlock` logs this once, and not for each press
        return error
    except DeliveryError as error:
        log.warning("Could not reply: %s%s", error, _SECOND_BOT if error.code == ANSWERED else "")
        return error
    return None


async def _is_refused(call: Awaitable[object]) -> bool:
    """Await a call, and return whether Discord refused it but would take another answer."""
    error = await _failure_of(call)
    return error is not None and error.refused
