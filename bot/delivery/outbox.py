"""Hears of every committed change, and keeps at it until Discord shows it.

The outbox holds no state of any game. Each try reads the newest, so a message that has waited
skips the states between, and a name that was deleted meanwhile is never sent.
"""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager

from bot.delivery import showings
from bot.delivery.debt import Debt
from bot.delivery.errands import Errand
from bot.delivery.errors import CHANNEL_GONE, Setback, TooSoon, Undelivered
from bot.delivery.showings import Showing
from bot.delivery.threads import Threader
from bot.delivery.wire import Wire
from bot.model.change import Change, NotSaved, Subject
from bot.model.handle import newest
from bot.model.threads import AWAITED
from bot.play.clock import DAY, steady
from bot.play.club import Club

log = logging.getLogger(__name__)

_AT_ONCE = 100


class Outbox:
    def __init__(self, club: Club, wire: Wire) -> None:
        self._club, self._wire = club, wire
        self.threader = Threader(wire.client, wire.pacer, club.threads)
        self._debts: dict[Subject, Debt] = {}
        self._answering: dict[object, list[Debt]] = {}
        """By task, the debts that wait for its response."""
        self._unanswered: dict[object, str] = {}
        """By task, its interaction's token, which is of no use until that response."""
        self._paced: set[int] = set()
        """The channels where a debt that had to wait is having its turn."""
        self.under_way: set[asyncio.Task[None]] = set()
        club.debts.listen(self._hear)

    def __len__(self) -> int:
        return len(self._debts)

    @property
    def is_queueing(self) -> bool:
        return any(debt.paced_in is not None for debt in self._debts.values())

    async def recover(self) -> None:
        """Take on what an earlier run left owing."""
        for change in await self._club.debts.owed():
            if change.subject not in self._debts:
                self._debts[change.subject] = Debt(*change, in_doubt=True)

    def expect_response(self, token: str) -> None:
        """What the current task changes waits for its response, which usually carries it."""
        if task := asyncio.current_task():
            self._answering[task], self._unanswered[task] = [], token
            task.add_done_callback(self._release)

    @contextmanager
    def responding(self, subject: Subject) -> Iterator[Debt]:
        """Around a response that has to do with the subject."""
        task, debt = asyncio.current_task(), self._debt_of(subject)
        self._hold_for(task, debt)
        try:
            yield debt
        finally:
            self._release(task)

    async def draw(self, debt: Debt) -> Showing | None:
        """The newest state, or None if the subject is gone."""
        asked_for = debt.version
        while view := await self._club.debts.newest(debt.subject):
            showing = showings.drawn(view, debt.copy)
            if showing.version >= debt.version or debt.version == asked_for:
                debt.version, debt.final = showing.version, showing.final
                debt.copy, debt.stored_copy = newest(showing.copy, debt.copy), showing.copy
                return showing
            asked_for = debt.version  # it changed while it was being read
        return None

    async def store_copy(self, debt: Debt) -> None:
        if (copy := debt.copy) and copy != debt.stored_copy:
            await self._club.debts.note_copy(debt.subject, copy)
            debt.stored_copy = copy

    def pump(self) -> None:
        """Start whatever may go now, oldest first."""
        room = self._wire.pacer.room
        for debt in list(self._debts.values()):
            if debt.paced_in is None:
                self._start(debt)
            elif room and self._has_turn(debt.paced_in):
                room -= self._start(debt)

    def _hear(self, change: Change) -> None:
        debt = self._debt_of(change.subject)
        debt.version = max(debt.version, change.version)
        if (task := asyncio.current_task()) in self._answering:
            self._hold_for(task, debt)
        self._resume(debt)

    def _debt_of(self, subject: Subject) -> Debt:
        if subject not in self._debts:
            self._debts[subject] = Debt(subject)
        return self._debts[subject]

    def _hold_for(self, task: object, debt: Debt) -> None:
        self._answering.setdefault(task, []).append(debt)
        debt.answers += 1

    def _release(self, task: object) -> None:
        self._unanswered.pop(task, None)
        for debt in self._answering.pop(task, ()):
            debt.answers -= 1
            self._resume(debt)

    def _resume(self, debt: Debt) -> None:
        if debt.paced_in is None or not debt.needs_a_call:  # nobody jumps the queue
            self._start(debt)

    def _has_turn(self, channel: int) -> bool:
        return channel not in self._paced and self._wire.pacer.has_room_in(channel)

    def _start(self, debt: Debt) -> bool:
        if debt.stray_until and steady() >= debt.stray_until:
            debt.stray_until, debt.in_doubt = 0, True
            debt.doubt()
        if debt.answers or debt.busy or steady() < debt.retry_at:
            return False
        if debt.needs_a_call:
            if len(self.under_way) >= _AT_ONCE or self._wire.pacer.is_shut:
                return False
        elif debt.stray_until and debt.copy == debt.stored_copy:
            return False
        elif debt.is_routine:
            self._club.debts.note_shown(debt.subject, debt.shown)
            del self._debts[debt.subject]
            return False
        debt.busy, channel, debt.paced_in = True, debt.paced_in, None
        if channel is not None:
            self._paced.add(channel)
        task = asyncio.create_task(self._serve(debt))
        self.under_way.add(task)
        task.add_done_callback(lambda _: self._served(task, debt, channel))
        return True

    def _served(self, task: asyncio.Task[None], debt: Debt, paced_in: int | None) -> None:
        others_wait = paced_in is not None or len(self.under_way) >= _AT_ONCE
        debt.busy = False
        self.under_way.discard(task)
        self._paced -= {paced_in}
        if task.cancelled():
            return
        if others_wait:
            self.pump()
        elif self._debts.get(debt.subject) is debt:
            self._resume(debt)

    async def _serve(self, debt: Debt) -> None:
        try:
            if debt.needs_a_call:
                await self._show(debt)
            await self._write_receipt(debt)
        except Exception as error:
            if not debt.failures:
                expected = isinstance(error, Setback | NotSaved)
                level, trace = (logging.WARNING, None) if expected else (logging.ERROR, error)
                log.log(level, "Will try again to show %s: %s", debt.subject, error, exc_info=trace)
            debt.back_off(error)

    async def _show(self, debt: Debt) -> None:
        if (showing := await self.draw(debt)) is None:
            debt.shown, debt.final, debt.stored_copy = debt.version, True, debt.copy
            return
        if showing.thread == AWAITED and showing.worth_posting:  # its line will bring a new version
            debt.shown = debt.skipped = showing.version
            return
        if debt.spare_in != showing.channel:
            debt.spare = None
        for task, token in self._unanswered.items():
            if debt.copy and debt.copy.token == token:  # of no use until its response, so wait
                self._hold_for(task, debt)
                return
        try:
            errand = Errand(self._wire, self._club.debts, debt, showing)
            step = (
                self.threader.advance(debt, showing, errand)
                if showing.thread_name
                else errand.run()
            )
            await debt.call(showing.version, step)
        except TooSoon as limit:
            debt.paced_in, debt.retry_at = showing.channel, steady() + limit.retry_after
            return
        except Undelivered as error:
            if isinstance(error, Setback) and self._club.clock.now() < showing.since + DAY:
                raise
            log.warning(
                "Gave up showing %s in channel %s: %s", debt.subject, showing.channel, error
            )
            if error.code == CHANNEL_GONE:
                await self._club.threads.clear_channel(showing.server, showing.channel)
            debt.shown, debt.stray_until = showing.version, 0
        debt.failures = 0

    async def _write_receipt(self, debt: Debt) -> None:
        await self.store_copy(debt)
        if not (debt.needs_a_call or debt.stray_until):
            if debt.shown != debt.skipped:
                await self._club.debts.settle(debt.subject, debt.shown, final=debt.final)
            if not (debt.needs_a_call or debt.answers or debt.copy != debt.stored_copy):
                del self._debts[debt.subject]
