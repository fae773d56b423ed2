"""`/privacy`, and the deletion of a server's data once the bot has gone."""

import asyncio
import io
import json
import zipfile
from unittest.mock import AsyncMock

import pytest
from simcord.backend import serializers

from bot.model.storage import NotSaved
from bot.play.clock import DAY
from bot.play.members.export import export
from bot.play.refusals import Reason
from bot.store import members
from bot.store.records import games, results
from bot.ui.names import translated_name
from bot.ui.privacy import NO_FILE, file_page
from tests.faults.duel import Duel
from tests.room import Room, labels_of, private, refusal
from tests.standin import until
from tests.wording import says


async def test_privacy_sends_a_member_their_own_data(room):
    await room.win(room.ana, room.ben)
    reply = await room.slash(room.ben, "privacy")
    assert reply.ephemeral
    assert reply.followups[0].ephemeral
    raw = await reply.followups[0].attachments[0].read()
    (server,) = json.loads(raw)["servers"]
    (result,) = server["results"]
    assert (server["name"], result["place"], result["choices"]) == ("Ben", 2, ["1 surrender"])
    periods = [each["period"] for each in server["standings"]]
    assert periods == ["all time", "season 1", "week 2026-W01"]
    assert str(room.ana.id).encode() not in raw


async def test_the_file_gives_the_win_rate_that_the_board_shows(room):
    for winner, loser in [(room.ana, room.ben)] * 3 + [(room.ben, room.ana)] * 2:
        await room.win(winner, loser)
    (server,) = (await export(room.services, room.ana.id))["servers"]
    assert [each["rate"] for each in server["standings"]] == [0.6] * 3


def test_a_file_over_the_upload_limit_is_zipped():
    data = {"results": [{"game": number} for number in range(5000)]}
    (upload,) = file_page(data, limit=50_000).uploads
    assert len(upload.data()) < 50_000
    with zipfile.ZipFile(io.BytesIO(upload.data())) as archive:
        assert json.loads(archive.read("warbot-data.json")) == data


async def test_a_long_record_is_read_a_little_at_a_time_and_comes_whole(room, monkeypatch):
    await room.win(room.ana, room.ben)
    played, records = 2 * results.RESULTS_A_QUERY + 1, room.services.db.records
    async with room.services.db.transaction() as sql:
        (game,) = await games.latest(sql, room.server.id, 1)
        (score,) = await results.of_member(sql, game.players[0])
        for table in range(1, played):
            number = await games.add(sql, game, table_id=table, server=room.server.id, season=1)
            await results.add(sql, [score._replace(game=number)])
    sizes, run = [], records.run

    async def counted(*query):
        sizes.append(len(rows := await run(*query)))
        return rows

    monkeypatch.setattr(records, "run", counted)
    (file,) = (await room.slash(room.ana, "privacy")).followups[0].attachments
    (server,) = json.loads(await file.read())["servers"]
    assert [each["game"] for each in server["results"]] == list(range(1, played + 1))
    assert max(sizes) == results.RESULTS_A_QUERY


async def test_a_member_can_delete_their_data_before_the_file_is_ready(bot, duel, monkeypatch):
    ready = asyncio.Event()

    async def slow_export(*arguments):
        data = await export(*arguments)
        await ready.wait()
        return data

    monkeypatch.setattr("cogs.privacy.export", slow_export)
    asked = await duel.ana.slash(duel.channel, "privacy")
    question = (await duel.ana.press(asked.message, "Delete my data")).message
    await duel.ana.press(question, "Yes, delete my data")
    assert await members.everywhere(bot.services.db.live, duel.ana.id) == {}
    assert asked.followups == []
    ready.set()
    await until(lambda: asked.followups)
    assert len(asked.followups[0].attachments) == 1


async def test_a_member_is_told_if_their_file_cannot_be_made(room, monkeypatch):
    monkeypatch.setattr("cogs.privacy.export", AsyncMock(side_effect=NotSaved("an outage")))
    reply = await room.slash(room.ana, "privacy")
    assert labels_of(reply.response) == ["Delete my data"]
    assert says(private(reply), NO_FILE.content)


@pytest.mark.sqlite
async def test_deleting_leaves_no_id_or_name_in_the_files_and_other_records_whole(room, db_path):
    user = room.env.create_user("Zebediah")
    elsewhere = Room.furnish(room.env)
    zeb, zeb_elsewhere = room.server.add_member(user), elsewhere.server.add_member(user)
    await room.win(room.ana, zeb)
    await room.start(zeb, room.ben)
    await room.flip(zeb, room.ben)
    lobby = (await elsewhere.challenge(elsewhere.ana, zeb_elsewhere)).response
    traces = (b"Zebediah", str(user.id).encode(), user.id.to_bytes(8))

    def found():
        stored = b"".join(file.read_bytes() for file in db_path.parent.iterdir())
        return [trace for trace in traces if trace in stored]

    reply = (await room.slash(zeb, "privacy")).response
    await room.press(zeb, "Delete my data", reply)
    assert len(found()) == 2
    await room.press(zeb, "Yes, delete my data", reply)
    assert found() == []

    assert (await room.stored()).game.outcome.winner == 1
    assert labels_of(elsewhere.now(lobby)) == []
    _, former = (await games.load(room.services.db.records, room.server.id, 1)).players
    assert former.forgotten
    for command in ("history", "replay"):
        assert translated_name(former.name) in private(await room.slash(room.ana, command))
    assert refusal(await room.press(room.ben, "Rematch")) is Reason.NOBODY_TO_REMATCH
    assert refusal(await room.slash(zeb, "replay")) is Reason.NO_HISTORY


async def rows_left(room):
    tables = ("servers", "house_rules", "members", "games", "results", "standings")
    return {t: await room.services.db.live.value(f"SELECT count(*) FROM {t}") for t in tables}


async def test_a_server_s_data_goes_30_days_after_the_bot_does(room):
    elsewhere = Room.furnish(room.env)
    await elsewhere.win(elsewhere.ana, elsewhere.ben)
    theirs = await rows_left(room)
    await room.slash(room.ana, "houserules save", name="Ours")
    await room.win(room.ana, room.ben)
    both = await rows_left(room)

    room.env.backend.remove_guild(room.server.id)
    await room.env.settle()
    await room.restart(down_for=30 * DAY - 10)
    assert await rows_left(room) == both
    await room.wait(10)
    assert await rows_left(room) == theirs


@pytest.mark.parametrize("absence", ["outage", "return"])
async def test_an_outage_or_a_return_keeps_the_data(room, absence):
    await room.win(room.ana, room.ben)
    backend, server = room.env.backend, room.server.id
    backend.emit("GUILD_DELETE", {"id": str(server), "unavailable": absence == "outage"})
    await room.env.settle()
    if absence == "return":
        payload = serializers.guild_create_payload(backend, backend.guilds[server])
        backend.emit("GUILD_CREATE", {k: v for k, v in payload.items() if k != "unavailable"})
        await room.env.settle()
    assert await room.services.db.live.run("SELECT id, due_at FROM servers") == [(server, None)]


async def members_kept(bot):
    return await bot.services.db.live.value("SELECT count(*) FROM members")


async def comes_to_be_deleted(bot):
    async def is_gone():
        return not await members_kept(bot)

    return await until(is_gone, 120)


async def test_any_command_keeps_the_data_of_a_server_without_the_bot_across_restarts(
    bot, discord, clock
):
    duel = await Duel(bot, discord.server(has_bot=False).channel()).challenge()
    for command in ("help", "flip", "leaderboard"):
        await bot.run_for(clock, 20 * DAY)
        await bot.restart()
        await duel.ana.slash(duel.channel, command)
    await bot.run_for(clock, 29 * DAY)
    await bot.restart()
    await asyncio.sleep(120)
    assert await members_kept(bot) == 2
    await bot.run_for(clock, DAY)
    await comes_to_be_deleted(bot)


async def test_that_server_s_data_goes_30_days_after_its_last_command_with_no_restart(
    bot, discord, clock
):
    await Duel(bot, discord.server(has_bot=False).channel()).challenge()
    await until(lambda: bot.services.db.live.value("SELECT due_at FROM servers"))
    await bot.run_for(clock, 30 * DAY)
    await comes_to_be_deleted(bot)


async def test_a_game_begun_by_a_button_starts_that_countdown_too(bot, discord, clock):
    channel = discord.server(has_bot=False).channel()
    ana = channel.server.member("Ana")
    await ana.press((await ana.slash(channel, "help")).message, "Play the bot")
    await until(lambda: bot.services.db.live.value("SELECT due_at FROM servers"))
    assert await members_kept(bot) == 2
    await bot.run_for(clock, 30 * DAY)
    await comes_to_be_deleted(bot)
