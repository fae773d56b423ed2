"""Kill the bot at random moments under load, and check its database against what was shown.

A process that is killed leaves its writes with the system, so this says nothing of a power cut.
"""

import argparse
import asyncio
import sys

from tests.faults.kills import kill_under_load
from tests.standin import BotProcess, Discord


async def measure(options):
    async with Discord(history=False) as discord, BotProcess(discord) as bot:
        toll = await kill_under_load(bot, **vars(options))
    for name, count in vars(toll).items():
        print(f"{name.replace('_', ' ').capitalize():<16}{count:>9,}")
    for breach in sorted(set(discord.breaches)):
        print(f"Breach: {breach}", file=sys.stderr)
    return bool(toll.moves_lost or toll.results_doubled or discord.breaches)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--tables", type=int, default=20, help="played by hand at once")
    parser.add_argument("--seed", type=int, default=0, help="for the moments")
    sys.exit(asyncio.run(measure(parser.parse_args())))


if __name__ == "__main__":
    main()
