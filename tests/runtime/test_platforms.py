"""A hosting platform's variables: DATABASE_URL, PORT, and those that tell of its disk."""

import re
import secrets
import sqlite3
import sys
from contextlib import closing

import psutil
import pytest

from bot.runtime.config import SetupError
from bot.runtime.config_loading import load_config
from bot.store.database import UnusableDatabase
from bot.store.opening import open_store
from bot.store.postgres.connector import with_connection
from bot.store.postgres.url import Url
from bot.store.sqlite.database import open_database
from tests.cli.host import PATIENCE, Bot, warbot
from tests.faults.duel import Duel
from tests.standin import until
from tests.standin.process import ROOT
from tests.status import free_address, get

APP = (sys.executable, str(ROOT / "app.py"))
URL = "postgres://ana@127.0.0.1/war"
RAILWAY, RENDER, HEROKU = {"RAILWAY_PROJECT_ID": "1"}, {"RENDER": "true"}, {"DYNO": "worker.1"}
UNNAMED = {"WARBOT_DATABASE": ""}


async def make_unused(file):
    async with open_database(file):
        return file


async def make_used(file):
    with closing(sqlite3.connect(await make_unused(file))) as connection, connection:
        connection.execute("INSERT INTO servers (id) VALUES (1)")
    return file


def database_in(folder, **environment):
    return load_config(environment, folder).database


async def test_database_url_is_used_until_a_file_has_data(tmp_path):
    file, url = tmp_path / "data" / "war.db", Url(URL, may_hold_other_data=True)
    assert database_in(tmp_path, DATABASE_URL=URL) == url
    await make_unused(file)  # as one start without the variable leaves it
    assert database_in(tmp_path, DATABASE_URL=URL) == url
    await make_used(file)
    config = load_config({"DATABASE_URL": URL}, tmp_path)
    assert (config.database, config.ignores_database_url) == (file, True)
    file.write_bytes(b"damaged, but somebody's games")
    assert database_in(tmp_path, DATABASE_URL=URL) == file


def test_database_url_yields_to_warbot_database_and_must_be_postgresql(tmp_path):
    assert database_in(tmp_path, DATABASE_URL=URL, WARBOT_DATABASE="a.db") == tmp_path / "a.db"
    assert database_in(tmp_path, DATABASE_URL="mysql://shop") == tmp_path / "data" / "war.db"


async def test_a_volume_is_used_but_no_games_are_left_for_it(tmp_path):
    default, on_volume = tmp_path / "data" / "war.db", tmp_path / "volume" / "war.db"
    volume = {**RAILWAY, "RAILWAY_VOLUME_MOUNT_PATH": str(on_volume.parent)}
    assert database_in(tmp_path, RAILWAY_VOLUME_MOUNT_PATH=str(tmp_path)) == default
    assert database_in(tmp_path, **volume) == on_volume
    assert database_in(tmp_path, **volume, DATABASE_URL=URL).secret == URL
    await make_used(on_volume)
    assert database_in(tmp_path, **volume, DATABASE_URL=URL) == on_volume
    await make_used(default)
    assert database_in(tmp_path, **volume) == default


@pytest.mark.parametrize("platform", [RAILWAY, RENDER, HEROKU])
async def test_a_disk_that_is_erased_is_refused_unless_there_is_another_place(tmp_path, platform):
    def is_refused(**more):
        return bool(load_config(platform | more, tmp_path).temporary_disk_error)

    assert is_refused()
    assert is_refused(DATABASE_URL="mysql://shop")
    assert not is_refused(DATABASE_URL=URL)
    assert not is_refused(WARBOT_DATABASE="war.db")
    assert not is_refused(RAILWAY_VOLUME_MOUNT_PATH=str(tmp_path))
    await make_used(tmp_path / "data" / "war.db")
    assert not is_refused()


@pytest.fixture
def image(tmp_path):
    """The variables that the Dockerfile sets, with the test's folder in place of /data."""
    line = re.search(r"^ENV (.*)", (ROOT / "deploy" / "Dockerfile").read_text(), re.M)[1]
    return dict(pair.split("=") for pair in line.replace("/data", str(tmp_path)).split())


def test_the_image_on_a_platform_uses_its_database_or_refuses_its_disk(tmp_path, image):
    assert load_config(image | RENDER, tmp_path).temporary_disk_error
    assert database_in(tmp_path, **image, **RENDER, DATABASE_URL=URL).secret == URL
    volume = {**RAILWAY, "RAILWAY_VOLUME_MOUNT_PATH": str(tmp_path.parent / "volume")}
    assert database_in(tmp_path, **image, **volume) == tmp_path.parent / "volume" / "war.db"


async def test_the_image_keeps_its_games_where_earlier_images_did(tmp_path, image):
    assert database_in(tmp_path, **image, **UNNAMED) == tmp_path / "data" / "war.db"
    (tmp_path / ".env").write_text("WARBOT_DATABASE=elsewhere.db")
    config = load_config(image, tmp_path)
    assert (config.database, config.warnings) == (tmp_path / "war.db", ())
    file = await make_used(tmp_path / "war.db")
    config = load_config(image | RENDER | {"DATABASE_URL": URL}, tmp_path)
    assert (config.database, config.temporary_disk_error) == (file, "")


def test_the_image_s_own_path_is_never_expanded(tmp_path):
    file = tmp_path / "$HOME" / "war.db"
    assert database_in(tmp_path, WARBOT_IMAGE_FILE=str(file), HOME="/home/ana") == file


def test_the_refusal_explains_a_database_url_that_is_not_postgresql(tmp_path):
    refusal = load_config(
        RENDER | {"DATABASE_URL": "mysql://ana:secret@shop"}, tmp_path
    ).temporary_disk_error
    assert ("postgresql://" in refusal, "secret" in refusal) == (True, False)
    assert "postgresql://" not in load_config(RENDER, tmp_path).temporary_disk_error


@pytest.mark.parametrize("command", ["run", "check"])
async def test_the_refusal_names_the_platform(discord, command):
    status, output = await warbot(discord, command, env=UNNAMED | HEROKU)
    assert (status, "Heroku Postgres" in output) == (1, True)


def test_port_is_a_number_that_warbot_status_has_not_taken(tmp_path):
    def port(text, status=""):
        return load_config({"PORT": text, "WARBOT_STATUS": status}, tmp_path).port

    assert [port(""), port("80", "0.0.0.0:81"), port("80", "0.0.0.0:80")] == [None, 80, None]
    for text in ("http", "65536", "-1"):
        with pytest.raises(SetupError, match="PORT"):
            port(text)


async def test_port_answers_on_every_interface_and_has_no_metrics(discord):
    address = free_address()
    async with Bot(discord, APP, env={"PORT": str(address.port)}) as bot:
        pages = [(await get(address, page))[0] for page in ("", "metrics", "healthz")]
        assert pages == [200, 404, 404]
        sockets = psutil.Process(bot.pid).net_connections()
        assert ("0.0.0.0", address.port) in [each.laddr for each in sockets]
        status, output = await warbot(discord, "run", env=bot.env)
        assert (status, f"port {address.port}, as PORT" in output) == (1, True)


@pytest.fixture
async def whole_database(cluster):
    """A database, as a platform gives one. Other tests get only a schema."""
    name, schema = f"test_{secrets.token_hex(8)}", cluster.empty_database()
    async with with_connection(schema) as link:
        await link.execute(f"CREATE DATABASE {name}")
    return Url(f"{schema.secret.rsplit('/', 1)[0]}/{name}?sslmode=disable")


@pytest.mark.postgresql
async def test_a_deploy_answers_while_it_waits_for_the_old_one(discord, whole_database):
    env, address = UNNAMED | RENDER | {"DATABASE_URL": whole_database.secret}, free_address()
    async with with_connection(whole_database) as link:  # it brings views, as on Heroku
        await link.execute("CREATE EXTENSION pg_stat_statements")
    new = Bot(discord, APP, env=env | {"PORT": str(address.port)})
    try:
        async with Bot(discord, APP, database=whole_database, env=env) as old:
            duel = await Duel(old, discord.server().channel()).start()
            await duel.flip(duel.ana)
            await new.start(wait=False)
            await until(lambda: "Standing by" in new.output, PATIENCE)
            assert (await get(address, ""))[0] == 200
            assert await old.terminate() == 0
        await new.ready()
        await duel.flip(duel.ben)
        assert await duel.step() == 1
        assert (await get(address, ""))[0] == 200
    finally:
        await new.close()


@pytest.mark.postgresql
@pytest.mark.parametrize(
    "theirs", ["CREATE TABLE invoices ()", "CREATE SCHEMA shop; CREATE TABLE shop.invoices ()"]
)
async def test_another_programs_database_is_left_untouched(tmp_path, whole_database, theirs):
    async with with_connection(whole_database) as link:
        await link.execute(theirs)
        with pytest.raises(UnusableDatabase, match="DATABASE_URL"):
            async with open_store(database_in(tmp_path, DATABASE_URL=whole_database.secret)):
                pass
        assert await link.fetchval("SELECT to_regclass('warbot_format')") is None
