"""Finding the deadlines that are due, and counting downtime: the time in which nobody could play.

That is any time in which the bot is off, cut off from Discord, or unable to save.
The bot keeps storing the current time, as a heartbeat, so the next run can measure the gap.
"""

from collections.abc import Iterable
from contextlib import suppress
from math import inf
from typing import TYPE_CHECKING

from bot.engine.rules import TIMED_MINUTES
from bot.model.shards import ALL_SHARDS
from bot.model.storage import NotSaved, Timer
from bot.play.clock import DAY, MINUTE, monotonic
from bot.play.hooks import Deadline
from bot.play.lobbies.lobby_rules import LOBBY_MINUTES
from bot.play.refusals import Refusal
from bot.play.servers.settings import MAX_IDLE_MINUTES
from bot.store import lobbies, notices, timers
from bot.store.database import Sql

if TYPE_CHECKING:
    from bot.play.services import Services

# How often the heartbeat is stored. After a kill, an idle timer runs late by this much at most.
_HEARTBEAT_SECONDS = 15
# The same, while no deadline is near. After a kill, a purge is late by this much at most.
_QUIET_HEARTBEAT_SECONDS = 10 * MINUTE
_EMPTY_LOG_SECONDS = 15  # how often to empty SQLite's write-ahead log
_POLL_SECONDS = 1  # how often to look for deadlines that another process has stored
_LEAP_SECONDS = 30  # a longer gap between ticks means that the machine slept or its clock jumped
# The least downtime after which messages are edited to show their new deadlines.
_NOTICEABLE_SECONDS = 10


class Scheduler:
    def __init__(self, services: "Services", deadlines: Iterable[Deadline]) -> None:
        self._services, self._db, self._shards = services, services.db, services.shards
        self._clock = services.clock
        self._deadlines = {deadline.table: deadline for deadline in deadlines}
        self._ticked_at = self._heartbeat_checked_at = self._clock.now()
        self._saved_downtime = self._shown_downtime = 0.0
        # The count when a write last worked. While the count is higher, saving may be broken.
        self._past_failures = self._db.failures
        self._saved_at = self._log_tried_at = -inf

    async def resume(self) -> None:
        """Take up where the last run stopped. Call this before any interaction is handled."""
        seen_at, self._saved_downtime = await timers.last_heartbeat(self._db.live, self._shards)
        self._ticked_at = self._heartbeat_checked_at = self._clock.now()
        outage = max(0, self._ticked_at - seen_at) if seen_at else 0
        self._clock.downtime = self._saved_downtime + outage
        self._shown_downtime = self._saved_downtime
        await self._correct_deadlines()
        async with self._db.transaction() as sql:
            await timers.wake_shelved(sql, self._shards)  # retry the games that were unreadable
        await self.save_heartbeat_if_needed()

    async def tick(self, *, online: bool) -> None:
        """Count any downtime since the last tick. Call this about once a second."""
        now = self._clock.now()
        passed = now - self._ticked_at
        is_failing = self._db.failures != self._past_failures
        is_down = self._clock.is_down = is_failing or not (online and self._db.is_up)
        if passed < 0:
            await self._correct_deadlines()
        elif passed > _LEAP_SECONDS or is_down:
            self._clock.downtime += passed
        self._ticked_at = now
        if is_failing:
            await self._test_writing()
            return
        if not is_down and self._clock.downtime - self._shown_downtime >= _NOTICEABLE_SECONDS:
            await self._show_new_deadlines()
        # A recently saved move counts as a heartbeat, unless the downtime has changed.
        just_moved = abs(now - self._clock.moved_at) < _HEARTBEAT_SECONDS
        is_redundant = just_moved and self._clock.downtime == self._saved_downtime
        if not is_redundant and abs(now - self._heartbeat_checked_at) >= _HEARTBEAT_SECONDS:
            await self.save_heartbeat_if_needed()

    async def save_heartbeat_if_needed(self) -> None:
        """Store the heartbeat. While no deadline is near, do so only every few minutes."""
        self._heartbeat_checked_at = now = self._clock.now()
        downtime = self._clock.downtime
        if (
            downtime != self._saved_downtime
            or self._clock.alarm < now + MAX_IDLE_MINUTES * MINUTE  # the next deadline is near
            or abs(now - self._saved_at) >= _QUIET_HEARTBEAT_SECONDS
        ):
            await timers.save_heartbeat(self._db, self._shards, now, downtime)
            self._saved_at, self._saved_downtime = now, downtime

    async def save_heartbeat(self) -> None:
        """Store the time of the last tick as the heartbeat. This also tests that writing works."""
        await timers.save_heartbeat(self._db, self._shards, self._ticked_at, self._clock.downtime)

    async def empty_log_if_due(self) -> None:
        """Move SQLite's write-ahead log into the main file, so that no deleted name lingers."""
        # This costs next to nothing if the log is empty, so nothing tracks whether it is needed.
        if monotonic() - self._log_tried_at >= _EMPTY_LOG_SECONDS:
            self._log_tried_at = monotonic()
            await self._db.empty_log()

    async def overdue_by(self) -> float:
        """Return how many seconds ago the oldest deadline passed, or 0."""
        now = self._clock.now()
        return max([0, *(now - timer.due_at for timer in await self.soonest(1, by=now))])

    def next_poll_at(self) -> float:
        """Return when to read the deadlines again, since another process may have added some."""
        return inf if self._shards.is_all else self._clock.now() + _POLL_SECONDS

    async def soonest(self, count: int, *, by: float = inf) -> list[Timer]:
        kinds = {
            table: ALL_SHARDS if deadline.any_process else self._shards
            for table, deadline in self._deadlines.items()
        }
        return await timers.soonest(self._db.live, kinds, count, by)

    async def fire(self, timer: Timer) -> None:
        """Run the action for a timer that is due."""
        try:
            await self._deadlines[timer.kind].act(self._services, timer.id)
        except Refusal:  # the game is gone or unreadable, and its timer must not fire for ever
            await self.postpone(timer, self._clock.now() + DAY)

    async def postpone(self, timer: Timer, until: float) -> None:
        await timers.postpone(self._db, timer, until)

    async def _test_writing(self) -> None:
        """Find out whether saving works again. Only a write can tell that a full disk has room."""
        with suppress(NotSaved):
            await self.save_heartbeat()
            self._past_failures = self._db.failures

    async def _show_new_deadlines(self) -> None:
        """After downtime, have each message with a countdown show its new time."""
        now, downtime = self._clock.now(), self._clock.downtime
        async with self._db.transaction() as sql:
            await timers.wake_tables_due_by(sql, self._shards, now + TIMED_MINUTES * MINUTE, now)
            await lobbies.add_downtime(sql, self._shards, downtime)
            await notices.renew_pings_due_by(sql, self._shards, now + MAX_IDLE_MINUTES * MINUTE)
            await self._correct_deadlines_in(sql)
        self._shown_downtime = downtime

    async def _correct_deadlines(self) -> None:
        async with self._db.transaction() as sql:
            await self._correct_deadlines_in(sql)

    async def _correct_deadlines_in(self, sql: Sql) -> None:
        """Mend any deadline that was set before the machine's clock was turned back.

        Let each feature correct its own deadlines too. This also runs at start and after downtime.
        """
        now = self._clock.now()
        await timers.rewind(sql, self._shards, now, lobbies_expire_by=now + LOBBY_MINUTES * MINUTE)
        for feature in self._services.features:
            await feature.check_deadlines(self._services, sql)
        sql.on_commit.append(lambda: self._clock.wake_by(now))
