"""Whatever is committed is shown in the end, once."""

import asyncio

import pytest
from discord.utils import time_snowflake, utcnow

from bot.engine.rules import Length
from bot.engine.variants import CLASSIC
from bot.model.member import Person
from bot.model.place import Place
from bot.model.table import FlipMode
from bot.play.clock import DAY, MINUTE
from bot.play.tables import opening
from bot.store import members, servers
from tests.faults.duel import Duel
from tests.standin import until

POSTING = ("view_channel", "send_messages", "embed_links", "attach_files")
OUTAGES = {
    "503": lambda faults, **which: faults.fail(status=503, times=None, **which),
    "reset": lambda faults, **which: faults.reset(times=None, **which),
    "stall": lambda faults, **which: faults.stall(times=None, **which),
}


def tables_in(channel):
    return [message for message in channel.messages if "Flip" in message.buttons]


@pytest.mark.parametrize("outage", OUTAGES)
@pytest.mark.parametrize("seconds", [45, 10 * MINUTE])
async def test_a_result_is_shown_within_a_minute_of_discord_s_return(duel, outage, seconds):
    await duel.go_on_auto()
    fault = OUTAGES[outage](duel.discord.faults, method="PATCH")
    await asyncio.sleep(seconds)
    assert (await duel.stored()).over
    assert not await duel.is_current()
    fault.lift()
    await asyncio.sleep(MINUTE)
    assert await duel.is_current()
    assert len(duel.calls()) < 20 + seconds / 25


async def test_a_takeover_during_an_outage_is_shown_after_it(duel):
    await duel.flip(duel.ana)
    outage = OUTAGES["503"](duel.discord.faults, method="PATCH")
    await asyncio.sleep(6 * MINUTE)
    assert (await duel.stored()).seats[1].mode is FlipMode.AWAY
    assert not await duel.is_current()
    outage.lift()
    await asyncio.sleep(MINUTE)
    assert await duel.is_current()


async def test_a_move_whose_response_a_kill_cut_off_is_shown_by_the_next_run(bot, duel):
    await duel.flip(duel.ana)
    outage = OUTAGES["reset"](duel.discord.faults)
    duel.flip(duel.ben)
    await until(lambda: outage.hits)
    await bot.kill()
    outage.lift()
    assert not await duel.is_current()
    await bot.start()
    assert await duel.shows_the_truth()


@pytest.mark.parametrize("arrived", [True, False])
async def test_a_first_table_that_a_kill_left_in_doubt_is_there_once(bot, channel, arrived):
    duel = await Duel(bot, channel).challenge()
    outage = OUTAGES["reset"](bot.discord.faults, route="callback", after=arrived)
    lookups = OUTAGES["stall"](bot.discord.faults, method="GET", route="original")
    duel.ben.press(duel.lobby, "Accept")
    await until(lambda: lookups.hits)
    await bot.kill()
    outage.lift()
    lookups.lift()
    await bot.start()
    await asyncio.sleep(MINUTE)
    assert len(tables_in(channel)) == duel.ana.pings == 1
    assert (await duel.stored()).posted.message == duel.table.id


@pytest.mark.parametrize("may_post", [True, False])
async def test_a_deleted_table_is_replaced_once_though_the_answer_is_lost(bot, channel, may_post):
    channel.deny(*(() if may_post else POSTING))
    duel = await Duel(bot, channel).start()
    duel.table.delete()
    route = "channel" if may_post else "followup"
    lost = bot.discord.faults.reset(route=route, method="POST", after=True)
    await duel.ana.slash(channel, "flip")
    await asyncio.sleep(MINUTE)
    assert (lost.hits, len(tables_in(channel))) == (1, 1)
    assert await duel.is_current()


async def test_a_post_that_a_nonce_fetched_again_is_brought_up_to_date(bot, duel):
    await duel.go_on_auto()
    duel.table.delete()
    lost = OUTAGES["reset"](bot.discord.faults, route="channel", method="POST", after=True)
    await asyncio.sleep(MINUTE)
    lost.lift()
    await asyncio.sleep(MINUTE)
    assert len(tables_in(duel.channel)) == 1
    assert await duel.is_shown_over()


async def test_an_edit_that_lands_after_the_bot_stopped_waiting_is_covered_again(duel):
    await duel.channel.server.member("Mia", manage_guild=True).slash(
        duel.channel, "settings", pictures=False
    )
    late = duel.discord.faults.stall(method="PATCH")
    await duel.ana.slash(duel.channel, "flip")
    await asyncio.sleep(15)
    await duel.flip(duel.ben)
    late.lift()
    await duel.discord.quiet()
    assert not await duel.is_current()
    await asyncio.sleep(MINUTE)
    assert await duel.is_current()


async def test_an_update_is_given_up_after_a_day_and_logged_once(bot, duel, clock):
    await duel.play_round()
    OUTAGES["503"](bot.discord.faults, method="PATCH")
    await duel.surrender(duel.ana)
    clock.skew = DAY - 5 * MINUTE
    await asyncio.sleep(4 * MINUTE)
    assert duel.failures() == 0
    await asyncio.sleep(2 * MINUTE)
    calls = len(duel.calls())
    await bot.restart()
    await asyncio.sleep(5 * MINUTE)
    assert (duel.failures(), len(duel.calls())) == (1, calls)


@pytest.mark.sqlite
async def test_a_flip_costs_one_commit_and_one_call(bot, duel):
    await asyncio.sleep(MINUTE)
    statements, calls = [], len(duel.calls())
    await bot.services.db._writer.connection.set_trace_callback(statements.append)
    for _ in range(3):
        await duel.play_round()
        await asyncio.sleep(10)
    commits, inside = 0, False
    for statement in statements:
        inside = statement.startswith("BEGIN") or (inside and statement != "COMMIT")
        commits += not (inside or statement.startswith("PRAGMA"))  # those only empty the log
    assert commits == len(duel.calls()) - calls == 6


async def test_a_table_can_be_opened_with_no_lobby_and_no_interaction(bot, channel):
    duel, services = Duel(bot, channel), bot.services
    duel.id, server = time_snowflake(utcnow()), channel.server.id
    async with services.db.transaction() as sql:
        await servers.save_in_use(sql, server)
        players = [await members.remember(sql, server, Person(p.id, p.name)) for p in duel.players]
        place = Place(server, channel.id)
        settings = await servers.settings_of(sql, place.server)
        table = opening.deal(settings, duel.id, place, players, CLASSIC, Length.QUICK, b"")
        await opening.open_table(services, sql, table)
    await until(lambda: channel.messages)
    await duel.play_round()
    assert await duel.step() == 1
    assert await duel.is_current()
