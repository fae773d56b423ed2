"""`warbot export` and `warbot forget`, which do for a member what `/privacy` does."""

import asyncio
import sys
import time
from typing import NoReturn

from bot.cli.questions import agrees, has_terminal
from bot.model.member import Member
from bot.model.shards import ALL_SHARDS, ShardRange
from bot.model.storage import NotSaved
from bot.play.members import export as exporting
from bot.play.services import Services
from bot.runtime.config import Config, SetupError
from bot.runtime.features import FEATURES
from bot.store import members
from bot.store.database import Database
from bot.store.opening import is_owned, open_store
from bot.store.reading import read_store
from bot.store.sqlite.backups import DAYS_KEPT
from bot.ui.privacy import as_json

_STOP_FIRST = (
    "The bot is running, so nothing was deleted. Stop the bot, use this command again, then start"
    " the bot. Games in progress are kept."
)
_FORGOTTEN = (
    "Deleted. Their past games now show “Former member”. Start the bot again soon: it then updates"
    " their games in Discord, and takes back any champion role.\nBackups still hold their data."
    f" The running bot deletes its own backups within {DAYS_KEPT} days. It never deletes those that"
    " you made."
)


async def export_member(config: Config, user: int) -> None:
    """Print the file that `/privacy` would send."""
    async with read_store(config.database) as db:
        data = await exporting.export(Services(db, time.time, features=FEATURES), user)
    sys.stdout.buffer.write(as_json(data) + b"\n")
    if not data["servers"]:
        print(_nothing_about(user), file=sys.stderr)


def forget_member(config: Config, user: int, *, confirmed: bool) -> None:
    """Run `warbot forget`: delete a user's data, asking first unless `confirmed`."""
    if not (records := asyncio.run(_records_of(config, user))):
        print(_nothing_about(user))
        return
    if any(member.is_bot for member in records):
        raise SetupError(f"{user} is the bot's own ID, so nothing was deleted.")
    if asyncio.run(is_owned(config.database, config.shards)):
        _refuse_while_running()
    if confirmed or _confirm(user, records):
        asyncio.run(_open_and_forget(config, user))
        print(_FORGOTTEN)
    else:
        print("Nothing was deleted.")


async def forget(db: Database, users: set[int], shards: ShardRange = ALL_SHARDS) -> None:
    """Delete the users' data from the database of a stopped bot."""
    services = Services(db, time.time, shards=shards, features=FEATURES)
    # Ending a game counts as a sign that the bot was up. Unless the time since it stopped is first
    # recorded as downtime, every other game would be found idle at the next start.
    await services.scheduler.resume()
    for user in users:
        await services.erasure.forget(user)
    await services.erasure.wipe_all()
    await db.empty_log()


def _nothing_about(user: int) -> str:
    return f"The bot stores nothing about the user {user}."


async def _records_of(config: Config, user: int) -> list[Member]:
    async with read_store(config.database) as db:
        return list((await members.everywhere(db.records, user)).values())


def _confirm(user: int, records: list[Member]) -> bool:
    if not has_terminal():
        raise SetupError("Nothing was deleted. To delete without being asked, add --yes.")
    # `repr` keeps a name's control characters from reaching the terminal.
    names = ", ".join(sorted({repr(member.name) for member in records}))
    print(f"The user {user} is stored as {names}. Servers and DMs: {len(records)}.")
    print("They will lose their stats and trophies, and surrender any game. This cannot be undone.")
    return agrees("Delete their data?", default=False)


async def _open_and_forget(config: Config, user: int) -> None:
    try:
        async with open_store(config.database, config.shards, _refuse_while_running) as db:
            await forget(db, {user}, config.shards)
    except NotSaved as error:
        raise SetupError(f"The database failed: {error}. Use this command again.") from None


def _refuse_while_running() -> NoReturn:
    raise SetupError(_STOP_FIRST)
