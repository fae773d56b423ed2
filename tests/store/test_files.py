import sqlite3
from contextlib import closing

import pytest

from bot.store.database import open_database
from bot.store.files import MIGRATIONS, UnusableDatabase, back_up, migrate, version_of

NEXT = "ALTER TABLE servers ADD COLUMN motto TEXT;"


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(sql).fetchall()


@pytest.fixture
def stored(db_path):
    migrate(db_path)
    query(db_path, "INSERT INTO servers (id) VALUES (7)")
    return db_path


async def refusal(path):
    """Why the file is refused, having checked that it was left as it was."""
    before = path.read_bytes()
    with pytest.raises(UnusableDatabase) as refused:
        async with open_database(path):
            pass
    assert path.read_bytes() == before
    return str(refused.value)


def test_a_migration_backs_up_first(stored):
    migrate(stored, [*MIGRATIONS, NEXT])
    assert query(stored, "SELECT id, motto FROM servers") == [(7, None)]
    (backup,) = stored.parent.glob("*.bak")
    assert (version_of(backup), query(backup, "SELECT id FROM servers")) == (
        len(MIGRATIONS),
        [(7,)],
    )


def test_a_migration_is_all_or_nothing(stored):
    schema = query(stored, "SELECT sql FROM sqlite_schema")
    with pytest.raises(UnusableDatabase):
        migrate(stored, [*MIGRATIONS, NEXT, "DELETE FROM servers; DROP TABLE missing;"])
    assert query(stored, "SELECT sql FROM sqlite_schema") == schema
    assert (version_of(stored), query(stored, "SELECT id FROM servers")) == (
        len(MIGRATIONS),
        [(7,)],
    )


async def test_a_newer_database_is_refused_untouched(stored):
    migrate(stored, [*MIGRATIONS, NEXT])
    assert "newer Warbot" in await refusal(stored)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"not a database" * 100,
        lambda data: data[: len(data) // 2],
        lambda data: data[:8192] + b"\xff" * 4096 + data[12288:],
    ],
)
async def test_a_damaged_database_is_refused_untouched(stored, damage):
    stored.write_bytes(damage(stored.read_bytes()))
    assert "is damaged" in await refusal(stored)


async def test_another_program_s_database_is_refused_untouched(db_path):
    query(db_path, "CREATE TABLE recipes (name)")
    assert "another program's" in await refusal(db_path)


async def test_a_database_in_use_is_refused_by_any_of_its_names(db, db_path):
    assert "already running" in await refusal(
        db_path.parent / ".." / db_path.parent.name / "war.db"
    )


async def test_a_path_with_awkward_characters_works(tmp_path):
    path = tmp_path / "what? #1 100% é" / "war.db"
    async with open_database(path) as db:
        await db.write("INSERT INTO servers (id) VALUES (?)", 7)
        assert await db.live.value("SELECT id FROM servers") == 7
    assert version_of(path) == len(MIGRATIONS)


async def test_a_backup_holds_what_is_still_in_the_log_and_overwrites_nothing(db, db_path):
    await db.write("INSERT INTO servers (id) VALUES (?)", 7)
    copy = db_path.parent / "copies" / "monday.db"
    back_up(db_path, copy)
    assert query(copy, "SELECT id FROM servers") == [(7,)]
    with pytest.raises(UnusableDatabase, match="already exists"):
        back_up(db_path, db_path)
    with pytest.raises(UnusableDatabase, match="no database at"):
        back_up(db_path.with_name("typo.db"), copy.with_name("tuesday.db"))
