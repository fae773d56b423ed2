"""The stand-in refuses what Discord refuses. Here a bare HTTP client plays the bot."""

import time

import aiohttp
import pytest

from tests.standin import Discord

HELLO = {"content": "Hello"}
BUTTON = {"type": 2, "style": 1, "label": "Flip", "custom_id": "flip"}
TOO_MUCH = {
    "content": {"content": "x" * 2001},
    "title": {"embeds": [{"title": "x" * 257}]},
    "description": {"embeds": [{"description": "x" * 4097}]},
    "all embeds": {"embeds": [{"description": "x" * 3001}] * 2},
    "custom_id": {"components": [{"components": [BUTTON | {"custom_id": "x" * 101}]}]},
    "row": {"components": [{"components": [BUTTON | {"custom_id": n} for n in "123456"]}]},
}


@pytest.fixture
async def discord():
    async with Discord() as discord:
        yield discord


@pytest.fixture
async def command(discord):
    server = discord.server()
    return lambda: server.member("Ana").slash(server.channel(), "help")


async def call(interaction, method, path, body):
    """Discord's error code, or None."""
    url = interaction.discord.api_url + path
    async with aiohttp.request(method, url, json=body) as reply:
        return None if reply.ok else (await reply.json())["code"]


def respond(interaction, message=HELLO):
    path = f"/interactions/{interaction.id}/{interaction.token}/callback"
    return call(interaction, "POST", path, {"type": 4, "data": message})


def edit(interaction):
    return call(interaction, "PATCH", f"/webhooks/1/{interaction.token}/messages/@original", HELLO)


async def test_an_interaction_takes_one_response(discord, command):
    interaction = command()
    assert [await respond(interaction), await respond(interaction)] == [None, 40060]
    assert discord.breaches == ["POST callback: a second response"]


async def test_a_response_is_too_late_after_three_seconds(discord, command):
    interaction = await command()
    assert time.monotonic() - interaction.began >= 3
    assert await respond(interaction) == 10062
    assert discord.breaches == ["POST callback: a late response"]


async def test_a_token_lasts_fifteen_minutes(discord, command):
    interaction = command()
    await respond(interaction)
    discord.age_tokens(14 * 60)
    assert await edit(interaction) is None
    discord.age_tokens(60)
    assert await edit(interaction) == 50027


@pytest.mark.parametrize("part", TOO_MUCH)
async def test_a_message_over_a_size_limit_is_refused(discord, command, part):
    interaction = command()
    assert await respond(interaction, TOO_MUCH[part]) == 50035
    assert len(discord.breaches) == 1
    assert await respond(interaction, {"content": "x" * 2000}) is None
