"""Putting a backup back, and keeping deleted members deleted."""

import asyncio
import shutil
from pathlib import Path

import pytest

from bot.cli.database import forget
from bot.model.member import Person
from bot.store import members
from bot.store.database import UnusableDatabase
from bot.store.sqlite import restoring
from bot.store.sqlite.backups import (
    back_up,
    dailies,
)
from bot.store.sqlite.database import migrate, open_database
from bot.store.sqlite.files import is_in_use, version_of
from tests.store.copies import NOW, damage, files_in, in_format, on_days, restore, run, servers

pytestmark = pytest.mark.sqlite

ANA, BEN = Person(11, "Anastasia Quux"), Person(12, "Ben")


async def test_restore_keeps_the_moves_that_were_only_in_the_log(stored, backup, tmp_path):
    killed = tmp_path / "killed.db"
    async with open_database(stored) as db:
        await db.write("INSERT INTO servers (id) VALUES (8)")
        for end in ("", "-wal", "-shm"):
            shutil.copy(f"{stored}{end}", f"{killed}{end}")
    kept = restore(backup, killed, NOW)
    assert not Path(f"{killed}-wal").exists()
    assert list(tmp_path.glob("*.replaced-*")) == [kept]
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


def test_a_damaged_database_is_kept_with_its_log_and_its_deletions_are_unknown(stored, backup):
    stored.write_bytes(b"not a database" * 999)
    Path(f"{stored}-journal").write_bytes(bytes(99))
    kept, forgotten, knew_all = restoring.restore(backup, stored, NOW, forget)
    assert (kept.read_bytes(), forgotten, knew_all) == (b"not a database" * 999, 0, False)
    assert Path(f"{kept}-journal").read_bytes() == bytes(99)


def enrol(path, *people):
    async def remember():
        async with open_database(path) as db, db.transaction() as sql:
            for person in people:
                await members.remember(sql, 7, person)

    asyncio.run(remember())


def delete_data(path, person):
    async def delete():
        async with open_database(path) as db:
            await forget(db, {person.user})

    asyncio.run(delete())


def users(path):
    return run(path, "SELECT user FROM members WHERE user > 0 ORDER BY user")


def test_no_restore_brings_back_a_member_who_deleted_their_data(stored, backup, tmp_path):
    enrol(stored, ANA, BEN)
    back_up(stored, with_ana := tmp_path / "with-ana.db")
    replaced = restore(with_ana, stored, NOW)
    delete_data(stored, ANA)
    restore(backup, stored, NOW)  # which has no members, and must still pass the deletion on
    for file in (with_ana, with_ana, replaced):
        assert restoring.restore(file, stored, NOW, forget).forgotten == 1
        assert (users(stored), ANA.name.encode() in stored.read_bytes()) == ([BEN.user], False)
    assert users(with_ana) == [ANA.user, BEN.user]


@pytest.mark.parametrize(
    ("lose", "is_readable"),
    [(damage, False), (Path.unlink, False), (lambda path: (path.unlink(), migrate(path)), True)],
    ids=["damaged", "missing", "created anew"],
)
def test_a_restore_applies_the_deletions_that_only_a_copy_knows(stored, folder, lose, is_readable):
    enrol(stored, ANA, BEN)
    on_days(stored, folder, [1])
    delete_data(stored, ANA)
    on_days(stored, folder, [2, 3, 4])
    with_ana, _, damaged, gone = dailies(stored, folder)
    damage(damaged)
    gone.unlink()
    lose(stored)
    restored = restoring.restore(with_ana, stored, NOW, forget)
    assert (restored.forgotten, restored.knew_all_deletions) == (1, is_readable)
    assert (users(stored), ANA.name.encode() in stored.read_bytes()) == ([BEN.user], False)


def test_a_deletion_spares_another_member_with_the_same_id(stored, backup):
    enrol(backup, BEN)
    enrol(stored, ANA)
    delete_data(stored, ANA)
    restore(backup, stored, NOW)
    assert users(stored) == [BEN.user]


def with_members(version, path, *rows):
    run(in_format(version, path), "INSERT INTO servers (id) VALUES (7), (8)")
    for key, server, user in rows:
        values = f"{key}, {server}, {user}, 'Name', 0"
        run(path, f"INSERT INTO members (id, server, user, name, is_bot) VALUES ({values})")
    return path


@pytest.mark.parametrize("version", [1, 2])
def test_the_deletions_of_an_earlier_format_are_applied_too(db_path, tmp_path, version):
    backup = with_members(version, tmp_path / "old.db", (1, 7, 11), (2, 7, 12), (3, 7, 13))
    with_members(version, db_path, (1, 7, -5), (2, 7, 12), (3, 8, -6))  # ID 3 was used again
    for _ in range(2):
        restore(backup, db_path, NOW)
        assert users(db_path) == [12, 13]


def test_with_no_new_deletion_a_restore_undoes_a_migration(db_path):
    migrate(with_members(2, db_path, (1, 7, -5)))
    restore(Path(f"{db_path}.format-2.bak"), db_path, NOW)
    assert version_of(db_path) == 2
