"""What the owner of a public bot uses: `stats`, `export`, `forget`, bans, and `check`'s risks."""

import json
import sys
import time

import pytest

from bot.model.member import Person
from bot.model.records import Score
from bot.play.refusals import Reason
from bot.runtime.config import SetupError
from bot.runtime.config_loading import load_config
from bot.store import members
from bot.store.reading import read_store
from bot.store.records import results, usage
from bot.store.records.usage import Usage
from bot.ui.privacy import FORGOTTEN
from bot.ui.refusals import WORDING
from tests.cli.host import Bot, warbot
from tests.cli.terminal import in_terminal
from tests.faults.duel import Duel, comes_true
from tests.standin import until
from tests.wording import says


async def test_a_member_who_writes_in_is_exported_and_forgotten(discord, database, tmp_path):
    async def command(*arguments):
        return await warbot(discord, *arguments, database=database)

    assert (await command("stats"))[0] == 1  # nothing is stored yet
    async with Bot(discord, database=database) as bot:
        duel = await Duel(bot, discord.server().channel()).start()
        ana, ben = duel.players
        await duel.play_round()
        await duel.surrender(ben)
        await duel.start()
        await duel.play_round()
        await ana.slash(duel.channel, "daily")

        status, output = await command("stats")
        today = time.strftime("%Y-%m-%d", time.gmtime())
        assert [today, "1", "0", "1", "2", "0"] in [line.split() for line in output.splitlines()]

        await ana.slash(duel.channel, "privacy")
        (sent,) = await until(
            lambda: [file for call in discord.calls_to("followup") for file in call.files.values()]
        )
        status, output = await command("export", ana.id)
        assert (status, json.loads(output)) == (0, json.loads(sent[1]))

        status, output = await command("forget", ana.id, "--yes")
        assert (status, "Stop the bot" in output) == (1, True)
        await bot.terminate()

        assert (await command("forget", ana.id))[0] == 1  # nobody can be asked
        where = getattr(database, "secret", str(database))
        async with in_terminal(discord, tmp_path, "forget", ana.id, WARBOT_DATABASE=where) as asked:
            await asked.answer("Enter for no) ", "")
            assert await asked.status() == 0
        async with read_store(database) as db:
            assert await members.everywhere(db.records, ana.id)
            assert await db.records.value("SELECT count(*) FROM tries") == 1

        assert (await command("forget", ana.id, "--yes"))[0] == 0
        async with read_store(database) as db:
            assert await members.everywhere(db.records, ana.id) == {}
            assert await members.everywhere(db.records, ben.id)
            assert await db.records.value("SELECT count(*) FROM tries") == 0
        table = duel.table
        await bot.start()
        assert await comes_true(lambda: "Ana" not in table.text), table.text
        assert ("Ben" in table.text, await duel.results()) == (True, [0, 2])


async def test_a_player_came_back_if_they_had_played_before_the_period(db, database):
    ana, ben, bot = Person(1, "Ana", False), Person(2, "Ben", False), Person(3, "Bot", True)
    games = [(100, 7, [ana, bot]), (101, 8, [ana, ben]), (101, -9, [ben, bot]), (107, 7, [ana])]
    async with db.transaction() as sql:
        for game, (day, server, people) in enumerate(games):
            for member in await members.remember_all(sql, server, people):
                blank = dict.fromkeys(Score._fields, 0) | {"variant": "classic"}
                own = {"member": member.id, "game": game, "day": day}
                await results.add(sql, [Score(**blank | own)])
    async with read_store(database) as reader:
        assert await usage.by_period(reader.records, range(101, 103)) == {
            101: Usage(servers=1, conversations=1, games=2, players=2, came_back=1),
            102: Usage(),
        }
        assert await usage.by_period(reader.records, range(100, 108, 7)) == {
            100: Usage(servers=2, conversations=1, games=3, players=2, came_back=0),
            107: Usage(servers=1, games=1, players=1, came_back=1),
        }
        assert await usage.in_all(reader.records) == Usage(2, 1, 4, players=2, came_back=1)


async def test_the_banned_are_refused_all_but_their_privacy(discord):
    server, other = discord.server(), discord.server()
    channel, ana, ben = server.channel(), server.member("Ana"), server.member("Ben")
    elsewhere, cy = other.channel(), other.member("Cy")
    async with Bot(discord, env={"WARBOT_BANNED": f"{ben.id}, {other.id}"}):
        lobby = (await ana.slash(channel, "challenge", opponent=ben)).message
        for refused in (await ben.press(lobby, "Accept"), await ben.slash(channel, "challenge")):
            assert says(refused.text, WORDING[Reason.USER_BANNED_BY_OWNER])
        refused = await cy.slash(elsewhere, "challenge")
        assert says(refused.text, WORDING[Reason.SERVER_BANNED_BY_OWNER])

        page = (await ben.slash(channel, "privacy")).message
        question = (await ben.press(page, "Delete my data")).message
        assert says((await ben.press(question, "Yes, delete my data")).text, FORGOTTEN)


@pytest.mark.parametrize("text", ["Ana", "123", "123456789012345678;234567890123456789"])
def test_a_ban_that_is_no_id_stops_the_start(tmp_path, text):
    with pytest.raises(SetupError, match="WARBOT_BANNED"):
        load_config({"WARBOT_BANNED": text}, tmp_path)


@pytest.mark.parametrize(("mode", "link", "risks"), [(0o644, "", 2), (0o600, "https://a.test", 0)])
async def test_check_reports_risks_and_still_passes(discord, mode, link, risks):
    discord.portal = {"privacy_policy_url": link}
    check = Bot(discord, (sys.executable, "-m", "bot", "check"))
    (env_file := check.folder / ".env").write_text(f"WARBOT_PRIVACY_URL={link}")
    env_file.chmod(mode)
    assert (await check.run(), check.output.count("\nRISK ")) == (0, risks)
