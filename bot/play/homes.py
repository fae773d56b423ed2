"""Giving a conversation's deadlines to the process that gets its presses.

A DM comes on shard 0. A channel of a server that lacks the bot may come on that server's shard.
"""

from math import inf

from cachetools import TTLCache

from bot.model.place import is_conversation
from bot.model.share import Share
from bot.play.clock import HOUR, Clock, steady
from bot.store import sharding
from bot.store.database import Database


class Homes:
    def __init__(self, db: Database, clock: Clock, share: Share) -> None:
        self._db, self._clock, self._share = db, clock, share
        self._settled: TTLCache[int, bool] = TTLCache(100_000, HOUR, steady)

    async def note(self, conversation: int, inside: int | None) -> None:
        """An interaction has come from there. `inside` is the server that it names, if any."""
        if self._share.is_whole or not (inside and is_conversation(conversation)):
            return
        if conversation in self._settled:
            return
        stored = await sharding.home_of(self._db.live, conversation)
        if stored is None:
            return
        # Where it came although this process lacks that server's shard, it came on shard 0.
        home = inside if self._share.holds(inside) else 0
        if stored != home:
            await sharding.save_home(self._db, conversation, home)
            self._clock.wake_by(-inf)
        self._settled[conversation] = True
