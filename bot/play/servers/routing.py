"""Noting which shard gets a conversation's interactions, so that its process runs the timers too.

A conversation is a DM, or a channel of a server that lacks the bot. A DM's interactions come on
shard 0. Such a channel's may come on that server's shard.
"""

from math import inf

from cachetools import TTLCache

from bot.model.place import is_conversation
from bot.model.shards import ShardRange
from bot.play.clock import HOUR, Clock, monotonic
from bot.store import servers
from bot.store.database import Database


class ShardRouting:
    def __init__(self, db: Database, clock: Clock, shards: ShardRange) -> None:
        self._db, self._clock, self._shards = db, clock, shards
        self._routed: TTLCache[int, bool] = TTLCache(100_000, HOUR, monotonic)

    async def note(self, conversation: int, inside: int | None) -> None:
        """Store which shard a conversation's interactions arrive on.

        `inside` is the ID of the server that the conversation's channel is in, or None for a DM.
        """
        if self._shards.is_all or not (inside and is_conversation(conversation)):
            return
        if conversation in self._routed:
            return
        if (stored := await servers.home_of(self._db.live, conversation)) is None:
            return
        # If we do not run that server's shard, Discord must have sent the interaction on shard 0.
        home = inside if self._shards.holds(inside) else 0
        if stored != home:
            await servers.save_home(self._db, conversation, home)
            self._clock.wake_by(-inf)  # look for this conversation's deadlines at once
        self._routed[conversation] = True
