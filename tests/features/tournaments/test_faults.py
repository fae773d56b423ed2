"""Tournaments through kills, outages, deletions and lost permissions."""

import asyncio
import random
from unittest.mock import AsyncMock

import pytest

from bot.features.tournaments import queries
from bot.features.tournaments.controls import TournamentReason
from bot.features.tournaments.model import MAX_ENTRANTS, Phase
from bot.model.table import Closing
from bot.play.clock import HOUR
from bot.play.tables import deadlines
from bot.ui.text import when
from tests.faults.database import reading
from tests.features.tournaments.game_night import GameNight
from tests.play.support import full_disk
from tests.standin import until
from tests.wording import says


async def titles(bot):
    async with reading(bot) as sql:
        return await sql.column("SELECT titles FROM titles WHERE span = 0")


async def kill_now_and_then(bot, night, dice):
    """Mostly just as a call leaves, which is when there is most to lose."""
    kills = 0
    while not night.announcements:
        seen = bot.discord.call_count + dice.randint(1, 25)
        while bot.discord.call_count < seen and not night.announcements:
            await asyncio.sleep(0.25)
        await bot.restart(down_for=dice.choice((0, 5)))
        kills += 1
    return kills


@pytest.mark.parametrize("seed", [1, 2])
async def test_24_with_absences_and_kills_crown_one_champion_in_few_posts(bot, channel, seed):
    night = GameNight(channel, 24, away=0.2, seed=seed)
    await night.open()
    killer = kill_now_and_then(bot, night, random.Random(seed))
    kills, _ = await asyncio.gather(killer, night.play(timeout=1800))
    await asyncio.sleep(30)
    (post,) = night.announcements
    assert kills >= 5
    assert any(f"<@{member.id}>" in post.text for member in night.pressed)
    reminders = 3  # one a round, at most
    assert len(channel.messages) + len(bot.discord.calls_to(method="DELETE")) <= 15 + reminders
    assert await titles(bot) == [1]


async def test_the_clock_starts_once_the_last_table_is_shown_and_pings_and_reminds_once(
    bot, channel
):
    night = GameNight(channel, MAX_ENTRANTS)
    await night.open(round=1)
    await until(lambda: any(member.pings for member in night.members))
    assert sum("Flip" in each.enabled for each in channel.messages) == 32
    await asyncio.sleep(25)
    assert {member.pings for member in night.members} == {1}
    await asyncio.sleep(30)
    assert sum("Flip" in each.enabled for each in channel.messages) == 32
    assert {member.pings for member in night.members} == {2}
    assert not [call for call in bot.discord.calls if call.status == 429]


async def test_the_129th_is_turned_away(bot, channel):
    host, *others = (channel.server.member(f"P{n}") for n in range(MAX_ENTRANTS + 1))
    shown = (await host.slash(channel, "tournament create")).shown
    presses = await asyncio.gather(*(each.press(shown, "Join") for each in others))
    assert [each.text for each in presses if each.ephemeral] == [
        TournamentReason.TOURNAMENT_FULL.value
    ]


@pytest.mark.parametrize("permission", ["view_channel", "send_messages", "embed_links"])
async def test_it_is_refused_where_the_bot_may_not_post(bot, channel, permission):
    channel.deny(permission)
    asked = await channel.server.member("Ana").slash(channel, "tournament create")
    assert asked.ephemeral
    assert says(asked.text, TournamentReason.CANNOT_POST.value)
    assert permission.replace("_", " ").title() in asked.text  # Discord's own name for it


async def test_it_is_refused_where_the_bot_is_no_member(discord):
    for channel in (discord.server(has_bot=False).channel(), discord.conversation("group")):
        asked = await channel.server.member("Ana").slash(channel, "tournament create")
        assert asked.text == TournamentReason.TOURNAMENT_NEEDS_THE_BOT.value


@pytest.mark.parametrize(
    "options", [{"seats": 5}, {"round": 0}, {"starts": 10_081}, {"name": "x" * 51}]
)
async def test_an_option_out_of_range_is_named(bot, channel, options):
    asked = await channel.server.member("Ana").slash(channel, "tournament create", **options)
    assert asked.ephemeral
    if "name" in options:
        assert asked.text == TournamentReason.LONG_TOURNAMENT_NAME.value
    else:
        assert says(asked.text, TournamentReason.OUT_OF_RANGE.value)
        assert next(iter(options)) in asked.text


async def test_it_goes_with_its_channel(bot, server):
    thread = server.channel(parent=server.channel())
    await GameNight(thread, 5).open()
    thread.delete()

    async def is_gone():
        async with reading(bot) as sql:
            return not await sql.run("SELECT 1 FROM tournaments UNION SELECT 1 FROM tables")

    assert await until(is_gone)


async def final_in_play(channel):
    """Four have each pressed, so a coin toss among them would earn a title."""
    night = GameNight(channel, 4)
    await night.open(round=30)
    await until(lambda: night.members[0].pings)
    for member in night.members:
        await member.slash(channel, "flip")
    await asyncio.sleep(5)
    return night


async def assert_gone_with_no_champion(bot):
    async with reading(bot) as sql:

        async def is_gone():
            return not await sql.run("SELECT 1 FROM tournaments UNION SELECT 1 FROM tables")

        await until(is_gone, timeout=600)
        assert await sql.run("SELECT 1 FROM titles UNION SELECT 1 FROM trophies") == []


async def test_deleting_the_channel_during_the_final_crowns_nobody(bot, channel):
    await final_in_play(channel)
    channel.delete()
    await assert_gone_with_no_champion(bot)


async def test_a_table_whose_tournament_is_lost_still_closes_in_the_end(bot, channel, monkeypatch):
    monkeypatch.setattr(deadlines, "KEPT_SECONDS", 600)
    night = GameNight(channel, 3)
    await night.open()
    await until(lambda: night.members[0].pings)
    await night.members[0].slash(channel, "flip")
    await bot.services.db.write("DELETE FROM tournaments")
    table_id = await bot.services.db.live.value("SELECT id FROM tables")
    await asyncio.sleep(610)
    assert (await bot.services.live_tables.view(table_id)).closing is Closing.RESTED


@pytest.mark.parametrize("permission", ["send_messages", "embed_links", "attach_files"])
async def test_it_is_announced_though_the_bot_loses_a_permission_midway(bot, channel, permission):
    night = GameNight(channel, 3)
    await night.open()
    await until(lambda: night.members[0].pings)
    channel.deny(permission)
    for member in night.members:
        await member.slash(channel, "auto")
    await until(lambda: night.announcements, timeout=60)


async def test_a_kill_after_each_of_its_steps_loses_and_doubles_nothing(bot, channel, monkeypatch):
    night, steps, struck = GameNight(channel, 4), set(), asyncio.Event()
    save = queries.save

    async def save_and_die(sql, tournament, *rest, **options):
        await save(sql, tournament, *rest, **options)
        if (step := (tournament.phase, tournament.rounds)) not in steps:
            steps.add(step)
            sql.on_commit += [asyncio.current_task().cancel, struck.set]

    async def revive():
        while await struck.wait():
            struck.clear()
            await bot.restart()

    await night.open(seats=2, round=1)
    monkeypatch.setattr(queries, "save", save_and_die)
    reviver = asyncio.create_task(revive())
    for pings in (1, 2):
        await until(lambda n=pings: any(each.pings >= n for each in night.members), timeout=300)
        await asyncio.sleep(20)
        for member in night.members:
            await member.slash(channel, "flip")
    await until(lambda: night.announcements, timeout=300)
    await asyncio.sleep(60)
    reviver.cancel()
    assert {phase for phase, _ in steps} >= {Phase.TIME_UP, Phase.PAUSE, Phase.DEALING, Phase.WON}
    assert sorted(member.pings for member in night.members) == [1, 1, 2, 3]
    assert await titles(bot) == [1]


async def test_a_kill_just_after_the_reminder_is_saved_sends_it_once(bot, channel, monkeypatch):
    night, struck, save = GameNight(channel, 3), asyncio.Event(), queries.save

    async def save_and_die(sql, tournament, *rest, **options):
        await save(sql, tournament, *rest, **options)
        if tournament.reminded and not struck.is_set():
            sql.on_commit += [asyncio.current_task().cancel, struck.set]

    await night.open(round=1)
    monkeypatch.setattr(queries, "save", save_and_die)
    await until(struck.is_set)
    await bot.restart()
    await asyncio.sleep(120)
    # The round, the reminder, and the news that there is no champion.
    assert [member.pings for member in night.members] == [3, 3, 3]


async def cut_the_gateway(bot, _clock):
    gateway = bot.discord.gateway
    gateway.reachable.clear()
    gateway.drop()
    await asyncio.sleep(200)
    gateway.reachable.set()
    await until(lambda: gateway.connected, timeout=600)


async def jump_ahead(_bot, clock):
    clock.skew = HOUR


async def jump_back(_bot, clock):
    clock.skew = -HOUR


async def fill_the_disk(bot, _clock):
    with full_disk(bot.services.db):
        await asyncio.sleep(200)


async def stop_for_a_while(bot, _clock):
    await bot.restart(down_for=200)


@pytest.mark.parametrize("upset", [cut_the_gateway, fill_the_disk, stop_for_a_while])
async def test_a_sign_up_s_countdown_stops_while_nobody_can_join(bot, channel, clock, upset):
    host, *others = map(channel.server.member, ("Ana", "Ben", "Cy"))
    asked = await host.slash(channel, "tournament create", starts=2)
    before = await queries.load(bot.services.db.live, asked.id)
    await upset(bot, clock)
    await asyncio.sleep(20)
    after = await queries.load(bot.services.db.live, asked.id)
    assert after.deadline - before.deadline > 180
    assert when(after.deadline) in asked.message.text
    for member in others:
        await member.press(asked.message, "Join")
    await until(lambda: host.pings, timeout=150)


@pytest.mark.parametrize("upset", [cut_the_gateway, fill_the_disk, jump_ahead, jump_back])
async def test_a_round_keeps_its_length_whatever_befalls_the_clock(bot, channel, clock, upset):
    night = GameNight(channel, 3)
    await night.open(round=1)
    await until(lambda: night.members[0].pings)
    await upset(bot, clock)
    await asyncio.sleep(45)
    await night.members[0].slash(channel, "flip")
    (post,) = await until(lambda: night.announcements, timeout=45)
    assert f"<@{night.members[0].id}>" in post.text


async def test_a_join_is_saved_once(bot, channel, monkeypatch):
    ana, ben = map(channel.server.member, ("Ana", "Ben"))
    bracket = (await ana.slash(channel, "tournament create")).message
    await asyncio.sleep(5)
    monkeypatch.setattr(queries, "save", save := AsyncMock(wraps=queries.save))
    await ben.press(bracket, "Join")
    await asyncio.sleep(5)
    assert save.await_count == 1
