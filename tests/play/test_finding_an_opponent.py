"""A lobby from Find an opponent does not wait long for a host who has walked away."""

import pytest

from bot.play.clock import MINUTE
from bot.play.lobbies import hosting
from bot.play.lobbies.lobby_rules import ANSWER_MINUTES, LOBBY_MINUTES
from bot.store import notices
from tests.parlour import BOT

ANSWER = ANSWER_MINUTES * MINUTE


@pytest.fixture
async def lobby_id(parlour):
    """Ana's lobby, which Ben has just joined, near the end of its usual time."""
    await find(parlour, parlour.ana)
    parlour.now += (LOBBY_MINUTES - 1) * MINUTE
    return await find(parlour, parlour.ben)


async def find(parlour, person):
    return (await parlour.services.matchmaker.find_opponent(parlour.asks(person))).lobby.id


async def players_after(parlour, lobby_id, seconds):
    parlour.now += seconds
    await parlour.services.matchmaker.expire(lobby_id)
    lobby = await parlour.services.matchmaker.waiting(lobby_id)
    return lobby and [player.name for player in lobby.players]


async def pinged(parlour, lobby_id):
    ping = await parlour.db.live.value("SELECT id FROM notices WHERE ping_for = ?", lobby_id)
    return [member.name for member in (await notices.load(parlour.db.live, ping)).members]


async def test_a_silent_host_is_dropped_and_the_next_has_a_whole_lobby_s_time(parlour, lobby_id):
    assert await players_after(parlour, lobby_id, ANSWER - 1) == ["Ana", "Ben"]
    assert await players_after(parlour, lobby_id, 1) == ["Ben"]
    assert await pinged(parlour, lobby_id) == ["Ben"]
    assert await players_after(parlour, lobby_id, LOBBY_MINUTES * MINUTE - 1) == ["Ben"]
    assert await players_after(parlour, lobby_id, 1) is None


async def test_a_later_player_buys_the_host_no_time_and_the_next_host_can_start(parlour, lobby_id):
    parlour.now += ANSWER - 1
    await find(parlour, parlour.cy)
    assert await players_after(parlour, lobby_id, 1) == ["Ben", "Cy"]
    assert (await hosting.start(parlour.services, parlour.asks(parlour.ben), lobby_id)).started


async def test_a_host_who_leaves_passes_on_the_call_with_its_full_time(parlour, lobby_id):
    await find(parlour, parlour.cy)
    parlour.now += ANSWER - 1
    await parlour.services.matchmaker.leave(parlour.asks(parlour.ana), lobby_id)
    assert await pinged(parlour, lobby_id) == ["Ben"]
    assert await players_after(parlour, lobby_id, ANSWER - 1) == ["Ben", "Cy"]
    assert await players_after(parlour, lobby_id, 1) == ["Cy"]


async def test_a_host_whose_opponent_has_left_keeps_the_lobby(parlour, lobby_id):
    await parlour.services.matchmaker.leave(parlour.asks(parlour.ben), lobby_id)
    assert await players_after(parlour, lobby_id, LOBBY_MINUTES * MINUTE - 1) == ["Ana"]


async def test_a_host_who_answers_has_the_time_afresh(parlour, lobby_id):
    parlour.now += ANSWER - 1
    await find(parlour, parlour.ana)
    assert await players_after(parlour, lobby_id, ANSWER - 1) == ["Ana", "Ben"]
    await hosting.add_bot(parlour.services, parlour.asks(parlour.ana), lobby_id, BOT)
    assert await players_after(parlour, lobby_id, ANSWER - 1) == ["Ana", "Ben", BOT.name]


async def test_the_host_of_an_ordinary_lobby_is_never_dropped(parlour):
    lobby = await parlour.challenge(parlour.ana)
    await find(parlour, parlour.ben)
    assert await players_after(parlour, lobby.id, 2 * ANSWER) == ["Ana", "Ben"]
