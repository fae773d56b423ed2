import json

import pytest
from discord import PermissionOverwrite
from simcord.backend import serializers

from bot.play.clock import DAY
from tests.room import Room, labels_of, private, text_of


async def test_settings_show_and_change(room):
    assert "**Idle** · Auto takes an absent player's seat after 5 minutes" in private(
        await room.slash(room.ana, "settings")
    )
    assert "no rules called" in private(await room.slash(room.ana, "settings", rules="x", idle=9))
    changed = private(await room.slash(room.ana, "settings", rules="steal", length="quick"))
    assert "after 5 minutes" in changed
    await room.start()
    assert "Steal War · Quick" in room.text


async def test_settings_name_the_permissions_that_the_bot_lacks(room):
    closed = {room.bot: PermissionOverwrite(embed_links=False)}
    there = room.moved_to(room.server.create_text_channel("closed", overwrites=closed))
    assert "I lack Embed Links." in private(await there.slash(room.ana, "settings"))


@pytest.mark.parametrize("command", ["settings", "newseason", "houserules", "endgame"])
async def test_moderators_commands_are_hidden_from_others(room, command):
    def offered(member):
        return any(name.startswith(command) for name in member.available_commands(room.channel))

    assert (offered(room.ana), offered(room.ben)) == (True, False)


async def test_privacy_sends_a_member_their_own_data(room):
    await room.win(room.ana, room.ben)
    reply = await room.slash(room.ben, "privacy")
    assert "**Stored:**" in private(reply)
    raw = await reply.response.attachments[0].read()
    (server,) = json.loads(raw)["servers"]
    (result,) = server["results"]
    assert (server["name"], result["place"], result["choices"]) == ("Ben", 2, ["1 surrender"])
    assert [(each["span"], each["games"]) for each in server["standings"]] == [
        (span, 1) for span in (0, 1, 202601)
    ]
    assert str(room.ana.id).encode() not in raw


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

    assert "**Ben** wins the game" in room.text
    assert labels_of(elsewhere.now(lobby)) == []
    assert "Won against Former member" in private(await room.slash(room.ana, "history"))
    assert "Former member" in private(await room.slash(room.ana, "replay"))
    assert "deleted their data" in private(await room.press(room.ben, "Rematch"))
    assert "not finished a game" in text_of((await room.slash(zeb, "stats")).response)


async def rows_left(room):
    tables = ("servers", "house_rules", "members", "games", "results", "standings")
    return {t: await room.club.db.live.value(f"SELECT count(*) FROM {t}") for t in tables}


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
    assert await room.club.db.live.run("SELECT id, due_at FROM servers") == [(server, None)]
