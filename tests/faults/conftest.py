"""One stand-in and one `warbot run` for each module, and a server of its own for each test."""

import pytest
import pytest_asyncio

from tests.faults.duel import Duel
from tests.standin import BotProcess, Discord

fixture = pytest_asyncio.fixture(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def shared_bot(request):
    shards = getattr(request.module, "SHARDS", 1)
    async with Discord(shards=shards) as discord, BotProcess(discord) as bot:
        yield bot


@fixture
async def bot(shared_bot):
    """Whatever the fault, the bot keeps to Discord's rules, expects it, and logs no token."""
    bot, discord = shared_bot, shared_bot.discord
    if not bot.running:
        await bot.start()
    earlier = len(bot.output)
    yield bot
    discord.faults.clear()
    await discord.quiet(0.05)
    for channel in discord.channels.values():
        if not channel.deleted:
            channel.delete()  # or its games would play on through the next test
    output, breaches, discord.breaches = bot.output[earlier:], discord.breaches, []
    print(output)
    assert breaches == []
    assert not any(token in output for token in (discord.token, *discord.interactions))
    assert "Traceback" not in output


@pytest.fixture
def discord(bot):
    return bot.discord


@pytest.fixture
def server(discord):
    return discord.server()


@pytest.fixture
def channel(server):
    return server.channel()


@fixture
async def duel(bot, channel):
    return await Duel(bot, channel).start()
