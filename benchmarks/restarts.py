"""How long a restart takes, by the number of shards and by Discord's `max_concurrency`."""

import argparse
import asyncio
import time

from benchmarks.crowd import War, answered
from tests.standin import BotProcess, Discord, until


async def restart(shards, concurrency, servers):
    """Seconds from the start to the first answer on shard 0, and to Ready; and of CPU by then."""
    async with Discord(shards=shards, history=False) as discord:
        table, *_ = [War(discord.server().channel()) for _ in range(shards * servers)]
        discord.gateway.max_concurrency = shards  # the first start is not measured
        async with BotProcess(discord) as bot:
            await table.open()
            await bot.kill()
            await until(lambda: not discord.gateway.live)
            discord.gateway.max_concurrency = concurrency
            began = time.monotonic()
            await bot.start(wait=False)
            await until(lambda: 0 in discord.gateway.live)
            await answered(table.press())
            first = time.monotonic() - began
            await bot.ready(timeout=120 + 6 * shards)
            return first, bot.startup_time, bot.cpu_time


async def measure(options):
    print("Shards  Concurrency  First answer   Ready     CPU")
    for case in options.cases:
        shards, concurrency = map(int, case.split("/"))
        first, ready, cpu = await restart(shards, concurrency, options.servers)
        print(f"{shards:>6}{concurrency:>13}{first:>12.1f} s{ready:>6.1f} s{cpu:>6.1f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    cases = ["1/1", "2/1", "5/1", "8/1", "16/16", "32/16"]
    parser.add_argument("cases", nargs="*", default=cases, metavar="SHARDS/CONCURRENCY")
    parser.add_argument("--servers", type=int, default=100, help="on each shard")
    asyncio.run(measure(parser.parse_args()))


if __name__ == "__main__":
    main()
