"""One loop for every deadline, fed by the database, so that a restart loses none."""

import asyncio
import logging
from contextlib import suppress

from discord.ext import tasks

from bot.delivery import showings
from bot.delivery.courier import Courier
from bot.play.club import Club
from bot.play.refusals import Refusal
from bot.store import servers, timers
from bot.store.database import NotSaved
from bot.store.timers import Timed, Timer
from bot.ui.asides import nudge

log = logging.getLogger(__name__)

_AT_ONCE = 200
_LOOK_AGAIN_SECONDS = 60  # a deadline that is being committed now is missed by this look
_RETRY_SECONDS = 3
_FAULT_SECONDS = 600


class Timers:
    def __init__(self, club: Club, courier: Courier) -> None:
        self._club, self._courier, self._clock = club, courier, club.clock
        self.under_way: set[asyncio.Task[None]] = set()
        self.offline: set[int] = set()
        """The shards that are cut off. While there is one, no idle time passes."""

    @tasks.loop(seconds=1)
    async def loop(self) -> None:
        clock = self._clock
        if self.offline:
            clock.up_since = clock.now()
        if clock.now() < clock.alarm:
            return
        clock.alarm = clock.now() + _LOOK_AGAIN_SECONDS
        try:
            self._start(await timers.soonest(self._club.db.live, _AT_ONCE))
        except Exception:  # one would end the loop for good
            log.exception("Could not read the deadlines")
            clock.wake_by(clock.now() + _RETRY_SECONDS)

    def _start(self, soonest: list[Timer]) -> None:
        """Each in its own task, so that one table's trouble delays no other."""
        now = self._clock.now()
        for timer in soonest:
            if timer.due_at > now:
                self._clock.wake_by(timer.due_at)
                return
            task = asyncio.create_task(self._guarded(timer))
            self.under_way.add(task)
            task.add_done_callback(self.under_way.discard)
        if len(soonest) == _AT_ONCE:
            self._clock.wake_by(now)

    async def _guarded(self, timer: Timer) -> None:
        try:
            with suppress(Refusal):  # the table has gone meanwhile
                await self._fire(timer)
        except NotSaved as error:
            log.warning("A timer's move was not saved: %s", error)
            self._clock.wake_by(self._clock.now() + _RETRY_SECONDS)
        except Exception:
            log.exception("A timer failed (%s %s)", timer.kind, timer.id)
            later = self._clock.now() + _FAULT_SECONDS
            with suppress(NotSaved):
                await timers.postpone(self._club.db, timer, later)
            self._clock.wake_by(later)

    async def _fire(self, timer: Timer) -> None:
        club, courier = self._club, self._courier
        match timer.kind:
            case Timed.TABLE:
                ticked = await club.dealer.tick(timer.id)
                if ticked and ticked.redraw:
                    await courier.update(showings.of_table(ticked.table))
                if ticked and ticked.nudge:
                    await courier.announce(showings.of_table(ticked.table), nudge(ticked))
            case Timed.LOBBY:
                if lobby := await club.matchmaker.expire(timer.id):
                    await courier.update(await showings.of_lobby(club, lobby))
            case Timed.SERVER:
                await servers.purge(club.db, timer.id, self._clock.now())
