"""Discord lets each bucket of shards identify once in five seconds."""

import asyncio
from math import inf

from bot.play.clock import steady

SPACING_SECONDS = 5.1  # a little over, since the network can bring two closer together


class Identifies:
    def __init__(self) -> None:
        self.buckets = 1
        """Discord's `max_concurrency`."""
        self._free_at: dict[int, float] = {}

    def bucket_of(self, shard: int) -> int:
        return shard % self.buckets

    async def wait_for_turn(self, shard: int) -> None:
        """Every identify, first or later, waits here, and is sent as soon as this returns."""
        bucket = self.bucket_of(shard)
        while (wait := self._free_at.get(bucket, -inf) - steady()) > 0:
            await asyncio.sleep(wait)
        self._free_at[bucket] = steady() + SPACING_SECONDS
