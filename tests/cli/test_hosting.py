"""The `warbot` command as a host runs it, against the stand-in."""

import socket
import sys

import pytest
from discord import Intents

from tests.standin import BotProcess, Discord

both_commands = pytest.mark.parametrize("command", ["run", "check"])


@pytest.fixture
async def discord():
    async with Discord() as standin:
        yield standin


async def warbot(discord, *arguments, **options):
    process = BotProcess(discord, (sys.executable, "-m", "bot", *map(str, arguments)), **options)
    status = await process.run()
    assert "Traceback" not in process.output
    assert discord.token not in process.output
    return status, process.output


async def test_start_up_names_the_database_and_syncs_only_changed_commands(discord):
    def syncs():
        return len(discord.calls_to("commands", method="PUT"))

    async with BotProcess(discord) as bot:
        assert f"Creating a new database: {bot.database}" in bot.output
        assert f"client_id={discord.bot.id}" in bot.output
        assert "permissions=274877959168" in bot.output
        assert [each.intents for each in discord.gateway.identifies] == [Intents.guilds.flag]

        await bot.restart()
        assert f"Database: {bot.database}" in bot.output
        assert syncs() == 1

        discord.commands["auto"]["options"][0]["choices"].pop()
        await bot.restart()
        assert syncs() == 2


async def test_check_changes_nothing_and_works_beside_a_running_bot(discord, db_path):
    status, output = await warbot(discord, "check", database=db_path)
    assert (status, db_path.exists(), discord.commands) == (0, False, {})
    assert "not registered yet" in output

    async with BotProcess(discord, database=db_path):
        status, output = await warbot(discord, "check", database=db_path)
    assert status == 0
    assert "is sound" in output
    assert "commands are registered" in output


@both_commands
@pytest.mark.parametrize(
    ("token", "advice"), [("", "press Reset Token"), ("MTIz.abc.def", "Discord rejected")]
)
async def test_a_bad_token_gets_one_clear_message(discord, command, token, advice):
    status, output = await warbot(discord, command, env={"DISCORD_TOKEN": token})
    assert (status, output.count(advice)) == (1, 1)


@both_commands
async def test_an_interactions_endpoint_is_pointed_out(command):
    async with Discord(interactions_endpoint_url="http://127.0.0.1/old") as discord:
        status, output = await warbot(discord, command)
    assert (status, output.lower().count("endpoint url")) == (1, 1)


@both_commands
async def test_no_network_gets_one_clear_message(discord, command):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        discord.api_url = f"http://127.0.0.1:{deaf.getsockname()[1]}/api/v10"
        status, output = await warbot(discord, command)
    assert (status, output.count("Cannot reach Discord")) == (1, 1)


@both_commands
@pytest.mark.parametrize("name", ["a-file/war.db", "a-folder"])
async def test_a_database_that_cannot_be_written_gets_one_clear_message(
    discord, command, name, tmp_path
):
    (tmp_path / "a-file").touch()
    (tmp_path / "a-folder").mkdir()
    status, output = await warbot(discord, command, database=tmp_path / name)
    assert (status, output.count("cannot be written")) == (1, 1)


async def test_a_backup_of_a_running_bot_can_be_restored_and_played_on(discord, tmp_path):
    server, copy = discord.server(), tmp_path / "copy.db"
    channel, ana, ben = server.channel(), server.member("Ana"), server.member("Ben")
    async with BotProcess(discord) as bot:
        lobby = (await ana.slash(channel, "challenge", opponent=ben)).message
        table = (await ben.press(lobby, "Accept")).message
        await ana.press(table, "Flip")
        assert (await warbot(discord, "backup", copy, database=bot.database))[0] == 0
        first_time = (await ben.press(table, "Flip")).text

    async with BotProcess(discord, database=copy):
        assert (await ben.press(table, "Flip")).text == first_time
    assert "pot" in first_time
