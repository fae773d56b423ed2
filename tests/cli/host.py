"""The stand-in and the bot's process, with ceilings that a busy machine stays under."""

import sys

from tests.standin import BotProcess, Discord

PATIENCE = 120


def patient_discord(**options):
    return Discord(deadline=PATIENCE, **options)


class Bot(BotProcess):
    async def ready(self, timeout=PATIENCE):
        await super().ready(timeout)

    async def exit_code(self, timeout=PATIENCE):
        return await super().exit_code(timeout)


async def warbot(discord, *arguments, **options):
    process = Bot(discord, (sys.executable, "-m", "bot", *map(str, arguments)), **options)
    status = await process.run()
    assert "Traceback" not in process.output
    assert discord.token not in process.output
    return status, process.output
