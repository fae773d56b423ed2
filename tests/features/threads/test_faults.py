"""A table's way into its thread, through refusals, failures, kills and deletions."""

import asyncio

import pytest

from bot.engine.rules import Length
from bot.engine.variants import CLASSIC
from bot.features.threads import creating
from bot.features.threads.pages import PLAIN_NAME, starter_page, thread_name
from bot.features.threads.starters import STARTERS
from bot.model.member import Person
from bot.model.place import Place
from bot.model.table import Closing
from bot.play.clock import DAY, MINUTE
from bot.play.refusals import Reason
from bot.play.tables import opening
from bot.store import members, servers
from bot.ui.refusals import WORDING
from bot.ui.tables import endings
from bot.ui.tables.shown import names_at
from tests.faults.database import downtime
from tests.faults.duel import Duel, number_on
from tests.standin import until
from tests.standin.protocol import snowflake


@pytest.fixture
async def channel(bot, server):
    return await with_threads(server)


async def with_threads(server):
    """Turn threads on, and return a new channel."""
    channel = server.channel()
    await server.member("Mia", manage_guild=True).slash(
        channel, "settings", threads=True, pictures=False
    )
    return channel


async def rest():
    await asyncio.sleep(2 * MINUTE)


async def started(bot, channel):
    """The duel, which follows its table into any thread."""
    duel = await Duel(bot, channel).challenge(length="quick")
    await duel.ben.press(duel.lobby, "Accept")
    await rest()
    duel.channel = next(iter(channel.threads), channel)
    return duel


async def open_tables(bot, channel, count=1):
    """With no request to answer."""
    ids, place = [snowflake() for _ in range(count)], Place(channel.server.id, channel.id)
    async with bot.services.db.transaction() as sql:
        for table_id in ids:
            people = [Person(snowflake(), name) for name in ("Ana", "Ben")]
            players = [await members.remember(sql, place.server, each) for each in people]
            settings = await servers.settings_of(sql, place.server)
            table = opening.deal(settings, table_id, place, players, CLASSIC, Length.QUICK, b"seed")
            await opening.open_table(bot.services, sql, table)
    return ids


async def unshown(bot):
    return await bot.services.messages.unshown(bot.services.sender.kinds)


async def ending_of(bot, table_id):
    """Return the sentence that tells how a table ended."""
    view = await bot.services.live_tables.view(table_id)
    return endings.headline(view, names_at(view))


async def check_threaded(bot, channel):
    (starter,), (thread,) = channel.messages, channel.threads
    (table,) = thread.messages
    view = await bot.services.live_tables.view(number_on(table))
    assert (starter.text, thread.name) == (
        starter_page(bot.services, view).content,
        thread_name(view),
    )
    assert all(name in each for name in ("Ana", "Ben") for each in (starter.text, thread.name))
    assert view.shown_in == thread.id == starter.id
    assert await unshown(bot) == []


async def check_stayed(bot, channel):
    (table,) = channel.messages
    assert ("Flip" in table.enabled, channel.threads) == (True, [])
    assert (await bot.services.live_tables.view(number_on(table))).shown_in == channel.id
    assert await unshown(bot) == []


def link_to(message):
    return f"/channels/{message.channel.server.id}/{message.channel.id}/{message.id})"


async def test_a_game_in_a_thread_leaves_one_starter_that_ends_as_its_result(bot, channel):
    duel = await started(bot, channel)
    await check_threaded(bot, channel)
    assert (duel.ana.pings, duel.ben.pings) == (1, 2)
    bot.discord.calls.clear()
    await duel.play_round()
    await rest()
    assert [call.route for call in bot.discord.calls] == ["callback"] * 2
    await bot.restart(down_for=20 * MINUTE)
    await duel.surrender(duel.ana)
    await rest()
    (starter,) = channel.messages
    assert await ending_of(bot, duel.id) in starter.text
    assert link_to(duel.table) in starter.text
    assert await bot.services.db.live.run("SELECT * FROM lines") == []


STEPS = {
    "the response": {"route": "callback"},
    "the starter": {"route": "channel", "method": "POST"},
    "the thread": {"route": "thread"},
}


@pytest.mark.parametrize("kill", [False, True], ids=["fails", "kills"])
@pytest.mark.parametrize("after", [False, True], ids=["before", "after"])
@pytest.mark.parametrize("step", [*STEPS, "the table"])
async def test_trouble_at_any_call_doubles_nothing(bot, channel, step, after, kill):
    faults = bot.discord.faults
    strike = faults.stall if kill and after else faults.reset
    duel = None if step == "the starter" else await Duel(bot, channel).challenge()
    fault = strike(after=after, **STEPS.get(step, STEPS["the starter"]))
    if duel:
        duel.ben.press(duel.lobby, "Accept")
    else:
        await open_tables(bot, channel)
    await until(lambda: fault.hits)
    if kill:
        await bot.services.db.flush()  # so that anything wrongly counted as shown stays so
        await bot.restart(down_for=5)
    faults.clear()
    await rest()
    await check_threaded(bot, channel)


@pytest.mark.parametrize("after", [False, True], ids=["before", "after"])
@pytest.mark.parametrize("write", ["the starter is stored", "the table is placed"])
@pytest.mark.parametrize("asked", [True, False], ids=["from a lobby", "unasked"])
async def test_a_kill_at_any_write_ends_with_one_thread(
    bot, channel, monkeypatch, asked, write, after
):
    owner, name = {
        "the starter is stored": (bot.services.messages, "save_posted"),
        "the table is placed": (creating, "place_table"),
    }[write]
    real, reached = getattr(owner, name), asyncio.Event()

    async def stall(*arguments):
        if after:
            await real(*arguments)
        reached.set()
        await asyncio.Future()

    duel = await Duel(bot, channel).challenge() if asked else None
    await rest()
    monkeypatch.setattr(owner, name, stall)
    await (duel.ben.press(duel.lobby, "Accept") if asked else open_tables(bot, channel))
    await until(reached.is_set)
    await bot.services.db.flush()
    await bot.kill()
    monkeypatch.setattr(owner, name, real)
    await bot.start()
    await rest()
    await check_threaded(bot, channel)
    assert len(bot.discord.calls_to("thread")) == 1


@pytest.mark.parametrize("asked", [True, False], ids=["from a lobby", "unasked"])
async def test_a_starter_is_unshown_until_its_thread_has_started(bot, channel, asked):
    """A restart looks only at unshown rows, so this is what makes it start the thread."""
    held = bot.discord.faults.stall(route="thread")
    if asked:
        duel = await Duel(bot, channel).challenge()
        await duel.ben.press(duel.lobby, "Accept")
    else:
        await open_tables(bot, channel)
    await until(lambda: held.hits)
    assert STARTERS in {change.message_key.kind for change in await unshown(bot)}


async def test_a_thread_whose_receipt_and_event_were_both_lost_is_not_started_again(bot, channel):
    bot.discord.faults.reset(route="thread", after=True)
    emit = channel.server.emit
    channel.server.emit = lambda name, data: name == "THREAD_CREATE" or emit(name, data)
    await started(bot, channel)
    await check_threaded(bot, channel)
    assert [call.code for call in bot.discord.calls_to("thread")] == [None, 160004]


TROUBLES = {
    "too many threads": lambda faults: faults.fail(160006, route="thread"),
    "every name is refused": lambda faults: faults.fail(200001, route="thread", times=None),
    "forbidden": lambda faults: faults.fail(50013, route="thread"),
    "the starter is deleted": lambda faults: faults.fail(10008, route="thread"),
    "an outage": lambda faults: faults.fail(status=503, route="thread", times=None),
    "a long rate limit": lambda faults: faults.rate_limit(300, route="thread"),
    "no answer": lambda faults: faults.stall(route="thread"),
}


@pytest.mark.parametrize("trouble", TROUBLES)
async def test_if_discord_starts_no_thread_play_stays_in_the_channel(bot, channel, trouble):
    TROUBLES[trouble](bot.discord.faults)
    duel = await started(bot, channel)
    await check_stayed(bot, channel)
    assert duel.ana.pings == 1
    await duel.play_round()
    assert await duel.step() == 1


@pytest.mark.parametrize("code", [200001, 50035, 20031])
async def test_a_refused_name_gives_way_to_a_plain_one_and_bars_no_other_thread(bot, channel, code):
    bot.discord.faults.fail(code, route="thread")
    await open_tables(bot, channel)
    await until(lambda: channel.threads and channel.threads[0].messages, 30)
    await open_tables(bot, channel)
    await rest()
    plain, usual = channel.threads
    assert plain.name == PLAIN_NAME.said()
    assert "Ana" in usual.name


@pytest.mark.parametrize("method", ["POST", "DELETE"])
async def test_a_kill_on_the_way_back_to_the_channel_leaves_only_the_table(bot, channel, method):
    faults = bot.discord.faults
    faults.fail(160006, route="thread", times=None)
    refused = faults.stall(route="channel", after=True)
    await open_tables(bot, channel)
    await until(lambda: refused.hits)
    held = faults.stall(route="channel", method=method, after=True)
    refused.lift()
    await until(lambda: held.hits)
    await bot.restart()
    await rest()
    await check_stayed(bot, channel)


@pytest.mark.parametrize("lack", ["create_public_threads", "send_messages_in_threads", "a channel"])
@pytest.mark.parametrize("asked", [True, False], ids=["from a lobby", "unasked"])
async def test_where_no_thread_can_start_there_is_no_starter_either(bot, channel, lack, asked):
    if lack == "a channel":
        channel = channel.server.channel(parent=channel)
    else:
        channel.deny(lack)
    await rest()
    await (started(bot, channel) if asked else open_tables(bot, channel))
    await rest()
    await check_stayed(bot, channel)
    assert bot.discord.calls_to("thread") == []
    assert len(bot.discord.calls_to("channel", method="POST")) == (not asked)


async def test_a_table_counts_as_shown_only_once_it_is_in_its_thread(bot, channel):
    held = bot.discord.faults.stall(route="thread")
    (table_id,) = await open_tables(bot, channel)
    await until(lambda: held.hits)
    assert {change.message_key.id for change in await unshown(bot)} == {table_id}
    assert await bot.services.db.live.column("SELECT shown FROM tables") == [-1]


async def test_64_tables_at_once_are_each_shown_once_with_no_429(bot, channel):
    """The stand-in allows 50 threads in five minutes, so the rest stay in the channel."""
    ids = await open_tables(bot, channel, 64)
    await asyncio.sleep(3 * MINUTE)
    places = channel, *channel.threads
    shown = {number_on(m): m.channel.id for each in places for m in each.messages if m.buttons}
    assert shown == {key: (await bot.services.live_tables.view(key)).shown_in for key in ids}
    assert [len(each.messages) for each in places] == [64] + [1] * 50
    assert bot.discord.rate_limits.refused == 0


async def test_pings_go_to_the_thread(bot, channel):
    duel = await started(bot, channel)
    await duel.flip(duel.ana)
    await asyncio.sleep(3 * MINUTE)
    _, nudge = duel.channel.messages
    assert link_to(duel.table) in nudge.text
    await duel.flip(duel.ben)
    await rest()
    await check_threaded(bot, channel)


async def test_a_token_from_the_channel_never_posts_the_table_there(bot, channel):
    duel = await started(bot, channel)
    duel.table.delete()
    duel.channel.deny("send_messages_in_threads")
    await duel.ana.slash(channel, "flip")
    await rest()
    assert len(channel.messages) == 1
    assert (await duel.ana.slash(duel.channel, "table")).message is duel.table


async def test_a_token_from_the_channel_that_comes_mid_edit_posts_no_table_there(bot, channel):
    duel = await started(bot, channel)
    held = bot.discord.faults.stall(method="PATCH")
    await duel.ana.slash(duel.channel, "flip")
    await until(lambda: held.hits)
    duel.table.delete()
    duel.channel.deny("send_messages_in_threads")
    await duel.ben.slash(channel, "table")
    held.lift()
    await rest()
    assert len(channel.messages) == 1


@pytest.mark.parametrize("event", [True, False], ids=["reported", "found out"])
async def test_a_deleted_thread_closes_its_table_alone_and_the_starter_says_so(bot, channel, event):
    duel = await started(bot, channel)
    (other,) = await open_tables(bot, channel)
    await duel.go_on_auto()
    duel.channel.delete(event=event)
    await rest()
    starter, _ = channel.messages
    assert await ending_of(bot, duel.id) in starter.text
    assert "/channels/" not in starter.text + (await duel.ana.slash(channel, "flip")).text
    assert (await duel.stored()).closing is Closing.THREAD_GONE
    assert not (await bot.services.live_tables.view(other)).over
    again = await duel.ana.slash(channel, "challenge", opponent=bot.discord.bot)
    await rest()
    assert again.message.id == channel.threads[-1].id


async def test_a_closed_table_and_its_starter_are_cleared_after_a_day(bot, channel, clock):
    duel = await started(bot, channel)
    duel.channel.delete()
    await rest()
    clock.skew += DAY
    await until(duel.is_cleared)


async def test_a_deleted_starter_comes_back_with_the_result(bot, channel):
    duel = await started(bot, channel)
    channel.messages[0].delete()
    await duel.play_round()
    await duel.surrender(duel.ben)
    await rest()
    (starter,) = channel.messages
    assert await ending_of(bot, duel.id) in starter.text
    assert link_to(duel.table) in starter.text


async def test_a_game_closed_before_its_thread_starts_gets_none(bot, channel):
    outage = bot.discord.faults.fail(status=503, route="thread", times=None)
    duel = await Duel(bot, channel).challenge()
    await duel.ben.press(duel.lobby, "Accept")
    await until(lambda: outage.hits)
    await channel.server.member("Mo", manage_messages=True).slash(
        channel, "endgame", member=duel.ana
    )
    outage.lift()
    await rest()
    assert "**Mo**" in channel.messages[0].text
    assert (channel.threads, await unshown(bot)) == ([], [])


async def test_the_starter_of_a_damaged_game_says_so(bot, channel):
    await started(bot, channel)
    async with downtime(bot) as sql:
        await sql.run("UPDATE tables SET state = '', due_at = 0")
    await until(lambda: channel.messages[0].text == WORDING[Reason.UNREADABLE])
