"""`WARBOT_BACKUPS`: one backup for each day, in UTC, on which the bot runs."""

import asyncio
import logging
from pathlib import Path

from discord import utils

from bot.play.clock import MINUTE
from bot.store.backups import back_up_daily, daily_name
from bot.store.files import UnusableDatabase

log = logging.getLogger(__name__)

_LOOK_SECONDS = 10 * MINUTE


async def keep_backing_up(database: Path, folder: Path) -> None:
    """The folder is the only record, so a restart neither skips a day nor repeats one."""
    while True:
        target = daily_name(database, folder, utils.utcnow().date())
        try:
            if not await asyncio.to_thread(target.exists):  # the folder may be on a slow mount
                await asyncio.to_thread(back_up_daily, database, target)
                log.info("Made and verified the backup %s", target)
        except (UnusableDatabase, OSError) as error:
            log.error("%s The bot will try again in %d minutes.", error, _LOOK_SECONDS / MINUTE)
        await asyncio.sleep(_LOOK_SECONDS)
