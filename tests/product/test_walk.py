"""A seeded random walk. `WALKS=200 pytest tests/product/test_walk.py` goes further."""

import asyncio
import os
import re
from collections import Counter
from itertools import chain

import pytest
from discord.app_commands import Command

from bot.model.messages import LOBBIES, MessageKey
from bot.play.clock import MINUTE
from bot.play.messages import StoredMessages
from tests.faults.duel import number_on
from tests.product.walk import COMMANDS, Walk, row_versions


async def test_the_walk_knows_every_command(bot):
    commands = (each for each in bot.client.tree.walk_commands() if isinstance(each, Command))
    assert {command.qualified_name for command in commands} == set(COMMANDS)


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", 3))))
async def test_whatever_members_do_all_comes_right_in_the_end(bot, clock, seed, monkeypatch):
    walk = Walk(bot, clock, seed)
    faults_at_the_end = check_each_last_version(bot, walk, monkeypatch)
    await walk.members[0].slash(walk.channels[0], "settings", threads=seed % 2 == 1)
    await walk.take(400)
    bot.discord.faults.clear()
    await asyncio.sleep(2 * MINUTE)
    assert [each for each in walk.requests if not (each.answered or each.met_fault)] == []
    await check_messages(bot, walk)

    await finish_every_game(bot, walk)
    await check_messages(bot, walk)
    assert faults_at_the_end == []
    sql = bot.services.db.live
    assert await sql.run("SELECT * FROM seats WHERE taken_in IS NOT NULL") == []
    assert await bot.services.messages.unshown(bot.services.sender.kinds) == []
    assert len(bot.services.outbox) == 0
    await check_boards(sql)


async def finish_every_game(bot, walk):
    """Nobody is stuck: each can put their seat on Auto, and that ends the game."""
    for channel in walk.places:
        asked = await walk.members[0].slash(channel, "tournament cancel")
        if asked.shown and asked.shown.controls:  # the last answer that cancels stops the most
            await walk.members[0].press_id(asked.shown, asked.shown.controls[-2]["custom_id"])
        await asyncio.sleep(5)
        for member in walk.members:
            await member.slash(channel, "flip")
            await member.slash(channel, "auto")
    await asyncio.sleep(11 * MINUTE)


async def check_messages(bot, walk):
    """Each row of each kind is shown as it should be, and no other lobby looks open."""
    faults = [await fault_in(bot, walk, key) for key in await row_versions(bot)]
    assert list(filter(None, faults)) == []
    for message in (each for place in walk.places for each in place.messages):
        if any(each.startswith("war:cancel:") for each in live(message.controls)):
            rendered = await render(bot, MessageKey(LOBBIES, number_on(message)))
            assert (rendered and rendered.posted.message) == message.id, message


def check_each_last_version(bot, walk, monkeypatch):
    """Check each row just before the outbox deletes it. Return the list that gathers the faults."""
    faults, finish = [], StoredMessages.finish

    async def check_and_finish(stored, key, version):
        if fault := await fault_in(bot, walk, key, version):
            faults.append(fault)
        await finish(stored, key, version)

    monkeypatch.setattr(StoredMessages, "finish", check_and_finish)
    return faults


async def fault_in(bot, walk, key, version=None):
    """Say what is wrong with a row's message, unless the row has moved on from `version`."""
    rendered = await render(bot, key)
    if rendered is None or version not in (None, rendered.version):
        return None
    posted = rendered.posted.message if rendered.posted else 0
    if message := next((each.by_id[posted] for each in walk.places if posted in each.by_id), None):
        if rendered.remove:
            return f"{key} should be gone: {message}"
        return None if shows(message, rendered.page) else f"{key} is out of date: {message}"
    if posted in walk.deleted:  # the bot finds that out only when the row next changes
        is_due = rendered.worth_posting and rendered.version > walk.deleted[posted].get(key, 0)
    else:
        is_due = rendered.worth_posting or (posted and not rendered.remove)
    return f"{key} is missing" if is_due else None


async def render(bot, key):
    return await bot.services.sender.kinds[key.kind].render(bot.services, key.id, False)


def shows(message, page):
    """Whether a message has the page's live controls, and its title or else its text."""
    words = page.embeds[0].title if page.embeds else page.content
    same_words = unlinked(message.title or message.text) == unlinked(words)
    return same_words and live(message.controls) == live(chain(*page.rows))


def unlinked(text):
    """Drop the message's ID from a link, which stays as it was when a table is posted anew."""
    return re.sub(r"(/channels/\d+/\d+)/\d+", r"\1", text)


def live(controls):
    return [each.get("custom_id", "a link") for each in controls if not each.get("disabled")]


async def check_boards(sql):
    """The standings sum up the ranked results of all but forgotten members, less void games."""
    games, wins = Counter(), Counter()
    query = 'SELECT member, won FROM results JOIN members ON id = member WHERE "user" > 0'
    counts = "game NOT IN (SELECT game FROM voids)"
    for member, won in await sql.run(f"{query} AND ranked = 1 AND {counts}"):
        games[member] += 1
        wins[member] += won
    stored = await sql.run("SELECT member, games, wins FROM standings WHERE span = 0")
    assert sorted(stored) == sorted((member, games[member], wins[member]) for member in games)
    assert (
        await sql.value("SELECT count(DISTINCT game) FROM results")
        == await sql.value("SELECT count(*) FROM games")
        > 0
    )
