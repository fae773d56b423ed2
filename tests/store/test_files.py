import os
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from bot.store.database import MIGRATIONS, UnusableDatabase
from bot.store.sqlite.backups import back_up
from bot.store.sqlite.database import migrate, open_database
from bot.store.sqlite.drafts import drafting
from bot.store.sqlite.files import try_writing_in, version_of

pytestmark = pytest.mark.sqlite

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


def test_a_migration_backs_up_first_and_logs_where(stored, caplog):
    caplog.set_level("INFO", "bot")
    migrate(stored, [*MIGRATIONS, NEXT])
    assert query(stored, "SELECT id, motto FROM servers") == [(7, None)]
    (backup,) = stored.parent.glob("*.bak")
    assert str(backup) in caplog.text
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


def test_a_kill_during_a_migration_loses_nothing(stored, tmp_path_factory, monkeypatch):
    killed, connect = tmp_path_factory.mktemp("killed"), sqlite3.connect

    def connect_with_kill(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.create_function(
            "kill", 0, lambda: str(shutil.copytree(stored.parent, killed, dirs_exist_ok=True))
        )
        return connection

    monkeypatch.setattr(sqlite3, "connect", connect_with_kill)
    outgrow_the_cache = "CREATE TABLE filler AS SELECT randomblob(9000000);"
    migrate(stored, [*MIGRATIONS, f"DELETE FROM servers; {outgrow_the_cache} SELECT kill();"])
    migrate(killed / stored.name)
    assert query(killed / stored.name, "SELECT id FROM servers") == [(7,)]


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


@pytest.mark.parametrize("name", ["x" * 255, "what? #1 100%", os.fsdecode(b"caf\xc3\xa9 \xff")])
def test_a_backup_takes_any_name_that_a_file_can_have(stored, name):
    copy = stored.parent / "copies" / name
    back_up(stored, copy)
    assert list(copy.parent.iterdir()) == [copy]
    assert version_of(copy.rename(copy.with_name("plain"))) == len(MIGRATIONS)


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("x" * 300, "too long"),
        (f"{'x' * 300}/copy.db", "too long"),
        ("war.db/copy.db", "cannot be written"),
        ("war.db-wal", "uses the name"),
        ("war.db-journal", "uses the name"),
        ("war.db.copies.json", "uses the name"),
        ("war.db.format-1.bak", "uses the name"),
    ],
)
def test_a_backup_that_cannot_have_its_name_says_why_and_leaves_nothing(stored, name, reason):
    with pytest.raises(UnusableDatabase, match=reason):
        back_up(stored, stored.parent / name)
    assert list(stored.parent.iterdir()) == [stored]


async def test_an_old_sqlite_is_named(db_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 36, 0))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.36.0")
    with pytest.raises(UnusableDatabase, match=r"has SQLite 3\.36\.0, and Warbot needs 3\.37"):
        async with open_database(db_path):
            pass


def leave_log(path, sql, beside):
    """Leave the log of a change to `path` beside another file, as a kill and a restore do."""
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"PRAGMA journal_mode = WAL; {sql}")
        shutil.copy(f"{path}-wal", f"{beside}-wal")


async def test_a_backup_beside_an_old_log_is_refused_even_if_the_two_seem_to_fit(stored):
    restored = stored.with_name("restored.db")
    back_up(stored, restored)
    leave_log(stored, "DELETE FROM servers", beside=restored)
    assert "move restored.db-wal" in await refusal(restored)

    restored.with_name("restored.db-wal").unlink()
    migrate(restored)
    assert query(restored, "SELECT id FROM servers") == [(7,)]


async def test_a_plain_copy_beside_an_old_log_is_not_called_damaged(stored):
    query(stored, "PRAGMA journal_mode = WAL")
    restored = shutil.copy(stored, stored.with_name("restored.db"))
    query(stored, "CREATE TABLE filler AS SELECT zeroblob(100000)")
    leave_log(stored, "CREATE TABLE more (name)", beside=restored)
    assert "move restored.db-wal" in await refusal(restored)


def test_a_database_s_own_log_is_read(stored):
    query(stored, "PRAGMA journal_mode = WAL")
    killed = shutil.copy(stored, stored.with_name("killed.db"))
    leave_log(stored, "INSERT INTO servers (id) VALUES (8)", beside=killed)
    migrate(killed)
    assert query(killed, "SELECT id FROM servers") == [(7,), (8,)]


@pytest.mark.parametrize("write_in", [try_writing_in, lambda folder: drafting(folder).__enter__()])
def test_an_unwritable_folder_is_tried_only_once_on_windows(tmp_path, monkeypatch, write_in):
    tries = []

    def refuse(path, *_):
        tries.append(path)
        assert len(tries) == 1
        raise PermissionError

    with monkeypatch.context() as patch:
        patch.setattr(os, "open", refuse)
        patch.setattr(os, "mkdir", refuse)
        patch.setattr("tempfile._os", SimpleNamespace(**vars(os) | {"name": "nt"}))
        with pytest.raises(PermissionError):
            write_in(tmp_path)
