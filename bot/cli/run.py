"""`warbot run`."""

import asyncio

from bot.cli.client import Warbot
from bot.cli.config import Config
from bot.cli.connection import explained_failures, invite_link, log_in
from bot.cli.logs import start_logging
from bot.cli.stopping import STOP_SECONDS, stop_signal, until
from bot.cli.tuning import run_tuned
from bot.delivery.reach import now
from bot.model.links import Links
from bot.play.club import Club
from bot.store.database import open_database
from bot.ui.pictures.table import warm_up
from bot.ui.text import counted


def run(config: Config) -> int:
    config.check_token()
    start_logging(config.token)
    run_tuned(_serve(config))
    print("Stopped. Every game is saved.")
    return 0


async def _serve(config: Config) -> None:
    stop = stop_signal(within=STOP_SECONDS)
    print(_describe_database(config), flush=True)
    links = Links(config.privacy_url, config.terms_url, config.support_url)
    # The database is outermost, so that it outlasts every handler and is always closed.
    async with open_database(config.database) as db, Warbot(Club(db, now), links) as bot:
        with explained_failures():
            await until(stop, _play(bot, config))


def _describe_database(config: Config) -> str:
    if config.database.exists():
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
    print(f"Invite the bot to a server: {invite_link(bot)}", flush=True)
    bot.add_listener(on_ready)
    await bot.connect()
