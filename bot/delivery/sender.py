"""The steps of showing one stored message: draw it, send it, and save what Discord now shows.

The outbox decides when to take these steps. A response to an interaction uses some of them too.

Each try loads the newest state. So a message that has waited skips the states between, and a name
that was deleted meanwhile is never sent.
"""

import logging
from collections.abc import Awaitable
from typing import TYPE_CHECKING

from bot.delivery.attempts import SendAttempt
from bot.delivery.old_copies import OldCopies
from bot.delivery.pending import PendingUpdate
from bot.delivery.rendering import CORE_MESSAGES, RenderedMessage
from bot.delivery.transport.errors import CHANNEL_GONE, DeliveryError, RateLimitHit, TransientError
from bot.model.messages import PostedMessage, newest
from bot.play.clock import DAY, monotonic

if TYPE_CHECKING:
    from bot.delivery.services import BotServices

log = logging.getLogger(__name__)


class Sender:
    """Works on the `PendingUpdate` that it is given, and notes each step's outcome there."""

    def __init__(self, services: "BotServices") -> None:
        self._services, self._stored = services, services.messages
        added = (kind for feature in services.features for kind in feature.messages)
        self.kinds = {kind.table: kind for kind in (*CORE_MESSAGES, *added)}
        self._old_copies = OldCopies(services.transport)

    async def render(self, pending: PendingUpdate) -> RenderedMessage | None:
        """Load and draw the newest state, or return None if the row is gone."""
        kind, row_id = pending.message_key
        asked_for, is_posted = pending.version, bool(pending.posted and pending.posted.message)
        if (rendered := await self.kinds[kind].render(self._services, row_id, is_posted)) is None:
            return None
        if pending.version != asked_for and rendered.version < pending.version:
            return await self.render(pending)  # the row changed while it was read
        pending.version, pending.final = rendered.version, rendered.final
        pending.posted = newest(rendered.posted, pending.posted)
        pending.saved_post = rendered.posted
        return rendered

    async def track(
        self,
        pending: PendingUpdate,
        rendered: RenderedMessage,
        call: Awaitable[PostedMessage | None],
    ) -> None:
        """Await a call that sends `rendered`, and note what the message then shows."""
        posted = await pending.track(rendered.version, call)
        self._old_copies.remember_battle(posted, rendered)

    async def save_posted(self, pending: PendingUpdate, posted: PostedMessage | None) -> None:
        """Store where the message is posted, unless that is stored already."""
        if posted and posted != pending.saved_post:
            await self._stored.save_posted(pending.message_key, posted)
            pending.saved_post = posted

    async def send(self, pending: PendingUpdate, rendered: RenderedMessage) -> None:
        """Try to send the message. If a rate limit stops it, note when it may be tried again.

        Raise a temporary error if the change is under a day old. After any other failure of the
        call, give up and count the version as shown.
        """
        channel = rendered.place.channel
        try:
            attempt = SendAttempt(self._services, pending, rendered)
            send = rendered.send or SendAttempt.run  # a kind of message may have its own way
            await self.track(pending, rendered, send(attempt))
        except RateLimitHit as limit:
            pending.queued_in, pending.retry_at = channel, monotonic() + limit.retry_after
            return
        except DeliveryError as error:
            is_recent = self._services.clock.now() < rendered.changed_at + DAY
            if isinstance(error, TransientError) and is_recent:
                raise
            name = self.name_of(pending)
            log.warning("Gave up showing %s in channel %s: %s", name, channel, error)
            if error.code == CHANNEL_GONE:
                await self._services.retention.clear_channel(rendered.place)
            pending.shown, pending.late_call_until = rendered.version, 0
        pending.failures = 0

    async def finish_delivery(self, pending: PendingUpdate) -> bool:
        """Edit any replaced posts to say that they are old, and save which version is shown.

        Return True if the outbox can now drop the update.
        """
        await self.save_posted(pending, pending.posted)
        while pending.replaced:
            old, pending.replaced = pending.replaced[0], pending.replaced[1:]
            if rendered := await self.render(pending):
                await self._old_copies.retire(old, rendered)
        if pending.needs_a_call or pending.late_call_until:
            return False
        if pending.shown != pending.skipped:
            if pending.final:
                await self._stored.finish(pending.message_key, pending.shown)
            else:
                self._stored.save_shown(pending.message_key, pending.shown)
        return pending.is_post_saved and not (pending.needs_a_call or pending.responses_due)

    def name_of(self, pending: PendingUpdate) -> str:
        """Name the message for the log, as in "table 123"."""
        return f"{self.kinds[pending.message_key.kind].name} {pending.message_key.id}"
