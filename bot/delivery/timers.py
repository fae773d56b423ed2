"""The one loop that fires every deadline and retry.

Deadlines are read from the database, so a restart loses none.
"""

import asyncio
import logging
from contextlib import suppress
from math import inf

from discord.ext import tasks

from bot.delivery.services import BotServices
from bot.model.storage import NotSaved, Timer
from bot.play.clock import monotonic

log = logging.getLogger(__name__)

AT_ONCE = 16  # timers that may run at once; few, since a press may wait for each one's commit
_TICK_SECONDS, _QUICK_TICK_SECONDS = 1, 0.1
_RETRY_SECONDS = 3
_AFTER_A_BUG_SECONDS = 600
_WAKE = "timers_wake"  # the name of a client event that ends the loop's sleep early


class Timers:
    def __init__(self, services: BotServices) -> None:
        self._scheduler, self._clock = services.scheduler, services.clock
        self._client, self._outbox = services.client, services.outbox
        self._address_block = services.limiter.address_block
        self._running: dict[tuple[str, int], asyncio.Task[None]] = {}
        self.under_way = self._running.values()
        self._retry_at = -inf
        # The shards that are not connected. While there are any, no countdown runs.
        self.offline: set[int] = set()

    @tasks.loop(count=1)  # run once, since discord.py's intervals would follow the machine's clock
    async def loop(self) -> None:
        recovered = False
        while True:
            try:
                if not recovered:
                    await self._outbox.recover()
                is_cut_off = self.offline or self._address_block.is_in_force
                await self._scheduler.tick(online=recovered and not is_cut_off)
                recovered = True
                await self._start_those_due()
                await self._scheduler.empty_log_if_due()
            except Exception as error:  # it would otherwise end the loop for good
                if not isinstance(error, NotSaved):
                    log.exception("Could not read the deadlines")
                self._back_off(error)
            self._outbox.start_those_ready()
            await self._pause()

    @loop.after_loop
    async def _save_heartbeat(self) -> None:
        with suppress(NotSaved):
            await self._scheduler.save_heartbeat()

    async def _pause(self) -> None:
        """Sleep until the next tick or deadline, or until a timer finishes."""
        is_rate_limited = self._outbox.has_rate_limited_updates
        seconds = _QUICK_TICK_SECONDS if is_rate_limited else _TICK_SECONDS
        if monotonic() >= self._retry_at:
            seconds = min(seconds, self._clock.alarm - self._clock.now())
        if seconds > 0:
            # `wait_for` serves as a sleep, since a simulator recognises it as a deliberate wait.
            # The timeout follows the monotonic clock.
            with suppress(TimeoutError):
                async with asyncio.timeout(max(seconds, 0.01)):
                    await self._client.wait_for(_WAKE)
            self._client.dispatch(_WAKE)  # which clears away a listener that timed out

    async def _start_those_due(self) -> None:
        """Fire each due timer in its own task, so that one table's trouble delays no other."""
        clock = self._clock
        if clock.now() < clock.alarm or monotonic() < self._retry_at:
            return
        clock.alarm = horizon = self._scheduler.next_poll_at()
        running = set(self._running)  # one that finishes during the read may be read as still due
        for timer in await self._scheduler.soonest(AT_ONCE + 1, by=horizon):
            if timer.due_at > clock.now():
                clock.wake_by(timer.due_at)
                return
            if timer[:2] not in running and len(self._running) < AT_ONCE:
                self._running[timer[:2]] = asyncio.create_task(self._fire(timer))

    async def _fire(self, timer: Timer) -> None:
        try:
            await self._fire_or_postpone(timer)
        except NotSaved as error:
            self._back_off(error)
        finally:
            del self._running[timer[:2]]
        self._clock.wake_by(-inf)
        self._client.dispatch(_WAKE)

    async def _fire_or_postpone(self, timer: Timer) -> None:
        try:
            await self._scheduler.fire(timer)
        except NotSaved:
            raise
        except Exception:
            log.exception("A timer failed (%s %s)", timer.kind, timer.id)
            await self._scheduler.postpone(timer, self._clock.now() + _AFTER_A_BUG_SECONDS)

    def _back_off(self, error: Exception) -> None:
        """After a failure, start no timer for a few seconds."""
        if monotonic() >= self._retry_at:
            log.warning("A timer's move was not saved: %s", error)
        self._retry_at = monotonic() + _RETRY_SECONDS
        self._clock.wake_by(-inf)
