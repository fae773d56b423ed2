"""The outbox hears of every committed change, and keeps trying until Discord shows it.

It decides when each update may be sent, and `Sender` does the sending. An update waits for a rate
limit, after a failed try, and if the coming response to an interaction might deliver it instead.
"""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING

from bot.delivery.pending import PendingUpdate
from bot.delivery.transport.errors import TransientError
from bot.model.messages import MessageKey
from bot.model.storage import Change, NotSaved
from bot.model.table import UNPLACED
from bot.play.clock import monotonic

if TYPE_CHECKING:
    from bot.delivery.services import BotServices

log = logging.getLogger(__name__)

_AT_ONCE = 100  # the most messages that are being sent at one time


class Outbox:
    """Keeps one `PendingUpdate` for each message that is out of date, until it is shown."""

    def __init__(self, services: "BotServices") -> None:
        self._stored, self._limiter = services.messages, services.limiter
        self._sender = services.sender
        self.under_way: set[asyncio.Task[None]] = set()
        self._pending: dict[MessageKey, PendingUpdate] = {}
        # The updates that wait for an interaction's response, by the task that will respond.
        self._held: dict[object, list[PendingUpdate]] = {}
        self._unanswered: dict[object, str] = {}  # by task, the token of its interaction
        self._busy_channels: set[int] = set()  # each is sending one of its rate-limited updates
        self._stored.listen(self._on_change)

    def __len__(self) -> int:
        return len(self._pending)

    @property
    def has_rate_limited_updates(self) -> bool:
        """Whether any update is waiting for a rate limit."""
        return any(pending.queued_in is not None for pending in self._pending.values())

    async def recover(self) -> None:
        """Queue the changes that an earlier run of the bot saved but did not show."""
        for change in await self._stored.unshown(self._sender.kinds):
            # In doubt, since that run may have sent it just before it stopped.
            self._pending.setdefault(change.message_key, PendingUpdate(*change, call_in_doubt=True))

    def expect_response(self, token: str) -> None:
        """Hold back the current task's changes until its response, which usually shows them.

        The caller must `release` the task when it ends.
        """
        if task := asyncio.current_task():
            self._held[task], self._unanswered[task] = [], token

    @contextmanager
    def responding(self, key: MessageKey) -> Iterator[PendingUpdate]:
        """Keep the outbox from sending a message while the current task shows it in a response.

        Afterwards, release every update that was held back for this task.
        """
        task, pending = asyncio.current_task(), self._pending.setdefault(key, PendingUpdate(key))
        self._hold_for(task, pending)
        try:
            yield pending
        finally:
            self.release(task)

    def release(self, task: object) -> None:
        """Let go of the updates that were held back for the task's response."""
        self._unanswered.pop(task, None)
        for pending in self._held.pop(task, ()):
            pending.responses_due -= 1
            self._resume(pending)

    def start_those_ready(self) -> None:
        """Start every update that may go now, oldest first."""
        calls_left = self._limiter.room
        for pending in list(self._pending.values()):
            if (channel := pending.queued_in) is None:
                self._start(pending)
            elif calls_left and self._may_send_in(channel) and self._start(pending):
                calls_left -= 1

    def _may_send_in(self, channel: int) -> bool:
        """Whether the next update that waits for this channel's rate limit may go now."""
        return channel not in self._busy_channels and self._limiter.has_room_in(channel)

    def _on_change(self, change: Change) -> None:
        pending = self._pending.setdefault(change.message_key, PendingUpdate(change.message_key))
        pending.version = max(pending.version, change.version)
        if (task := asyncio.current_task()) in self._held:
            self._hold_for(task, pending)
        self._resume(pending)

    def _hold_for(self, task: object, pending: PendingUpdate) -> None:
        """Keep an update from being sent until the task has responded to its interaction."""
        self._held.setdefault(task, []).append(pending)
        pending.responses_due += 1

    def _task_owing_response(self, token: str) -> object:
        """Return the task that has yet to answer the interaction with this token, or None."""
        return next((task for task, each in self._unanswered.items() if each == token), None)

    def _resume(self, pending: PendingUpdate) -> None:
        """Start an update, unless it is waiting its turn for a rate limit."""
        if pending.queued_in is None or not pending.needs_a_call:
            self._start(pending)

    def _start(self, pending: PendingUpdate) -> bool:
        """Start a task to send or save the update, if it needs one now. Return whether it did.

        An update that has nothing left to send is dropped here, without a task.
        """
        pending.resend_after_late_call()
        if pending.responses_due or pending.has_task or monotonic() < pending.retry_at:
            return False
        if pending.needs_a_call:
            if len(self.under_way) >= _AT_ONCE or self._limiter.is_blocked:
                return False
        elif pending.late_call_until and pending.is_post_saved:
            # A timed-out call may still overwrite the message, so keep the update for a resend.
            return False
        elif pending.can_save_shown_alone:
            # Discord is up to date. The database's next commit will store which version it shows.
            self._stored.save_shown(pending.message_key, pending.shown)
            del self._pending[pending.message_key]
            return False
        pending.has_task = True
        if pending.queued_in is not None:
            self._busy_channels.add(pending.queued_in)
        task = asyncio.create_task(self._deliver(pending))
        self.under_way.add(task)
        task.add_done_callback(partial(self._on_done, pending, pending.queued_in))
        pending.queued_in = None
        return True

    def _on_done(
        self, pending: PendingUpdate, channel: int | None, task: asyncio.Task[None]
    ) -> None:
        """Start whatever is next. `channel` is where the update had queued, if it had."""
        others_wait = channel is not None or len(self.under_way) >= _AT_ONCE
        pending.has_task = False
        self.under_way.discard(task)
        self._busy_channels -= {channel}
        if task.cancelled():
            return
        if others_wait:
            self.start_those_ready()
        elif self._pending.get(pending.message_key) is pending:
            self._resume(pending)

    async def _deliver(self, pending: PendingUpdate) -> None:
        try:
            if pending.needs_a_call:
                await self._show(pending)
            if await self._sender.finish_delivery(pending):
                del self._pending[pending.message_key]
        except Exception as error:
            if not pending.failures:
                is_expected = isinstance(error, TransientError | NotSaved)
                write = log.warning if is_expected else log.exception
                write("Will try again to show %s: %s", self._sender.name_of(pending), error)
            pending.back_off(error)

    async def _show(self, pending: PendingUpdate) -> None:
        """Draw the newest state, and send it unless it cannot be sent yet."""
        if (rendered := await self._sender.render(pending)) is None:
            pending.mark_done()  # the row is gone
        elif rendered.moved_to == UNPLACED and rendered.worth_posting:
            # The game has no channel yet, and will get a new version when it has one.
            pending.shown = pending.skipped = rendered.version
        elif pending.posted and (task := self._task_owing_response(pending.posted.token)):
            # Discord rejects edits through an interaction's token until it has been answered.
            self._hold_for(task, pending)
        else:
            await self._sender.send(pending, rendered)
