"""Keeping a server's data while it uses the bot, and deleting it some time after."""

from cachetools import TTLCache

from bot.model.place import is_conversation
from bot.model.share import WHOLE, Share
from bot.play.clock import DAY, HOUR, Clock, steady
from bot.store import retention, servers
from bot.store.database import Database, Sql

DAYS_KEPT = 30
"""After the bot is removed from a server."""
DAYS_UNUSED = 365
"""For a conversation, from which no removal is ever reported."""


def purge_at_after_use(server: int, now: float) -> float:
    return now + (DAYS_UNUSED if is_conversation(server) else DAYS_KEPT) * DAY


async def enter(sql: Sql, server: int, clock: Clock) -> None:
    if not is_conversation(server):
        await servers.enter(sql, server)
        return
    purge_at = purge_at_after_use(server, clock.now())
    await servers.enter(sql, server, purge_at)
    sql.afterwards.append(lambda: clock.wake_by(purge_at))


class Retention:
    def __init__(self, db: Database, clock: Clock, share: Share = WHOLE) -> None:
        self._db, self._clock, self._share = db, clock, share
        self._used: TTLCache[int, bool] = TTLCache(100_000, HOUR, steady)

    async def note_servers(self, *, present: set[int], removed: set[int]) -> None:
        purge_at = self._clock.now() + DAYS_KEPT * DAY
        async with self._db.transaction() as sql:
            await retention.mark_present(sql, present)
            await retention.mark_removed(sql, removed, purge_at)
        self._clock.wake_by(purge_at)

    async def take_roll(self, present: set[int]) -> None:
        """A removal while the bot was down shows only as a gap in its list of servers."""
        missing = await retention.known(self._db.live, self._share) - present
        await self.note_servers(present=present, removed=missing)

    async def note_use(self, server: int) -> None:
        """For what is on no roll: a conversation, or a server with only the commands."""
        if server not in self._used:
            await retention.put_off(self._db, server, purge_at_after_use(server, self._clock.now()))
            self._used[server] = True

    async def note_absence(self, server: int) -> None:
        """Start a server's countdown. `note_use` only renews one, and `enter` stops it."""
        if await retention.is_kept_for_good(self._db.live, server):
            await self.note_servers(present=set(), removed={server})

    async def note_departure(self, sql: Sql, server: int) -> None:
        """A conversation's own ID can point to a person, so it goes with the last of them."""
        if is_conversation(server):
            purge_at = self._clock.now() + DAY  # time to show how its tables ended
            await retention.hasten_if_deserted(sql, server, purge_at)
            sql.afterwards.append(lambda: self._clock.wake_by(purge_at))
            self._used.pop(server, None)

    async def purge_some(self, server: int) -> None:
        if await retention.purge_some(self._db, server, self._clock.now()):
            self._clock.wake_by(self._clock.now())
        else:
            await self._db.empty_log()
