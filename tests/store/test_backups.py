"""Daily backups, and putting one back."""

import shutil
import sqlite3
from contextlib import closing
from datetime import UTC, date, datetime
from pathlib import Path

import pytest

from bot.store import backups
from bot.store.backups import back_up_daily, daily_name, restore
from bot.store.database import open_database
from bot.store.files import UnusableDatabase, back_up, is_in_use, migrate

pytestmark = pytest.mark.sqlite

NOW = datetime(2027, 1, 20, tzinfo=UTC)


def run(path, query):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return [row[0] for row in connection.execute(query)]


def servers(path):
    return run(path, "SELECT id FROM servers ORDER BY id")


def files_in(folder):
    return {each.name: each.read_bytes() for each in folder.iterdir() if each.suffix != ".lock"}


def damage(path):
    data = path.read_bytes()
    path.write_bytes(data[:4096] + b"\xff" * (len(data) - 4096))


@pytest.fixture
def stored(db_path):
    migrate(db_path)
    run(db_path, "INSERT INTO servers (id) VALUES (7)")
    return db_path


@pytest.fixture
def backup(stored, tmp_path):
    back_up(stored, tmp_path / "backup.db")
    return tmp_path / "backup.db"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "backups"


def on_days(path, folder, days):
    for day in days:
        back_up_daily(path, daily_name(path, folder, date(2027, 1, day)))


def test_seven_are_kept_and_nothing_else_is_touched(stored, folder):
    on_days(stored, folder, [1])
    others = {"war-old.db", "other-2020-01-01.db", "war-2020-01-01.db.gz"}
    for name in others:
        (folder / name).touch()
    on_days(stored, folder, range(2, 11))
    assert set(files_in(folder)) == others | {f"war-2027-01-{day:02}.db" for day in range(4, 11)}
    assert servers(folder / "war-2027-01-10.db") == [7]


def test_the_newest_is_kept_although_the_clock_went_back(stored, folder):
    on_days(stored, folder, [*range(20, 27), 1])
    assert (len(files_in(folder)), "war-2027-01-01.db" in files_in(folder)) == (7, True)


def test_a_copy_that_fails_its_check_displaces_no_backup(stored, folder, monkeypatch):
    on_days(stored, folder, range(1, 8))
    before, copy = files_in(folder), backups.vacuum_into
    monkeypatch.setattr(backups, "vacuum_into", lambda path, to: (copy(path, to), damage(to)))
    with pytest.raises(UnusableDatabase, match=r"2027-01-08\.db failed"):
        on_days(stored, folder, [8])
    assert files_in(folder) == before


async def test_restore_keeps_the_moves_that_were_only_in_the_log(stored, backup, tmp_path):
    killed = tmp_path / "killed.db"
    async with open_database(stored) as db:
        await db.write("INSERT INTO servers (id) VALUES (8)")
        for end in ("", "-wal", "-shm"):
            shutil.copy(f"{stored}{end}", f"{killed}{end}")
    killed.chmod(0o600)
    kept = restore(backup, killed, NOW)
    assert not Path(f"{killed}-wal").exists()
    assert (servers(killed), killed.stat().st_mode & 0o777) == ([7], 0o600)
    assert restore(kept, killed, NOW) != kept
    assert servers(killed) == [7, 8]


def test_restore_replaces_a_damaged_database_or_none(stored, backup, tmp_path):
    damage(stored)
    damaged = stored.read_bytes()
    assert (restore(backup, stored, NOW).read_bytes(), servers(stored)) == (damaged, [7])
    new = tmp_path / "new" / "war.db"
    assert (restore(backup, new, NOW), servers(new)) == (None, [7])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (Path.unlink, "no file"),
        (damage, "malformed|damaged"),
        (lambda file: file.write_text("hello " * 99), "not a database"),
        (lambda file: file.write_text(""), "not a Warbot database"),
        (lambda file: run(file, "PRAGMA application_id = 1"), "not a Warbot database"),
        (lambda file: run(file, "PRAGMA user_version = 99"), "newer Warbot"),
    ],
)
def test_restore_refuses_a_bad_file_and_changes_nothing(stored, backup, tmp_path, spoil, cause):
    spoil(backup)
    before = files_in(tmp_path)
    with pytest.raises(UnusableDatabase, match=cause):
        restore(backup, stored, NOW)
    assert files_in(tmp_path) == before


async def test_restore_refuses_the_database_itself_and_a_running_bot(stored, backup):
    with pytest.raises(UnusableDatabase, match="itself"):
        restore(stored, stored, NOW)
    async with open_database(stored):
        with pytest.raises(UnusableDatabase, match="is running"):
            restore(backup, stored, NOW)
        assert is_in_use(stored)
    assert not is_in_use(stored)
