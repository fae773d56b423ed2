import logging

import pytest
import simcord

from bot.cli.client import Warbot
from bot.delivery.reach import now
from bot.play.club import Club
from bot.store.database import open_database
from tests.deals import Shoe
from tests.faults.duel import Duel, check_conduct
from tests.room import Room
from tests.standin import Discord, EmbeddedBot, TimeMachine


@pytest.fixture
def db_path(tmp_path):
    return tmp_path / "war.db"


@pytest.fixture
async def db(db_path):
    async with open_database(db_path) as database:
        yield database


@pytest.fixture
def shoe():
    return Shoe()


@pytest.fixture
def errors():
    """What the bot logs as an error. A test that expects some takes them out."""
    records, handler = [], logging.Handler(logging.ERROR)
    handler.emit = records.append
    logging.getLogger().addHandler(handler)
    yield records
    logging.getLogger().removeHandler(handler)
    assert [handler.format(record) for record in records] == []


@pytest.fixture
def bot_class():
    return Warbot


@pytest.fixture
async def room(db, shoe, errors, bot_class):
    """Ana may manage the server and its messages. Ben, Cy and Dee may not."""

    def new_bot():
        return bot_class(Club(db, now, shoe))

    # Not `simcord.run`, which must end in the context that it began in.
    env = simcord.Env(new_bot(), shard_count=1, settle_timeout=60)
    await env.start()
    yield Room.furnish(env, new_bot)
    await env.shutdown()


@pytest.fixture
async def clock(monkeypatch):
    return TimeMachine(monkeypatch)


@pytest.fixture
async def bot(request, clock, db_path, shoe, monkeypatch):
    """On the stand-in. Whatever the fault, it keeps to Discord's rules, and logs no token."""
    async with (
        Discord(shards=getattr(request.module, "SHARDS", 1)) as discord,
        EmbeddedBot(discord, db_path, shoe, monkeypatch) as bot,
    ):
        yield bot
    check_conduct(bot)


@pytest.fixture
def discord(bot):
    return bot.discord


@pytest.fixture
def server(discord):
    return discord.server()


@pytest.fixture
def channel(server):
    return server.channel()


@pytest.fixture
async def duel(bot, channel):
    return await Duel(bot, channel).start()
