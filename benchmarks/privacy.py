"""What `/privacy` costs everyone else: `python -m benchmarks.privacy [MEMBERS [GAMES]]`.

The real bot runs on SQLite, with a million members. One of them is in 20 servers and has played
50,000 games. They ask for their file and then delete their data, while a bystander flips.
"""

import asyncio
import io
import itertools
import random
import sqlite3
import sys
import time
import zipfile
from contextlib import closing
from statistics import median

import orjson

from benchmarks.crowd import War, answered
from bot.store import wipes
from bot.store.sqlite.database import migrate, open_database
from tests.standin import BotProcess, Discord, until

LONGEST_WAIT = 0.25  # seconds
SERVERS, OWN_SERVERS = 2000, 20
FIRST_SERVER, NAME = 10**18, "Wilhelmina"
SECONDS = 120  # for the file to come, or for the name to go


def fill(path, user, members, games):
    """Write the rows of that many members, and of that many games between the first two."""
    migrate(path)
    chance, own = random.Random(1), range(0, members, members // OWN_SERVERS)

    def member(key):
        if key in own:
            return key, FIRST_SERVER + own.index(key), user, NAME
        server = FIRST_SERVER + (key > 1) * chance.randrange(SERVERS)
        return key, server, chance.randrange(10**17, 2 * user), f"Member {key}"

    numbers = range(1, games + 1)
    with closing(sqlite3.connect(path)) as sql, sql:
        sql.executescript("PRAGMA cache_size = -500000; PRAGMA secure_delete = ON")
        servers = [(FIRST_SERVER + number,) for number in range(SERVERS)]
        sql.executemany("INSERT INTO servers (id) VALUES (?)", servers)
        sql.executemany(
            "INSERT INTO members (id, server, user, name, is_bot) VALUES (?, ?, ?, ?, 0)",
            map(member, range(members)),
        )
        sql.executemany(
            "INSERT INTO games (id, table_id, server, season, ended_at, variant, duel, crowd,"
            " length, seed, log, players, places, battles) VALUES"
            " (?1, ?1, ?2, 1, ?3, 'classic', '', '', 'full', ?4, '[]', '[0,1]', '[1,2]', 440)",
            ((n, FIRST_SERVER, time.time(), chance.randbytes(32)) for n in numbers),
        )
        sql.executemany(
            "INSERT INTO results VALUES (0, ?, 1, 1, 12, 10, 1, 0, 'classic', 440, 0)", zip(numbers)
        )


async def beside(table, work):
    """Flip twenty times a second until the work is done. Return the work's result and the waits."""
    task, waits = asyncio.create_task(work), []
    while not task.done():
        waits.append((await table.press()).latency or table.channel.discord.deadline)
        await asyncio.sleep(0.05)
    print(f"  A bystander's {len(waits)} presses: median {median(waits) * 1000:.0f} ms,", end=" ")
    print(f"slowest {max(waits) * 1000:.0f} ms")
    return task.result(), waits


async def download(member, channel):
    """Run `/privacy` and wait for its file. Return the first answer and the file."""

    def files():
        return [file for call in channel.discord.calls for _, file in call.files.values()]

    began, asked = time.monotonic(), await member.slash(channel, "privacy")
    (file,) = await until(lambda: [each for each in files() if each[:4] != b"\x89PNG"], SECONDS)
    print(f"  The answer took {asked.latency * 1000:.0f} ms,", end=" ")
    print(f"and the file of {len(file) / 1e6:.1f} MB {time.monotonic() - began:.1f} s")
    return asked.message, file


def count_results(file):
    if zipfile.is_zipfile(io.BytesIO(file)):
        file = zipfile.ZipFile(io.BytesIO(file)).read("warbot-data.json")
    return sum(len(server["results"]) for server in orjson.loads(file)["servers"])


async def delete(member, page, bot):
    """Delete the member's data, and wait until only the rebuild of the index is left."""
    question = await answered(member.press(page, "Delete my data"))
    began, pressed = time.monotonic(), await member.press(question, "Yes, delete my data")
    await until(lambda: not rows_of(bot, "SELECT 1 FROM wipes WHERE due_at = 0"), SECONDS)
    print(f"  The answer took {pressed.latency * 1000:.0f} ms,", end=" ")
    print(f"and the rows were wiped in {time.monotonic() - began:.1f} s")


async def interrupt_rebuilds(path):
    """Write ever later into a rebuild of the index, until one is over first. Return the waits."""

    async def write_after(seconds):
        await asyncio.sleep(seconds)
        began, was_rebuilding = time.monotonic(), not step.done()
        await db.write("UPDATE pulse SET seen_at = ?", time.time())
        return was_rebuilding and time.monotonic() - began

    waits = []
    async with open_database(path) as db:
        for delay in itertools.count(0.025, 0.025):
            await db.write("INSERT OR IGNORE INTO wipes (id, due_at) VALUES (1, 0)")
            step = asyncio.create_task(wipes.take_step(db, now=0))
            wait, _ = await asyncio.gather(write_after(delay), step)
            if not wait:
                break
            waits.append(wait)
    print(f"  It took {delay:.1f} s. The slowest of {len(waits)} writes: {max(waits):.3f} s")
    return waits


def rows_of(bot, query):
    with closing(sqlite3.connect(f"{bot.database.as_uri()}?mode=ro", uri=True)) as sql:
        return sql.execute(query).fetchall()


def traces_of(member, bot):
    stored = b"".join(file.read_bytes() for file in bot.folder.glob("war.db*"))
    return stored.count(member.name.encode()) + stored.count(member.id.to_bytes(8))


async def measure(members=1_000_000, games=50_000):
    async with Discord() as discord, BotProcess(discord) as bot:
        channel = discord.server().channel()
        member = channel.server.member(NAME)
        await bot.kill()
        for file in bot.folder.glob("war.db*"):
            file.unlink()
        await asyncio.to_thread(fill, bot.database, member.id, members, games)
        await bot.start()
        table = War(discord.server().channel())
        await table.open()

        print(f"/privacy, for a member with {games:,} games")
        (page, file), downloading = await beside(table, download(member, channel))
        assert count_results(file) == games
        assert traces_of(member, bot)

        print(f"Deleting that member's data, among {members:,} members")
        _, deleting = await beside(table, delete(member, page, bot))
        await until(lambda: not rows_of(bot, "SELECT 1 FROM wipes"), SECONDS)
        assert not traces_of(member, bot), "the name or the ID is still in the file"
        await bot.kill()

        print("Rebuilding the index of IDs, which gives way to any write")
        rebuilding = await interrupt_rebuilds(bot.database)
        assert max(downloading + deleting + rebuilding) <= LONGEST_WAIT, (
            "a bystander waited too long"
        )


if __name__ == "__main__":
    asyncio.run(measure(*map(int, sys.argv[1:])))
