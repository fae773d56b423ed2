import logging
import os
from contextlib import nullcontext

import pytest
import simcord

from bot.runtime.client import Warbot
from bot.store.opening import open_store
from bot.store.postgres.copying import copy
from tests import isolation
from tests.deals import Shoe
from tests.faults.duel import Duel, check_conduct
from tests.features.daily.known_deals import known_deals  # noqa: F401
from tests.parlour import Parlour
from tests.postgres import Cluster
from tests.room import Room
from tests.standin import Discord, EmbeddedBot, TimeMachine

DATABASES = ("sqlite", "postgresql")
DATABASE = os.environ.get("TEST_DATABASE") or "sqlite"


def pytest_configure(config):
    config.pluginmanager.register(isolation)
    if DATABASE not in DATABASES:
        raise pytest.UsageError(f"TEST_DATABASE must be one of {DATABASES}")


def pytest_runtest_setup(item):
    for other in DATABASES:
        if other != DATABASE and item.get_closest_marker(other):
            pytest.skip(f"only with TEST_DATABASE={other}")


@pytest.fixture(scope="session")
def cluster():
    with Cluster() as cluster:
        yield cluster


@pytest.fixture
def new_database(request, tmp_path_factory):
    if DATABASE == "sqlite":
        return lambda: tmp_path_factory.mktemp("database") / "war.db"
    return request.getfixturevalue("cluster").empty_database


@pytest.fixture
def db_path(tmp_path):
    return tmp_path / "war.db"


@pytest.fixture
async def database(db_path, new_database):
    """Where the bot's is. On PostgreSQL, it begins as a copy of any file at `db_path`."""
    if DATABASE == "sqlite":
        return db_path
    url = new_database()
    if db_path.exists():
        await copy(db_path, url)
    return url


@pytest.fixture
async def db(database):
    async with open_store(database) as db:
        yield db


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
async def room(db, shoe, errors, bot_class, monkeypatch):
    """Ana may manage the server and its messages. Ben, Cy and Dee may not."""

    def new_bot():
        return bot_class(db, shoe)

    # A slow query would fire this timeout's first step, and so move SimCord's clock. Its IDs hold
    # the time, so the server's and channels' would then differ from those in the stored samples.
    monkeypatch.setattr("bot.store.postgres.connection.patience", nullcontext)
    # Not `simcord.run`, which must end in the context that it began in.
    env = simcord.Env(new_bot(), shard_count=1, settle_timeout=60)
    await env.start()
    try:
        yield Room.furnish(env, new_bot)
    finally:
        await env.shutdown()


@pytest.fixture
async def clock(monkeypatch):
    return TimeMachine(monkeypatch)


@pytest.fixture
async def bot(request, clock, database, shoe, monkeypatch):
    """On the stand-in. Whatever the fault, it keeps to Discord's rules, and logs no token."""
    async with (
        Discord(shards=getattr(request.module, "SHARDS", 1)) as discord,
        EmbeddedBot(discord, database, shoe, monkeypatch) as bot,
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


@pytest.fixture
def parlour(db, shoe):
    return Parlour(db, shoe)
