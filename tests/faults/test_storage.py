"""A database that is locked, full, damaged or wanted by another process."""

import asyncio
from functools import partial

import psutil
import pytest

from tests.faults.database import downtime, everything, full, locked
from tests.faults.duel import Duel
from tests.standin import BotProcess, Kind, until

pytestmark = pytest.mark.asyncio(loop_scope="module")

limits_files = pytest.mark.skipif(not psutil.LINUX, reason="limits another process's files")
OBSTACLES = [
    pytest.param(locked, id="locked"),
    pytest.param(full, id="full", marks=limits_files),
    pytest.param(partial(full, room=3000), id="full in mid-write", marks=limits_files),
]
DAMAGE = {
    "cut short": "substr(state, 1, 100)",
    "a part missing": "json_remove(state, '$.game.hands')",
    "not text": "replace(state, '\"seed\":\"', '\"seed\":\"' || CAST(x'ff' AS TEXT))",
}


def is_not_saved(request):
    return request.ephemeral and "not saved, try again" in request.text


@pytest.mark.parametrize("obstacle", OBSTACLES)
async def test_what_cannot_be_saved_is_refused_whole_and_works_later(bot, server, obstacle):
    playing, ending = [await Duel(bot, server.channel()).start() for _ in range(2)]
    asked, asking = await Duel(bot, server.channel()).challenge(), Duel(bot, server.channel())
    await ending.play_round()
    question = (await ending.ana.press(ending.table, "Surrender")).message

    def everyone_acts():
        return asyncio.gather(
            *map(playing.flip, playing.players),
            ending.ana.press(question, "Surrender"),
            asked.ben.press(asked.lobby, "Accept"),
            asking.ana.slash(asking.channel, "challenge"),
        )

    before = await everything(bot)
    async with obstacle(bot):
        assert all(map(is_not_saved, await everyone_acts()))
    assert await everything(bot) == before

    assert not any(map(is_not_saved, await everyone_acts()))
    assert await playing.step() == 1
    assert await ending.results() == [1, 1]
    assert asked.table.title == "Battle 1"


async def test_a_flip_that_was_not_saved_is_not_remembered(bot, duel):
    await duel.flip(duel.ana)
    async with locked(bot):
        assert is_not_saved(await duel.flip(duel.ben))
    assert "Waiting for **Ben**" in (await duel.flip(duel.ana)).text
    assert await duel.step() == 0


async def test_every_press_queued_at_one_locked_table_is_answered_in_time(bot, duel):
    async with locked(bot):
        presses = await asyncio.gather(*map(duel.flip, duel.players * 3))
    assert all(map(is_not_saved, presses))


async def test_auto_plays_on_once_the_lock_has_gone(bot, duel):
    await duel.go_on_auto()
    earlier = len(bot.output)
    async with locked(bot):
        step = await duel.step()
        await until(lambda: "timer's move was not saved" in bot.output[earlier:] or over(duel))

    async def has_moved():
        return over(duel) or await duel.step() > step

    assert await until(has_moved)


def over(duel):
    return "Rematch" in duel.table.buttons


async def test_an_unreadable_game_stops_only_that_game(bot, channel):
    sound, *damaged = [await Duel(bot, channel).start() for _ in range(len(DAMAGE) + 1)]
    async with downtime(bot) as sql:
        for duel, damage in zip(damaged, DAMAGE.values(), strict=True):
            await sql.run(f"UPDATE tables SET state = {damage} WHERE id = ?", duel.id)
        await sql.run("UPDATE tables SET due_at = 0 WHERE id = ?", damaged[0].id)

    for duel in damaged:
        refusal = await duel.flip(duel.ana)
        assert refusal.ephemeral
        assert "damaged" in refusal.text
        await duel.start()  # the seats are free
    assert {press.kind for press in await sound.play_round()} == {Kind.UPDATE}
    assert await sound.step() == 1


async def test_a_second_process_on_the_database_refuses_to_start_and_says_why(bot, duel):
    identifies = len(bot.discord.gateway.identifies)
    second = BotProcess(bot.discord, database=bot.database)
    assert await second.run() == 1
    assert "Another Warbot is already running" in second.output
    assert len(bot.discord.gateway.identifies) == identifies
    await duel.play_round()
    assert await duel.step() == 1
