"""Deciding when to purge (delete) a server's data, and clearing up after a deleted channel.

A conversation is a DM, or a channel of a server that has not added the app. It is stored as if it
were a server.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from cachetools import TTLCache

from bot.model.messages import LOBBIES, NOTICES
from bot.model.place import Place, is_conversation
from bot.model.shards import ShardRange
from bot.model.storage import NotSaved
from bot.model.table import Closing
from bot.play.clock import DAY, HOUR, MINUTE, Clock, monotonic
from bot.store import messages, retention, servers, tables
from bot.store.database import Sql

if TYPE_CHECKING:
    from bot.play.services import Services

DAYS_KEPT = 30  # after the bot is removed from a server
DAYS_UNUSED = 365  # for a conversation, since Discord never reports a removal from one


def _purge_at_after_use(server: int, now: float) -> float:
    return now + (DAYS_UNUSED if is_conversation(server) else DAYS_KEPT) * DAY


async def store_server(sql: Sql, server: int, clock: Clock) -> None:
    """Store a server that is being used. For a conversation, restart the countdown to its purge."""
    if not is_conversation(server):
        await servers.save_in_use(sql, server)
        return
    purge_at = _purge_at_after_use(server, clock.now())
    await servers.save_in_use(sql, server, purge_at, clock.downtime)
    sql.on_commit.append(lambda: clock.wake_by(purge_at))


class Retention:
    def __init__(self, services: "Services") -> None:
        self._services, self._db, self._clock = services, services.db, services.clock
        self._feature_tables = {t: k for f in services.features for t, k in f.server_tables.items()}
        self._used_lately: TTLCache[int, bool] = TTLCache(100_000, HOUR, monotonic)
        # Whether Discord has said that the bot is not in a server. No other server is purged.
        self.lacks_bot: Callable[[int], bool] = lambda server: False
        # Called with a server whose joining or leaving could not be saved.
        self.on_unsaved: Callable[[int], None] = lambda server: None

    async def note_servers(self, *, present: set[int], removed: set[int]) -> None:
        """Cancel the purge of the servers that have the bot, and schedule it for those removed."""
        try:
            async with self._db.transaction() as sql:
                await self._save_presence(sql, present, removed)
        except NotSaved:
            for server in present | removed:
                self.on_unsaved(server)

    async def save_server_list(self, present: set[int], shard: ShardRange | None = None) -> None:
        """Note all the servers that have the bot, on one shard or else on all of this process's.

        A removal while the bot was disconnected shows only as a gap in that list.
        """
        async with self._db.transaction() as sql:
            stored = await retention.stored_servers(sql, shard or self._services.shards)
            await self._save_presence(sql, present, stored - present)

    async def _save_presence(self, sql: Sql, present: set[int], removed: set[int]) -> None:
        purge_at = self._clock.now() + DAYS_KEPT * DAY
        await retention.cancel_purge(sql, present)
        await retention.schedule_purge(sql, removed, purge_at)
        sql.on_commit.append(lambda: self._clock.wake_by(purge_at))

    async def note_use(self, server: int) -> None:
        """Put off the purge of a conversation, or of a server that added the app but no bot."""
        if server not in self._used_lately:
            purge_at = _purge_at_after_use(server, self._clock.now())
            await retention.renew_countdown(self._db, server, purge_at, self._clock.downtime)
            self._used_lately[server] = True

    async def note_commands_only(self, server: int) -> None:
        """Start the countdown of a server that has just used the commands without the bot.

        This is needed because `note_use` only renews a countdown, and `store_server` stops it.
        """
        if await retention.has_no_countdown(self._db.live, server):
            purge_at = _purge_at_after_use(server, self._clock.now())
            await retention.start_countdown(self._db, server, purge_at, self._clock.downtime)
            self._clock.wake_by(purge_at)

    async def note_departure(self, sql: Sql, server: int) -> None:
        """Purge a conversation within a day if all its members have now deleted their data.

        The conversation's own ID could identify them.
        """
        if is_conversation(server):
            purge_at = self._clock.now() + DAY  # time to show how its tables ended
            await retention.hasten_if_deserted(sql, server, purge_at)
            sql.on_commit.append(lambda: self._clock.wake_by(purge_at))
            self._used_lately.pop(server, None)

    async def purge_some(self, server: int) -> None:
        """Delete the next batch of a server's data, unless the bot may still be in the server."""
        now = self._clock.now()
        async with self._db.transaction() as sql:
            await retention.add_downtime(sql, server, self._clock.downtime)
            if not (is_conversation(server) or self.lacks_bot(server)):
                await retention.postpone_purge(sql, server, until=now + MINUTE)
                return
        if await retention.purge_some(self._db, server, now, self._feature_tables):
            self._clock.wake_by(self._clock.now())
        else:
            await self._db.empty_log()

    async def clear_channel(self, place: Place) -> None:
        """Delete a deleted channel's lobbies and notices, and close its tables with no result."""
        services, db = self._services, self._db
        for table_id in await tables.moved_to(db.live, place):  # those shown in this thread
            await services.dealer.abandon(table_id, Closing.THREAD_GONE)
        async with db.transaction() as sql:
            for kind in (LOBBIES, NOTICES):
                await messages.delete_in(sql, kind, place)
            for feature in services.features:
                await feature.channel_deleted(services, sql, place)
        for table_id in await tables.in_channel(db.live, *place):
            await services.dealer.abandon(table_id, Closing.CHANNEL_GONE)
            await tables.delete(db, table_id)
