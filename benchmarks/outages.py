"""On PostgreSQL: how soon a press is refused, play resumes, and a standby takes over."""

import asyncio
import signal
import time
from contextlib import asynccontextmanager

from tests.faults.database import is_not_saved
from tests.faults.duel import Duel
from tests.postgres import Cluster, Relay
from tests.standin import BotProcess, Discord, until

TABLES = 10
BACK = "The database is back"


@asynccontextmanager
async def silent(relay):
    relay.go_silent()
    yield
    relay.mend()


async def outage(name, obstacle, duels):
    async def plays():
        await duel.play_round()
        return await duel.step() > step

    duel = duels[0]
    step, returns = await duel.step(), duel.bot.output.count(BACK)
    async with obstacle:
        presses = await asyncio.gather(*(d.flip(member) for d in duels for member in d.players))
    began = time.monotonic()
    await until(lambda: duel.bot.output.count(BACK) > returns)
    await until(plays)
    print(
        f"{name}: {sum(map(is_not_saved, presses))} of {len(presses)} presses refused, the slowest"
        f" in {max(press.latency for press in presses):.2f} s;"
        f" play went on {time.monotonic() - began:.2f} s after its return"
    )


async def takeover(how, owner):
    """Return the new owner."""
    heir = await BotProcess(owner.discord, database=owner.database).start(wait=False)
    await until(lambda: "Standing by" in heir.output)
    began = time.monotonic()
    await owner.stop(how)
    await heir.ready()
    print(f"{how.name}: the standby was ready after {time.monotonic() - began:.2f} s")
    return heir


async def measure(cluster):
    url = cluster.empty_database()
    async with Discord() as discord, Relay(cluster, url) as relay:
        env = {"WARBOT_DATABASE": relay.url.secret}
        async with BotProcess(discord, database=url, env=env) as bot:
            duels = [await Duel(bot, discord.server().channel()).start() for _ in range(TABLES)]
            await outage("Stopped", cluster.stopped(), duels)
            await outage("Crashed", cluster.stopped("immediate"), duels)
            await outage("Silent", silent(relay), duels)
        for how in (signal.SIGKILL, signal.SIGTERM):
            async with BotProcess(discord, database=url) as bot:
                await (await takeover(how, bot)).close()


if __name__ == "__main__":
    with Cluster() as cluster:
        asyncio.run(measure(cluster))
