"""`warbot demo`: the real bot behind SimCord's preview page, with no token."""

import asyncio
import logging
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import discord
import simcord

from bot.cli.client import Warbot
from bot.cli.fault import Fault
from bot.cli.logs import start_logging
from bot.cli.stopping import stop_signal, until
from bot.delivery.reach import now
from bot.play.club import Club, secret_seed
from bot.store.database import open_database

SAMPLES = ("Ana (sample)", "Ben (sample)", "Cy (sample)", "Dee (sample)")
_WELCOME = (
    "**This is a simulator, not Discord.** The bot is real, and the four members are samples.\n"
    "Type `/challenge` below and pick an opponent. Pick me to play alone, or switch between the"
    " members in the toolbar to play every side."
)


class Stage(NamedTuple):
    env: simcord.Env
    preview: simcord.Preview
    channel: simcord.ChannelHandle
    members: list[simcord.MemberActor]


def demo(port: int) -> int:
    start_logging(level=logging.WARNING)
    try:
        asyncio.run(_serve(port))
    except (OSError, simcord.SetupError) as error:
        raise Fault(f"The demo could not start: {error}. Try another --port.") from None
    return 0


async def _serve(port: int) -> None:
    stop = stop_signal()
    async with open_demo(port) as stage:
        print("This is a simulator, not Discord. Its members are samples, and nothing is kept.")
        print(f"Open {stage.preview.url}\nCtrl-C stops it.", flush=True)
        await until(stop, keep_time(stage))


@asynccontextmanager
async def open_demo(
    port: int = 0, new_seed: Callable[[], bytes] = secret_seed
) -> AsyncIterator[Stage]:
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="warbot-demo-"))
        db = await stack.enter_async_context(open_database(Path(folder, "demo.db")))
        bot = Warbot(Club(db, now, new_seed))
        env = await stack.enter_async_context(simcord.run(bot, shard_count=1))
        env.backend.bot_user.name = "Warbot"
        server = env.create_guild("Simulator")
        channel = server.create_text_channel("war-simulator")
        may = discord.Permissions(manage_guild=True, manage_messages=True)
        role = server.create_role("Managers", permissions=may)
        members = [server.add_member(env.create_user(name), roles=[role]) for name in SAMPLES]
        await env.settle()
        await bot.get_partial_messageable(channel.id).send(_WELCOME)
        preview = env.preview(channel, viewers=members, layout="channel", port=port)
        yield Stage(env, await stack.enter_async_context(preview), channel, members)


async def keep_time(stage: Stage) -> None:
    """The simulator's clock stands still unless it is moved."""
    while True:
        await asyncio.sleep(1)
        with suppress(simcord.SetupError):  # a press is being handled, so skip a beat
            calls = len(stage.env.http_requests)
            await stage.env.advance_time(1)
            # The page turns presses away while it refreshes, so do that only for news.
            if len(stage.env.http_requests) != calls:
                await stage.preview.refresh()
