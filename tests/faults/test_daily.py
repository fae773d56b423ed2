"""The daily deal stays private, and whole, when calls are lost."""

import asyncio

import pytest

from bot.play.clock import MINUTE
from tests.standin import until


@pytest.mark.parametrize("arrived", [False, True])
async def test_a_lost_response_is_made_up_for_only_by_daily(bot, server, channel, arrived):
    ana = server.member("Ana")
    table = (await ana.slash(channel, "daily")).message
    bot.discord.faults.reset(after=arrived)
    press = ana.press(table, "Auto")
    await until(lambda: press.met_fault)
    await bot.restart(down_for=20 * MINUTE)
    await asyncio.sleep(MINUTE)
    assert "You scored" in (await ana.slash(channel, "daily")).text
    assert [message for message in channel.by_id.values() if not message.ephemeral] == []


async def test_share_pressed_twice_posts_once_where_only_a_token_can(bot, server):
    ana, group = server.member("Ana"), bot.discord.conversation("group")
    group.installer = ana
    table = (await ana.slash(group, "daily")).message
    await ana.press(table, "Auto")
    await asyncio.gather(ana.press(table, "Share"), ana.press(table, "Share"))
    await asyncio.sleep(MINUTE)
    (post,) = group.messages
    assert "**Ana** scored" in post.text
