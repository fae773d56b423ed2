"""The Discord client, which brings together the services, the cogs and the timers."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from itertools import count
from typing import Any

import discord
from discord import app_commands

from bot.delivery.feature import Feature
from bot.delivery.gate import speak_as
from bot.delivery.services import BotServices
from bot.delivery.timers import Timers
from bot.delivery.transport import call_once
from bot.model.settings import NO_LINKS, Links
from bot.model.shards import ALL_SHARDS, ShardRange
from bot.model.storage import NotSaved
from bot.play.services import secret_seed
from bot.runtime.features import FEATURES
from bot.runtime.registration import keep_registering, set_install_types
from bot.runtime.sharding.rate_limit import SharedRateLimit
from bot.runtime.sharding.shards import ShardedBot
from bot.runtime.stopping import cancel_all
from bot.store.database import Database
from bot.store.postgres.peers import Peers
from cogs.base import WarCog
from cogs.gameplay import GameplayCog
from cogs.leaderboard import LeaderboardCog
from cogs.lobby import LobbyCog
from cogs.privacy import PrivacyCog
from cogs.router import Router
from cogs.rules import RulesCog
from cogs.settings import SettingsCog

log = logging.getLogger(__name__)

PressHandler = Callable[[discord.Interaction], Awaitable[None]]
CORE_COGS = (LobbyCog, GameplayCog, RulesCog, LeaderboardCog, SettingsCog, PrivacyCog)
# How long `close` waits for the moves under way: with SQLite, and with PostgreSQL.
_DRAIN_SECONDS = 7  # Docker kills a container ten seconds after asking it to stop
_HANDOVER_SECONDS = 4  # so that a standby has its first shard within six seconds
_SAVE_RETRY_SECONDS = 5
_REGISTER_SECONDS = 20


class _Tree(app_commands.CommandTree[Any]):
    async def interaction_check(self, interaction: discord.Interaction, /) -> bool:
        """Switch to the member's language.

        This is done here because a cog's check does not run before autocomplete or error handlers.
        """
        speak_as(interaction)
        return True


class Warbot(ShardedBot):
    def __init__(
        self,
        db: Database,
        new_seed: Callable[[], bytes] = secret_seed,
        shards: ShardRange = ALL_SHARDS,
        links: Links = NO_LINKS,
        peers: Peers | None = None,
        features: Sequence[Feature] = FEATURES,
    ) -> None:
        self.trace = call_once.trace()
        super().__init__(
            shards,
            peers,
            help_command=None,
            tree_cls=_Tree,
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            guild_ready_timeout=0.5,
            http_trace=self.trace,
        )
        self.services = services = BotServices(self, db, new_seed, shards, features, links)
        self.gate, self.timers, self._peers = services.gate, Timers(services), peers
        cogs = (*CORE_COGS, *(feature.cog for feature in features if feature.cog))
        self._cogs = [cog(services) for cog in cogs]
        self.answer_press: PressHandler = Router(self.gate, self._cogs).dispatch  # metrics wrap it
        self.tree.error(self.gate.fail)
        self._lists_saved: set[int] = set()  # shards whose server list is saved for this session
        services.retention.lacks_bot = self._is_known_absent
        services.retention.on_unsaved = self._resave_server_list

    async def setup_hook(self) -> None:
        if self._peers and not self.services.shards.is_all:
            self._start_task(SharedRateLimit(self.services.limiter, self._peers).keep_bidding())
        await self.services.scheduler.resume()
        await self.services.erasure.wipe_all()  # a busy bot may have had no idle moment for it
        for cog in self._cogs:
            await self.add_cog(cog)
            for command in cog.built_commands() if isinstance(cog, WarCog) else ():
                self.tree.add_command(command)
        set_install_types(self)
        await self.register_commands()

    async def register_commands(self) -> None:
        """Register in the background, so that a long rate limit holds up no game."""
        task = self._start_task(keep_registering(self, self._peers))
        if self._peers:  # do not wait, since a process that has died may still hold the turn
            return
        # As a rule it is quick, and then the commands exist by the time that the bot is ready.
        await asyncio.wait([task], timeout=_REGISTER_SECONDS)
        if task.done():
            task.result()
        else:
            log.warning("The commands are not registered yet. The bot connects, and keeps trying.")

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            await self.answer_press(interaction)
            await self.gate.after_interaction(interaction)

    async def on_app_command_completion(self, interaction: discord.Interaction, _: object) -> None:
        await self.gate.after_interaction(interaction)

    async def on_shard_identified(self, shard: int) -> None:
        self._lists_saved.discard(shard)
        self._start_task(self._save_server_list(shard))

    def _resave_server_list(self, server: int) -> None:
        self._start_task(self._save_server_list(self.shard_of(server)))

    async def _save_server_list(self, shard: int) -> None:
        """Save which of the shard's servers have the bot, however many tries that takes."""
        shards = ShardRange(shard, shard, self.shard_count or 1)
        for failures in count():
            try:
                await self.services.retention.save_server_list(self.servers_on(shard), shards)
            except NotSaved as error:
                if not failures:
                    log.warning("Could not note which servers have the bot, retrying: %s", error)
                await asyncio.sleep(_SAVE_RETRY_SECONDS)
            else:
                self._lists_saved.add(shard)
                return

    def _is_known_absent(self, server: int) -> bool:
        """Whether the bot is certainly not in this server.

        The answer is False while the server's shard is offline, since the bot may have been added.
        """
        shard = self.shard_of(server)
        is_current = shard in self.connected and shard in self._lists_saved
        return is_current and self.get_guild(server) is None

    async def on_shard_disconnect(self, shard: int) -> None:
        await super().on_shard_disconnect(shard)
        self.timers.offline = self.offline

    async def on_shard_connect(self, shard: int) -> None:
        """Start the timers and the outbox with the first shard, since they need no other."""
        await super().on_shard_connect(shard)
        self.timers.offline = self.offline
        if not (self.timers.loop.is_running() or self.gate.closing):
            self.timers.loop.start()

    on_shard_resumed = on_shard_connect

    async def close(self) -> None:
        """Finish the moves under way first, since closing would cut off their replies."""
        self.gate.closing = True
        self.timers.loop.cancel()
        with suppress(TimeoutError):
            async with asyncio.timeout(_HANDOVER_SECONDS if self._peers else _DRAIN_SECONDS):
                while under_way := self._under_way():
                    await asyncio.wait(under_way)
        await cancel_all(self._under_way())  # the next start shows what they had yet to show
        await super().close()

    def _under_way(self) -> set[asyncio.Task[Any]]:
        tasks = {*self.gate.under_way, *self.timers.under_way, *self.services.outbox.under_way}
        loop = self.timers.loop.get_task()
        return tasks | {loop} if loop and not loop.done() else tasks
