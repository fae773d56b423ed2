"""Keeping a server's data while it uses the bot, and deleting it some time after."""

from cachetools import TTLCache

from bot.play.clock import DAY, HOUR, Clock, steady
from bot.store import retention
from bot.store.database import Database

DAYS_KEPT = 30
"""After the bot is removed from a server."""


class Retention:
    def __init__(self, db: Database, clock: Clock) -> None:
        self._db, self._clock = db, clock
        self._used: TTLCache[int, bool] = TTLCache(100_000, HOUR, steady)

    async def note_servers(self, *, present: set[int], removed: set[int]) -> None:
        purge_at = self._clock.now() + DAYS_KEPT * DAY
        async with self._db.transaction() as sql:
            await retention.mark_present(sql, present)
            await retention.mark_removed(sql, removed, purge_at)
        self._clock.wake_by(purge_at)

    async def take_roll(self, present: set[int]) -> None:
        """A removal while the bot was down shows only as a gap in its list of servers."""
        missing = await retention.known(self._db.live) - present
        await self.note_servers(present=present, removed=missing)

    async def note_use(self, server: int) -> None:
        """A server can add the commands without the bot. It is then on no roll, yet in use."""
        if server not in self._used:
            await retention.put_off(self._db, server, self._clock.now() + DAYS_KEPT * DAY)
            self._used[server] = True

    async def purge_some(self, server: int) -> None:
        if await retention.purge_some(self._db, server, self._clock.now()):
            self._clock.wake_by(self._clock.now())
        else:
            await self._db.empty_log()
