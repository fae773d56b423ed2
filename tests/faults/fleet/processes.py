"""Two owners of a shard each, and one standby."""

import time

from tests.standin import BotProcess, until

SHARDS = (0, 1)


class Fleet:
    def __init__(self, discord, url):
        self.discord, self.url = discord, url
        self.owners, self.standby, self._processes = [], None, []

    async def __aenter__(self):
        try:
            self.owners = [await self._start(shard) for shard in SHARDS]
            for owner in self.owners:
                await owner.ready()
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_):
        for process in self._processes:
            await process.close()

    @property
    def output(self):
        return "".join(process.output for process in self._processes)

    async def stand_by_for(self, shard):
        self.standby = standby = await self._start(shard)
        await until(lambda: "Standing by" in standby.output or not standby.running)
        if not standby.running:
            raise RuntimeError(f"the standby ended:\n{standby.output}")

    async def take_over(self, shard, how):
        """End the shard's owner, and wait until the standby serves in its place.

        Return the seconds to its identify, which follows its winning the lock.
        """
        owner, heir, gateway = self.owners[shard], self.standby, self.discord.gateway
        if not owner.running:
            raise RuntimeError(f"an owner ended by itself:\n{owner.output}")
        began = time.monotonic()
        await owner.stop(how)
        await heir.ready()
        connected = max(each.at for each in gateway.identifies if each.shard == shard)
        for request in list(self.discord.unanswered):
            if gateway.shard_of(request.channel.server.id) == shard and request.began < connected:
                request.abandon()
        self.owners[shard] = heir
        return connected - began

    async def _start(self, shard):
        env = {"WARBOT_SHARDS": f"{shard}/{len(SHARDS)}"}
        self._processes.append(process := BotProcess(self.discord, database=self.url, env=env))
        return await process.start(wait=False)
