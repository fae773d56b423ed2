"""Backups, `warbot restore` and `WARBOT_SHARDS`, as a host meets them."""

import asyncio

import pytest

from bot.cli.backups import keep_backing_up
from bot.cli.stopping import meanwhile
from bot.play.clock import DAY, HOUR
from bot.store.backups import dailies
from bot.store.sharding import home_of
from tests.cli.host import Bot, patient_discord, warbot
from tests.faults.database import reading
from tests.faults.duel import Duel
from tests.standin import until


async def test_a_daily_backup_is_restored_after_a_kill_and_played_on(discord, tmp_path):
    folder = tmp_path / "backups"
    async with Bot(discord) as bot:
        duel = await Duel(bot, discord.server().channel()).start()
        await duel.flip(duel.ana)
        bot.env["WARBOT_BACKUPS"] = str(folder)
        await bot.restart()
        await until(lambda: "verified the backup" in bot.output)
        backup = dailies(bot.database, folder)[-1]
        await duel.flip(duel.ben)

        status, output = await warbot(discord, "restore", backup, database=bot.database)
        assert (status, "Stop it" in output, await duel.step()) == (1, True, 1)
        await bot.kill()
        status, output = await warbot(discord, "restore", backup, database=bot.database)
        assert (status, "is kept as" in output, await duel.step()) == (0, True, 0)
        await bot.start()
        await duel.flip(duel.ben)
        assert await duel.step() == 1


async def test_each_day_gets_one_backup_and_a_failure_is_tried_again(
    clock, db, db_path, tmp_path, errors
):
    folder = tmp_path / "backups"
    folder.touch()
    async with meanwhile(keep_backing_up(db_path, folder)):
        assert "will try again" in (await until(lambda: errors and errors.pop())).getMessage()
        folder.unlink()
        await asyncio.sleep(HOUR)
        (first,) = dailies(db_path, folder)
        made = first.stat()
        await asyncio.sleep(2 * DAY)
    assert (len(dailies(db_path, folder)), first.stat().st_ino) == (3, made.st_ino)


@pytest.mark.parametrize("command", ["run", "check"])
async def test_a_folder_that_takes_no_backup_gets_one_clear_message(discord, command, tmp_path):
    (tmp_path / "a-file").touch()
    env = {"WARBOT_BACKUPS": str(tmp_path / "a-file")}
    status, output = await warbot(discord, command, env=env)
    assert (status, output.count("Backups cannot be written")) == (1, 1)


async def test_a_process_serves_its_shards_and_a_conversation_that_comes_on_one():
    async with patient_discord(shards=4) as discord:
        discord.gateway.max_concurrency = 16
        discord.portal = {"integration_types_config": {"0": {}, "1": {}}}
        *_, server = [discord.server() for _ in range(3)]
        foreign = discord.conversation("server")
        async with Bot(discord, env={"WARBOT_SHARDS": "2-3/4"}) as bot:
            assert (discord.gateway.live, "in 1 server." in bot.output) == ({2, 3}, True)
            assert "no second process can open this SQLite file" in bot.output
            await Duel(bot, server.channel()).start()
            duel = Duel(bot, foreign)
            foreign.installer = duel.ana
            await duel.challenge()
            async with reading(bot) as sql:
                assert await until(lambda: home_of(sql, -foreign.id)) == foreign.server.id


async def test_a_total_that_discord_refuses_is_named(discord):
    status, output = await warbot(discord, "run", env={"WARBOT_SHARDS": "0-1/2"})
    assert (status, output.count("refused the number of shards")) == (1, 1)
