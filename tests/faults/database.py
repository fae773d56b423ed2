"""The bot's database, from outside its process."""

from contextlib import asynccontextmanager

import aiosqlite
import psutil

from bot.store.database import Sql, open_database
from bot.store.files import read_only


@asynccontextmanager
async def reading(bot):
    async with aiosqlite.connect(read_only(bot.database), uri=True) as connection:
        yield Sql(connection)


async def everything(bot):
    """All that members have changed, once the bot has come to rest."""
    await bot.discord.quiet()
    async with reading(bot) as sql:
        dump = [line async for line in sql.connection.iterdump() if "pulse" not in line]
    # What follows a row's state includes whether it has been shown, which is written late.
    return [line.partition("}'")[0] for line in dump]


@asynccontextmanager
async def downtime(bot, *, wait=True):
    """Kill the bot, lend its database, and start it again."""
    await bot.discord.quiet(0.1)
    await bot.kill()
    async with open_database(bot.database) as db, db.transaction() as sql:
        yield sql
    await bot.start(wait=wait)


@asynccontextmanager
async def locked(bot):
    """Hold the write lock, as a forgotten SQLite shell would."""
    async with aiosqlite.connect(bot.database, isolation_level=None) as connection:
        await connection.execute("BEGIN IMMEDIATE")
        yield


@asynccontextmanager
async def full(bot, room=None):
    """Let no file be written, or with `room` let the write-ahead log take a few more bytes."""
    process, log = psutil.Process(bot.pid), bot.database.with_name(f"{bot.database.name}-wal")
    usual = _, ceiling = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (log.stat().st_size + room if room else 0, ceiling))
    try:
        yield
    finally:
        process.rlimit(psutil.RLIMIT_FSIZE, usual)


def is_not_saved(request):
    return request.ephemeral and "not saved, try again" in request.text
