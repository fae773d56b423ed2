import logging

import pytest
import simcord

from bot.cli.client import Warbot
from bot.delivery.reach import now
from bot.play.club import Club
from bot.store.database import open_database
from tests.deals import Shoe
from tests.room import Room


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
async def room(db, shoe, errors):
    """Ana may manage the server and its messages. Ben, Cy and Dee may not."""

    def new_bot():
        return Warbot(Club(db, now, shoe))

    # Not `simcord.run`, which must end in the context that it began in.
    env = simcord.Env(new_bot(), shard_count=1, settle_timeout=60)
    await env.start()
    yield Room.furnish(env, new_bot)
    await env.shutdown()
