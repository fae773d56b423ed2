"""A client's shards: connecting them quickly, and knowing which are cut off."""

import asyncio
import logging
from collections.abc import Sequence
from typing import Any

import discord
from discord.ext import commands

from bot.delivery.pressed import set_message_aside
from bot.model.shards import ALL_SHARDS, TIME_SHIFT, ShardRange
from bot.play.clock import monotonic
from bot.runtime.sharding.identifies import Identifies
from bot.runtime.sharding.link import Link
from bot.runtime.sharding.sessions import SessionLimit
from bot.runtime.stopping import Work, cancel_all
from bot.store.postgres.peers import Peers

log = logging.getLogger(__name__)

_SILENCE_SECONDS = 20  # a socket that hears nothing for this long is given up


class ShardedBot(commands.AutoShardedBot):
    """discord.py's sharded bot, but each shard connects and reconnects by its own `Link`."""

    def __init__(self, shards: ShardRange, peers: Peers | None = None, **options: Any) -> None:
        if shards != ALL_SHARDS:
            options |= {"shard_ids": list(shards.numbers), "shard_count": shards.total}
        super().__init__(commands.when_mentioned, heartbeat_timeout=_SILENCE_SECONDS, **options)
        self.identifies = Identifies(peers)
        self.sessions = SessionLimit(self)
        self.connected: set[int] = set()
        self._dropped_at: dict[int, float] = {}
        self._links: list[Link] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._has_ended = False
        self._connection.parsers["READY"] = self._parse_ready
        self._connection.parsers["INTERACTION_CREATE"] = self._parse_interaction

    @property
    def own_shards(self) -> Sequence[int]:
        return self.shard_ids or range(self.shard_count or 1)

    @property
    def offline(self) -> set[int]:
        """The shards that are cut off, or have yet to connect."""
        return set(self.own_shards) - self.connected

    def shard_of(self, server: int) -> int:
        return (server >> TIME_SHIFT) % (self.shard_count or 1)

    def servers_on(self, shard: int) -> set[int]:
        """Return the shard's servers that have the bot, including any that are unavailable."""
        return {guild.id for guild in self.guilds if guild.shard_id == shard}

    def note_limits(self, limits: discord.SessionStartLimits) -> None:
        self.identifies.buckets = limits.max_concurrency
        self.sessions.note(limits)

    async def connect(self, *, reconnect: bool = True) -> None:
        """Connect the shards, and wait until one fails for good.

        Cancelling this leaves the shards connected until `close`, so that moves under way can
        finish.
        """
        shards = list(self.own_shards)
        self._connection.shard_count, self._connection.shard_ids = self.shard_count, shards
        self._links = [Link(self, shard, self.identifies, self.sessions) for shard in shards]
        tasks = [self._start_task(link.keep_connected()) for link in self._links]
        ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        for task in ended:
            if not task.cancelled():
                task.result()

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        await self.identifies.wait_for_turn(shard_id or 0)

    async def on_shard_connect(self, shard: int) -> None:
        self.connected.add(shard)
        if (dropped_at := self._dropped_at.pop(shard, None)) is not None:
            log.info("Shard %d is back, after %.1f s", shard, monotonic() - dropped_at)
        elif len(self.own_shards) > 1:
            counts = len(self.connected), len(self.own_shards)
            log.info("Shard %d is connected and serving (%d of %d)", shard, *counts)

    on_shard_resumed = on_shard_connect

    async def on_shard_disconnect(self, shard: int) -> None:
        if shard in self.connected:  # this event comes again at each failed try
            self.connected.remove(shard)
            self._dropped_at[shard] = monotonic()
            self.dispatch("shard_drop")
            log.warning("Shard %d dropped its connection to Discord, and is reconnecting", shard)

    async def close(self) -> None:
        """End every task before returning, since the database is closed next."""
        self._has_ended = True
        await cancel_all(self._tasks)
        await asyncio.gather(*(link.hang_up() for link in self._links))
        await super().close()

    def _parse_ready(self, ready: Any) -> None:
        """Drop the servers that removed the bot while the shard was offline, then parse READY."""
        shard, state = ready["shard"][0], self._connection
        for server in self.servers_on(shard) - {int(each["id"]) for each in ready["guilds"]}:
            state._remove_guild(state._guilds[server])
        self.dispatch("shard_identified", shard)
        state.parse_ready(ready)

    def _parse_interaction(self, event: Any) -> None:
        set_message_aside(event)
        self._connection.parse_interaction_create(event)

    def _schedule_event(self, *arguments: Any, **keywords: Any) -> asyncio.Task[None]:
        """Track the task that discord.py starts for each event handler, so that `close` ends it."""
        return self._own(super()._schedule_event(*arguments, **keywords))

    def _start_task(self, work: Work) -> asyncio.Task[None]:
        return self._own(asyncio.create_task(work))

    def _own(self, task: asyncio.Task[None]) -> asyncio.Task[None]:
        """Have `close` end the task. After `close`, it is cancelled before it starts."""
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        if self._has_ended:
            task.cancel()
        return task
