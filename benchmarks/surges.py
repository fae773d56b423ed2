"""A bystander's presses while the bot is busy elsewhere: `python -m benchmarks.surges [PART...]`.

loops   200 tables on Auto, under rules that go round for ever
timers  2,000 tables that all came to rest while the bot was offline
purge   the deletion of a server with 20,000 members, and the wiping of their rows
replay  steps through a replay of 20,000 battles (no bystander)
"""

import asyncio
import sys
import time
from statistics import median

from benchmarks import boards
from benchmarks.crowd import War, answered, each, gather_crowd
from bot.engine.game import Game
from bot.engine.rules import MAX_BATTLES, Length, parse_rules
from bot.engine.strategy import play_out
from bot.engine.variants import Variant
from bot.model.member import Member
from bot.model.records import PastGame
from bot.play.clock import HOUR
from bot.play.records.replays import play_again
from bot.store import tables
from bot.ui.records.replay import replay_page
from tests.deals import seeds
from tests.faults.database import downtime, reading
from tests.standin import BotProcess, Discord

LOOPING = parse_rules("pickup=high-first face_down=0")  # among three, nearly every deal does
LIMIT = 600  # seconds


class WarOfThree(War):
    async def open(self, presses=None):
        ana, ben = self.players
        bot = self.channel.discord.bot
        lobby = await answered(ana.slash(self.channel, "challenge", opponent=ben, opponent2=bot))
        self.message = await answered(ben.press(lobby, "Accept"))


def endless_seeds():
    return filter(goes_round, seeds())


def goes_round(seed):
    game, seen = Game.deal(LOOPING, 3, seed), set()
    while not game.outcome and game.battles < 2000:
        if (piles := tuple(tuple(hand.pile) for hand in game.hands)) in seen:
            return True
        seen.add(piles)
        play_out(game, game.battles + 1)
    return False


async def stand_by(bot, is_done):
    """Play five presses a second in a server of one's own, with a result now and then."""
    channel, waits, rss, began = bot.discord.server().channel(), [], 0, time.monotonic()
    while not (done := await is_done()) and time.monotonic() - began < LIMIT:
        table = War(channel)
        await table.open()
        for _ in range(10):
            waits.append((await table.press()).latency or bot.discord.deadline)
            rss = max(rss, bot.rss)
            await asyncio.sleep(0.2)
        question = await answered(table.players[0].press(table.message, "Surrender"))
        waits.append(
            (await table.players[0].press(question, "Surrender")).latency or bot.discord.deadline
        )
    seconds, usual, slowest = time.monotonic() - began, median(waits) * 1000, max(waits) * 1000
    print(f"  {'Done' if done else 'NOT done'} in {seconds:.0f} s, in {rss / 1e6:.0f} MB")
    print(f"  A bystander's {len(waits)} presses: median {usual:.0f} ms, slowest {slowest:.0f} ms")


def all_closed(opened):
    async def is_done():
        return not any("Flip" in table.message.enabled for table in opened)

    return is_done


async def stored_tables(sql):
    return [await tables.load(sql, key) for key in await sql.column("SELECT id FROM tables")]


async def loops():
    looping = endless_seeds()
    async with gather_crowd(WarOfThree, 200, rate_limits=True) as crowd:
        opened = await crowd.open(200)
        async with downtime(crowd.bot) as sql:
            for table in await stored_tables(sql):
                table.game = Game.deal(LOOPING, 3, next(looping))
                await tables.save(sql, table, time.time() + HOUR)

        async def go_on_auto(table):
            for player in table.players:
                await player.press(table.message, "Auto")

        starting = asyncio.create_task(each(opened, go_on_auto))
        await stand_by(crowd.bot, all_closed(opened))
        await starting


async def timers():
    async with gather_crowd(War, 2000, rate_limits=True) as crowd:
        opened, discord = await crowd.open(2000), crowd.discord
        async with downtime(crowd.bot) as sql:
            discord.age_tokens(25 * HOUR)
            for table in await stored_tables(sql):
                table.changed_at -= 25 * HOUR
                table.posted = table.posted._replace(token_at=table.posted.token_at - 25 * HOUR)
                await tables.save(sql, table, 0)
            discord.history = True
        await stand_by(crowd.bot, all_closed(opened))
        times = [call.arrived for call in discord.calls_to("channel")]
        busiest = max(sum(start <= other < start + 1 for other in times) for start in times)
        print(f"  {len(times):,} calls as the bot, {busiest} in the busiest second")
        print(f"  {discord.rate_limits.refused} calls got a 429")


async def purge():
    async with Discord(history=False) as discord, BotProcess(discord) as bot:
        await bot.kill()
        for file in bot.folder.glob("war.db*"):
            file.unlink()
        boards.fill(bot.database, 100_000)
        await bot.start()
        async with downtime(bot) as sql:
            await sql.run("UPDATE servers SET due_at = 0 WHERE id = ?", boards.BIG)
        log, largest = bot.database.with_name("war.db-wal"), 0

        async def is_done():
            nonlocal largest
            largest = max(largest, log.stat().st_size)
            async with reading(bot) as sql:
                unfinished = "SELECT 1 FROM servers WHERE id = ? UNION SELECT 1 FROM wipes"
                return not await sql.run(unfinished, boards.BIG)

        await stand_by(bot, is_done)
        print(
            f"  The write-ahead log: {largest / 1e6:.1f} MB at most,",
            f"{log.stat().st_size / 1e6:.1f} MB after",
        )


async def replay():
    players = [Member(n, n, "Sample", False) for n in range(3)]
    variant = Variant("Loop", LOOPING, LOOPING)
    past = PastGame(
        1, 0, variant, Length.FULL, next(endless_seeds()), [], players, (1, 1, 1), MAX_BATTLES, None
    )

    async def step(battle):
        for upload in replay_page(await play_again(past, battle), pictures=True).uploads:
            upload.data(), upload.alt()

    first, *others = [
        await boards.ms(step, battle, times=1) for battle in range(1, MAX_BATTLES, 97)
    ]
    print(
        f"  The first step {first:.0f} ms;",
        f"then median {median(others):.1f} ms, slowest {max(others):.1f} ms",
    )


PARTS = {part.__name__: part for part in (loops, timers, purge, replay)}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        print(name)
        asyncio.run(PARTS[name]())
