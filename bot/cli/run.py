"""`warbot run`."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from bot.cli.backups import keep_backing_up
from bot.cli.client import Warbot
from bot.cli.config import NO_DAILY_BACKUPS, Config
from bot.cli.connection import explained_failures, invite_link, log_in
from bot.cli.logs import start_logging
from bot.cli.owning import owning
from bot.cli.stopping import STOP_SECONDS, meanwhile, stop_signal, until
from bot.cli.tuning import run_tuned
from bot.delivery.reach import now
from bot.model.links import Links
from bot.play.club import Club
from bot.store.backups import check_folder
from bot.store.database import Database
from bot.store.postgres.peers import Peers
from bot.ui.pictures.table import warm_up
from bot.ui.text import counted


def run(config: Config) -> int:
    config.check_token()
    if config.backups:  # now, rather than when a standby takes over
        config.database_file(NO_DAILY_BACKUPS)
    start_logging(config.token)
    run_tuned(_serve(config))
    print("Stopped. Every game is saved.")
    return 0


async def _serve(config: Config) -> None:
    stop = stop_signal(within=STOP_SECONDS)
    print(_describe_database(config), flush=True)
    # The database is outermost, so that it outlasts every handler and is always closed.
    async with owning(config, stop) as db:
        if db:
            await _serve_from(db, config, stop)


async def _serve_from(db: Database, config: Config, stop: asyncio.Event) -> None:
    links = Links(config.privacy_url, config.terms_url, config.support_url)
    peers = None if isinstance(config.database, Path) else Peers(db, config.share)
    async with (
        Warbot(Club(db, now, share=config.share), links, peers) as bot,
        _looked_after(bot, config),
    ):
        with explained_failures():
            await until(stop, _play(bot, config))


@asynccontextmanager
async def _looked_after(bot: Warbot, config: Config) -> AsyncIterator[None]:
    async with AsyncExitStack() as stack:
        if config.status:
            from bot.cli.status import serving_status  # only a host who asks for it loads it

            await stack.enter_async_context(serving_status(bot, config.status))
            print(f"Status: http://{config.status}/healthz and /metrics", flush=True)
        if config.backups:
            check_folder(config.backups)
            await stack.enter_async_context(
                meanwhile(_back_up(bot, config.database_file(NO_DAILY_BACKUPS), config.backups))
            )
            print(f"Daily backups: {config.backups}", flush=True)
        yield


async def _back_up(bot: Warbot, database: Path, folder: Path) -> None:
    await bot.wait_for("shard_ready")  # a start that fails must not use up the day's backup
    await keep_backing_up(database, folder)


def _describe_database(config: Config) -> str:
    if not isinstance(config.database, Path) or config.database.exists():
        return f"Database: {config.database}"
    return (
        f"Creating a new database: {config.database}\n"
        "If you had games before, stop, then start from their folder or set WARBOT_DATABASE."
    )


async def _play(bot: Warbot, config: Config) -> None:
    async def on_ready() -> None:
        servers = counted(len(bot.guilds), "server")
        print(f"Ready as {bot.user}, in {servers}. Ctrl-C stops the bot.", flush=True)

    await asyncio.gather(log_in(bot, config), warm_up())
    gc.freeze()  # all that is there by now stays, so no pause need sift it
    print(f"Invite the bot to a server: {invite_link(bot)}", flush=True)
    bot.add_listener(on_ready)
    await bot.connect()
