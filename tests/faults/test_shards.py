"""A start with five shards, in time that leaps."""

import asyncio
import time
from itertools import pairwise

import pytest

from tests.faults.duel import Duel
from tests.standin import until

SHARDS = 5


@pytest.mark.parametrize(("concurrency", "waits"), [(1, 4), (2, 2), (16, 0)])
async def test_shards_identify_as_fast_as_discord_allows(bot, discord, concurrency, waits):
    gateway = discord.gateway
    gateway.max_concurrency, gateway.identifies = concurrency, []
    await bot.restart()
    assert gateway.identifies[-1].at - gateway.identifies[0].at < waits * 5.2 + 1

    gateway.drop(resumable=False)
    await until(lambda: gateway.connected)
    assert len(gateway.identifies) == 2 * SHARDS
    for bucket in range(concurrency):
        moments = [each.at for each in gateway.identifies if each.shard % concurrency == bucket]
        assert all(later - earlier >= 5 for earlier, later in pairwise(moments))


async def test_the_first_shard_serves_while_the_others_wait(bot, discord):
    server = discord.server()
    pressed, running = [await Duel(bot, server.channel()).start() for _ in range(2)]
    await running.go_on_auto()
    await bot.kill()
    step = await running.step()
    await asyncio.sleep(10)
    await bot.start(wait=False)
    await until(lambda: discord.gateway.live)
    assert all(flip.answered for flip in await pressed.play_round())

    async def has_moved_on():
        return await running.step() > step and await running.is_current()

    await until(has_moved_on)
    assert discord.gateway.live == {0}
    await bot.ready()


async def test_a_shard_that_drops_is_mended_while_the_others_still_wait(bot, discord):
    gateway = discord.gateway
    await bot.kill()
    await bot.start(wait=False)
    await until(lambda: bot.client.connected)
    gateway.drop(shard=0)
    dropped_at = time.monotonic()
    await until(lambda: 0 in gateway.live)
    assert time.monotonic() - dropped_at < 5
    await bot.ready()
