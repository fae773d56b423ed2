"""An entry of the outbox: all that is known of one message which is not yet up to date."""

from collections.abc import Awaitable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from bot.delivery.transport.errors import DeliveryError, TimedOut
from bot.model.messages import MessageKey, PostedMessage, newest
from bot.play.clock import monotonic

_UNSURE = -1  # in place of a version, for a message that may show anything
_LONGEST_RETRY_SECONDS = 30  # so that a message is shown within a minute of Discord's return
_LATE_CALL_SECONDS = 45  # how long a call that timed out may still take effect


@dataclass(slots=True, eq=False)
class PendingUpdate:
    message_key: MessageKey
    version: int = 0  # the newest committed version of the game, lobby or notice that it shows
    shown: int = _UNSURE  # the version that the posted message is sure to have reached
    final: bool = False  # whether `version` is the last that there will be
    # A version that was not sent, since its Discord thread did not exist yet. `shown` is set to it
    # so that the outbox stops trying, but that `shown` must never be saved.
    skipped: int | None = None

    posted: PostedMessage | None = None
    saved_post: PostedMessage | None = None  # what the database holds for `posted`
    # Holds a later interaction's token, which can post a new message but cannot edit `posted`.
    spare_token: PostedMessage | None = None
    spare_channel: int | None = None  # the channel where `spare_token` would post
    lost_message: int = 0  # the ID of a message that can no longer be edited
    replaced: tuple[PostedMessage, ...] = ()  # older posts, each due an edit to say "Old copy"
    posting: bool = False  # whether a new message is on its way, so that no other may be posted

    # A call is "in doubt" if it got no answer, and so may or may not have taken effect.
    call_in_doubt: bool = False  # any call by the outbox: the message may show an older state
    post_in_doubt: bool = False  # a post with buttons: repeat it, to learn its message's ID
    response_in_doubt: PostedMessage | None = None  # a public response: look for it before posting

    responses_due: int = 0  # how many interactions may yet show the message in their response
    has_task: bool = False  # whether a task of the outbox is working on it
    queued_in: int | None = None  # the channel for whose rate limit it is waiting
    failures: int = 0  # how many tries in a row have failed
    retry_at: float = 0  # the monotonic time before which no new try starts
    # Until this monotonic time, a call that timed out may still land and overwrite a newer version.
    # The message is then sent once more.
    late_call_until: float = 0

    _calls: int = 0  # how many calls to Discord are under way for this message
    _oldest: int = _UNSURE  # the oldest version among calls that have overlapped

    @property
    def needs_a_call(self) -> bool:
        return self.shown < self.version

    @property
    def is_post_saved(self) -> bool:
        """Whether the database already holds where the message is posted."""
        return self.posted == self.saved_post

    @property
    def can_save_shown_alone(self) -> bool:
        """Whether, once the message is up to date, the only work left is to save `shown`."""
        has_more_to_do = self.replaced or self.final or not self.is_post_saved
        return not has_more_to_do and self.shown != self.skipped

    def may_have_post_newer_than(self, message: int) -> bool:
        """Whether a post newer than the message with this ID exists, or may exist."""
        unsure = self.posting or self.post_in_doubt or self.response_in_doubt
        return bool(unsure or (self.posted and self.posted.message > message))

    def resend_after_late_call(self) -> None:
        """Mark the message as out of date, once the wait after a timed-out call is over.

        That call may have arrived during the wait, and overwritten a newer version.
        """
        if self.late_call_until and monotonic() >= self.late_call_until:
            self.late_call_until, self.call_in_doubt = 0, True
            self.resend()

    def resend(self) -> None:
        """Mark the message as out of date, whatever has been or is being sent."""
        self.shown = self._oldest = _UNSURE

    def mark_done(self) -> None:
        """Mark the update as having nothing more to send, now or later."""
        self.shown, self.final, self.saved_post = self.version, True, self.posted

    def note_posted(self, posted: PostedMessage | None) -> None:
        """Keep the newer of the known post and this one, and list any message that it replaces."""
        old, self.posted = self.posted, newest(self.posted, posted)
        if old and posted and 0 < old.message < posted.message:
            # The old message cannot be edited if an edit has failed, or if both share a token,
            # which now edits only the new one.
            is_lost = old.message == self.lost_message or (old.token and old.token == posted.token)
            if not is_lost:
                self.replaced += (old,)

    async def track(
        self, version: int, call: Awaitable[PostedMessage | None]
    ) -> PostedMessage | None:
        """Await a call that shows `version`, and work out what the message is then sure to show."""
        # Calls that overlap can land in any order, so only the oldest version is sure.
        self._oldest = min(self._oldest, version) if self._calls else version
        self._calls += 1
        try:
            posted = await call
            self.note_posted(posted)
            if posted and self.posted and posted.message != self.posted.message:
                self.resend()  # the call went to an older message
            return posted
        except BaseException:
            self.resend()
            raise
        finally:
            self._calls -= 1
            self.shown = _UNSURE if self._calls else self._oldest

    @contextmanager
    def while_posting(self) -> Iterator[None]:
        self.posting = True
        try:
            yield
        finally:
            self.posting = False

    def back_off(self, error: Exception) -> None:
        """Note a failure, and put off the next try for twice as long as the last."""
        self.retry_at = monotonic() + min(2**self.failures, _LONGEST_RETRY_SECONDS)
        self.failures += 1
        self.call_in_doubt |= isinstance(error, DeliveryError) and error.may_have_arrived
        if isinstance(error, TimedOut):
            self.late_call_until = monotonic() + _LATE_CALL_SECONDS
