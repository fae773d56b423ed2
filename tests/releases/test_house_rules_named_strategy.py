"""House rules that took Strategy War's name before it was a preset."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from bot.engine.variants import PRESETS
from bot.store.records import games
from tests.releases.keep import HERE, SampleBot

RENAMED = "strategy (house)"


@pytest.fixture(params=[1, 2])
def sample(request):
    return HERE / f"format-{request.param}"


@pytest.fixture
def bot_class():
    return SampleBot


@pytest.fixture
def db_path(sample, tmp_path):
    path = shutil.copy(sample.with_suffix(".db"), tmp_path / "war.db")
    with closing(sqlite3.connect(path)) as db:
        db.executescript("""
            UPDATE house_rules SET name = 'strategy', folded = 'strategy';
            UPDATE servers SET rules = 'strategy';
            UPDATE lobbies SET state = replace(state, 'Friday', 'strategy');
            UPDATE games SET variant = 'strategy' WHERE variant = 'classic';
        """)
    return path


async def test_they_are_renamed_and_stay_the_default(room, sample):
    settings, server = room.services.servers, room.server.id
    default = await settings.variant(server)
    assert (default.name, str(default.duel)) == (RENAMED, "ace=low jokers=on")
    assert await settings.variant(server, "strategy") == PRESETS["strategy"]

    past = await games.latest(room.services.db.records, server, 10)
    assert {game.variant.name for game in past} == {RENAMED, "battle", "razboi", "steal"}

    kept = json.loads(sample.with_suffix(".json").read_text(encoding="utf-8"))
    await room.forge(room.ben, kept["lobby"]["Accept"])
    assert (await room.stored()).variant == default
