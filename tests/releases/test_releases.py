"""What each release stored must open, replay and play on, through its old buttons."""

import json
import re
import shutil

import pytest

from bot.engine.choices import Act
from bot.engine.variants import PRESETS
from bot.play.records.replays import play_again
from bot.store import servers
from bot.store.database import MIGRATIONS
from bot.store.records import games
from bot.ui.options import title_of
from tests.releases.keep import HERE, SEATS, SampleBot, channels, ending_of, finish, wins_on
from tests.room import private, text_of


@pytest.fixture(params=range(1, len(MIGRATIONS) + 1))
def sample(request):
    return HERE / f"format-{request.param}"


@pytest.fixture
def bot_class():
    return SampleBot


@pytest.fixture
def db_path(sample, tmp_path):
    return shutil.copy(sample.with_suffix(".db"), tmp_path / "war.db")


@pytest.fixture
def kept(sample):
    kept = json.loads(sample.with_suffix(".json").read_text(encoding="utf-8"))
    return in_figures(kept) if sample.name == "format-1" else kept


def in_figures(kept):
    """Format 1's sample keeps the words that were shown."""
    for game in kept["live"].values():
        verdict, totals = game["ending"]
        battles, wars, _ = map(int, re.findall(r"\d+", totals))
        game["ending"] = {"winner": verdict.split("**")[1], "battles": battles, "wars": wars}
    return kept | {"leaderboard": wins_on(kept["leaderboard"])}


async def test_finished_games_replay_to_their_stored_results(room, kept):
    rooms = channels(room, kept["finished"])
    stored = await games.latest(room.services.db.records, room.server.id, 10)
    assert {game.variant.name for game in stored} == set(rooms)
    for game in stored:
        end = (await play_again(game, game.battles)).moment
        assert (end.outcome.places, end.battles) == (game.places, game.battles)
    for name, there in rooms.items():
        buttons = kept["finished"][name]["buttons"]
        assert title_of(PRESETS[name]) in private(await there.forge(room.ana, buttons["Replay"]))
    board = text_of((await room.slash(room.ana, "leaderboard")).response)
    assert wins_on(board) == kept["leaderboard"] != {}


async def test_live_games_go_on_to_the_same_end(room, kept):
    for name, there in channels(room, kept["live"]).items():
        live = kept["live"][name]
        await there.slash(room.ana, "table")
        assert there.title == live["title"]
        await finish(there, room.members[: SEATS[name]], live["buttons"]["Auto"])
        assert await ending_of(there) == live["ending"]


async def test_the_newest_sample_has_every_preset_and_its_card_buttons_still_play(
    room, kept, sample
):
    if sample.name != f"format-{len(MIGRATIONS)}":
        pytest.skip("an older format lacks the presets that came later")
    assert list(kept["live"]) == list(PRESETS)
    there = channels(room)["strategy"]
    answerer = room.members[(await there.game()).due[0]]
    await there.forge(answerer, next(iter(kept["live"]["strategy"]["buttons"].values())))
    assert [choice.act for choice in (await there.game()).log] == [Act.CARD] * 2


async def test_a_lobby_still_starts_with_its_house_rules(room, kept):
    answer = (await room.forge(room.ben, kept["lobby"]["Accept"])).response
    assert await room.table_id(room.ana), answer and text_of(answer)
    assert [len(hand) for hand in (await room.game()).hands] == [27, 27]
    assert (await servers.settings_of(room.services.db.live, room.server.id)).idle == 9


async def test_a_member_is_still_found_in_their_lobby(room, kept):
    await room.challenge(room.ben, room.ana)  # crossed with hers, so it accepts
    assert await room.table_id(room.ana) is not None
