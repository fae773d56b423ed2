"""The calls that bring one message up to date, when there is no interaction to answer."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from hashlib import blake2s
from typing import TYPE_CHECKING

from bot.delivery.access import is_losing_access
from bot.delivery.pending import PendingUpdate
from bot.delivery.rendering import RenderedMessage
from bot.delivery.transport.errors import DeliveryError, NoAnswer
from bot.model.messages import PostedMessage

if TYPE_CHECKING:
    from bot.delivery.services import BotServices


class SendAttempt:
    """One try at making Discord show a rendered message: by an edit, a new post or a deletion."""

    def __init__(
        self, services: "BotServices", pending: PendingUpdate, rendered: RenderedMessage
    ) -> None:
        self._transport, self._sender = services.transport, services.sender
        self.pending, self.rendered, self._channel = pending, rendered, rendered.place.channel

    async def run(self) -> PostedMessage | None:
        """Make the calls, and return the message that was edited or posted.

        Return None if the message was deleted, needs no post, or must be drawn again first.
        """
        pending, posted = self.pending, self.pending.posted
        # The bot answered an interaction but never learned the message's ID, so that is saved as 0.
        unconfirmed = posted if posted and posted.original and not posted.message else None
        if response := pending.response_in_doubt or unconfirmed:
            # That response may have posted the message, so look for it before posting another.
            pending.note_posted(await self._transport.find(self._channel, response))
            pending.response_in_doubt = None
            pending.resend()  # render it again: if it was posted, its ping must not be repeated
            return None
        if posted and posted.message not in (0, pending.lost_message):
            if self.rendered.remove and await self._transport.remove(self._channel, posted):
                return None
            if edited := await self._edit(posted):
                return edited
        if pending.posting or pending.response_in_doubt or pending.posted != posted:
            # During the calls above, an interaction's response may have posted this message.
            pending.resend()
            return None
        return await self._post() if self.rendered.worth_posting or pending.post_in_doubt else None

    @property
    def _spare_token(self) -> PostedMessage | None:
        """A later interaction's token, if it posts in this channel. One can arrive at any time."""
        return self.pending.spare_token if self.pending.spare_channel == self._channel else None

    async def _edit(self, posted: PostedMessage) -> PostedMessage | None:
        """Edit the message, or return None if a new post must take its place."""
        if self._spare_token and self.rendered.worth_posting and is_losing_access(posted):
            return None
        if self.pending.call_in_doubt:  # the message may have any picture by now
            posted = posted._replace(picture="")
        try:
            edited = await self._transport.edit(self._channel, posted, self.rendered.page)
        except DeliveryError as error:
            may_post_instead = error.needs_new_message or self._spare_token
            if error.rules_out_fallback or not may_post_instead:
                raise
            self.pending.lost_message = posted.message
            return None
        self.pending.call_in_doubt = False
        return edited

    async def _post(self) -> PostedMessage:
        pending, page, nonce = self.pending, self.rendered.page, self._nonce()
        known = [each for each in (self._spare_token, pending.posted) if each]
        try:
            with pending.while_posting():
                new = await self._transport.post(self._channel, known, page, nonce, self._only_once)
        except NoAnswer:
            # The post may have arrived. We need its ID, so that we can remove its buttons later.
            pending.post_in_doubt |= bool(page.rows)
            raise
        pending.post_in_doubt = False
        if pending.call_in_doubt:  # Discord may have returned an older post with this nonce
            pending.resend()
        return new

    def _nonce(self) -> str:
        """Return the same nonce at every retry of a post, so that Discord drops the repeats."""
        # Discord keeps a nonce for only a few minutes, so a much later retry can post twice.
        key, previous = self.pending.message_key, self.pending.posted
        text = f"{key.kind} {key.id} {previous.message if previous else 0}"
        return self.rendered.nonce or blake2s(text.encode(), digest_size=12).hexdigest()

    @asynccontextmanager
    async def _only_once(self) -> AsyncIterator[None]:
        """Let a follow-up be sent at most once. It has no nonce, so a retry could post twice.

        Erase the stored token first. If the follow-up fails but may have arrived, never retry it.
        """
        spent = self.pending.posted and self.pending.posted.without_token()
        await self._sender.save_posted(self.pending, spent)  # first, in case the bot is killed
        try:
            yield
        except DeliveryError as error:
            if not error.may_have_arrived:
                raise
            self.pending.note_posted(spent)
            raise DeliveryError(f"{error}, and a retry could post a duplicate") from None
