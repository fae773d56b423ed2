"""What each release stored must open, replay and play on, through its old buttons."""

import json
import shutil

import pytest

from bot.engine.variants import PRESETS
from bot.play.replays import play_again
from bot.store import games
from bot.store.files import MIGRATIONS
from tests.releases.keep import HERE, SEATS, channels, ending_of, finish
from tests.room import private, text_of


@pytest.fixture(params=range(1, len(MIGRATIONS) + 1))
def sample(request):
    return HERE / f"format-{request.param}"


@pytest.fixture
def db_path(sample, tmp_path):
    return shutil.copy(sample.with_suffix(".db"), tmp_path / "war.db")


@pytest.fixture
def kept(sample):
    return json.loads(sample.with_suffix(".json").read_text(encoding="utf-8"))


async def test_finished_games_replay_to_their_stored_results(room, kept):
    rooms = channels(room)
    stored = await games.latest(room.club.db.records, room.server.id, 10)
    assert {game.variant.name for game in stored} == set(PRESETS)
    for game in stored:
        end = (await play_again(game, game.battles)).moment
        assert (end.outcome.places, end.battles) == (game.places, game.battles)
    for name, there in rooms.items():
        buttons = kept["finished"][name]["buttons"]
        assert PRESETS[name].title in private(await there.forge(room.ana, buttons["Replay"]))
    assert text_of((await room.slash(room.ana, "leaderboard")).response) == kept["leaderboard"]


async def test_live_games_go_on_to_the_same_end(room, kept):
    for name, there in channels(room).items():
        live = kept["live"][name]
        await there.slash(room.ana, "table")
        assert there.title == live["title"]
        await finish(there, room.members[: SEATS[name]], live["buttons"]["Auto"])
        assert ending_of(there.table) == live["ending"] != []


async def test_a_lobby_still_starts_with_its_house_rules(room, kept):
    await room.forge(room.ben, kept["lobby"]["Accept"])
    assert room.text.count("27 cards") == 2
    assert "after 9 minutes" in private(await room.slash(room.ana, "settings"))
