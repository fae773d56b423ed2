"""The copies of the SQLite file: making them safely, and deleting old ones."""

import os
import shutil
import sqlite3
import time
from datetime import timedelta
from pathlib import Path

import pytest

from bot.store.database import MIGRATIONS, UnusableDatabase
from bot.store.sqlite import drafts, files, ledger
from bot.store.sqlite.backups import (
    adopt_earlier_copies,
    back_up,
    back_up_daily,
    dailies,
    delete_old_copies,
    own_copies,
)
from bot.store.sqlite.database import migrate, open_database
from bot.store.sqlite.drafts import clear_leftovers, drafting
from bot.store.sqlite.files import verify
from tests.store.copies import NOW, damage, files_in, in_format, on_days, restore, run, servers

pytestmark = pytest.mark.sqlite


def days_on(days):
    return (NOW + timedelta(days)).timestamp()


def test_seven_are_kept_and_nothing_else_is_touched(stored, folder):
    on_days(stored, folder, [1])
    others = {"war-old.db", "other-2020-01-01.db", "war-2020-01-01.db.gz", "war-2020-01-01.db"}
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
    before = files_in(folder)
    monkeypatch.setattr(files, "verify", lambda copy: (damage(copy), verify(copy)))
    with pytest.raises(UnusableDatabase, match="2027-01-08"):
        on_days(stored, folder, [8])
    assert files_in(folder) == before


@pytest.mark.parametrize("name", ["war.sqlite", "war", "war-2.db", "elsewhere/war.db"])
def test_two_bots_that_share_a_folder_each_keep_their_own(stored, folder, name):
    other = stored.parent / name
    other.parent.mkdir(exist_ok=True)
    migrate(other)
    for day in range(1, 10):
        on_days(stored, folder, [day])
        on_days(other, folder, [day])
    assert [servers(each) for each in dailies(stored, folder)] == [[7]] * 7
    delete_old_copies(stored, days_on(99))
    assert [servers(each) for each in folder.iterdir()] == [[]] * 7


def test_the_list_of_copies_follows_a_folder_that_is_moved(stored, folder, tmp_path_factory):
    on_days(stored, folder, [1])
    moved = shutil.move(stored.parent, tmp_path_factory.mktemp("moved") / "data")
    assert own_copies(moved / "war.db") == [moved / "backups" / "war-2027-01-01.db"]


def test_the_bot_s_copies_go_after_thirty_days_and_the_admin_s_stay(stored, backup, folder):
    admins = [backup, folder / "war-2027-01-20.db"]
    back_up(stored, admins[1])
    made = {back_up_daily(stored, folder, NOW), restore(backup, stored, NOW)}
    adopt_earlier_copies(stored, folder, days_on(1))
    assert delete_old_copies(stored, days_on(29.9)) == []
    assert set(delete_old_copies(stored, days_on(30))) == made
    assert [each for each in (*made, *admins) if each.exists()] == admins


def test_the_copy_from_before_a_migration_goes_after_thirty_days(db_path):
    migrate(in_format(1, db_path))
    assert delete_old_copies(db_path, time.time() + 29 * 86_400) == []
    delete_old_copies(db_path, time.time() + 30 * 86_400)
    assert list(db_path.parent.glob("*.bak*")) == []


@pytest.mark.parametrize("named", [True, False])
def test_copies_from_an_earlier_release_count_from_the_upgrade(stored, folder, named):
    folder = folder.with_name("elsewhere")
    daily = in_format(2, folder / "war-2020-01-01.db")
    ends = ("format-1.bak", "replaced-2020-01-01-120000", "replaced-2020-01-01-120000-wal")
    earlier = [Path(f"{stored}.{end}") for end in ends]
    admins = [Path(f"{stored}.{end}") for end in ("bak", "format-1.bak.mine", "replaced-by-hand")]
    for file in (*earlier, *admins, daily):
        file.touch()
        file.chmod(0o644)
        os.utime(file, (0, 0))
    (earlier if named else admins).append(daily)
    for day in (0, 29):
        adopt_earlier_copies(stored, folder if named else None, days_on(day))
        assert delete_old_copies(stored, days_on(day)) == []
    assert {mode_of(file) for file in earlier} == {0o600}
    delete_old_copies(stored, days_on(30))
    assert [file for file in earlier if file.exists()] == []
    assert {mode_of(file) for file in admins} == {0o644}


@pytest.mark.parametrize("named", [None, "elsewhere"])
def test_earlier_dailies_in_the_default_folder_become_private_and_stay(db_path, folder, named):
    migrate(in_format(2, db_path))
    daily, other = in_format(2, folder / "war-2020-01-01.db"), folder / "war-2020-01-02.db"
    run(other, "CREATE TABLE recipes (name)")
    for file in (daily, other):
        file.chmod(0o644)
    adopt_earlier_copies(db_path, named and folder.with_name(named), days_on(0))
    delete_old_copies(db_path, days_on(99))
    assert (mode_of(daily), mode_of(other)) == (0o600, 0o644)


@pytest.mark.parametrize("lose", [Path.unlink, lambda file: file.write_bytes(b"")])
def test_a_new_database_deletes_no_copy_of_the_lost_one(stored, backup, folder, caplog, lose):
    on_days(stored, folder, range(1, 8))
    restore(backup, stored, NOW)
    migrate(stored, [*MIGRATIONS, ""])
    old = {copy: copy.read_bytes() for copy in own_copies(stored)}
    lose(stored)
    migrate(stored)
    assert [str(copy) in caplog.text for copy in old] == [True] * 9

    migrate(stored, [*MIGRATIONS, ""])
    adopt_earlier_copies(stored, folder, days_on(0))
    on_days(stored, folder, range(7, 20))
    assert len(delete_old_copies(stored, time.time() + days_on(0))) == 8
    assert {copy: copy.read_bytes() for copy in old} == old


def test_a_new_database_adopts_no_copy_from_an_earlier_release(db_path, folder):
    old = [
        in_format(2, folder / "war-2020-01-01.db"),
        in_format(1, Path(f"{db_path}.format-1.bak")),
    ]
    migrate(db_path)
    adopt_earlier_copies(db_path, folder, days_on(0))
    assert delete_old_copies(db_path, days_on(99)) == []
    assert all(copy.exists() for copy in old)


def test_beside_a_damaged_database_the_newest_sound_copy_stays(stored, folder):
    on_days(stored, folder, [1, 2, 3])
    first, second, third = dailies(stored, folder)
    damage(stored)
    damage(third)
    assert delete_old_copies(stored, days_on(99)) == [first]
    damage(second)
    assert delete_old_copies(stored, days_on(99)) == []


def test_a_damaged_list_of_copies_stops_no_backup(stored, folder):
    Path(f"{stored}{ledger.SUFFIX}").write_text("[1")
    assert own_copies(stored) == []
    assert [back_up_daily(stored, folder, NOW)] == own_copies(stored)


def mode_of(file):
    return file.stat().st_mode & 0o777


@pytest.fixture
def at_each_step(monkeypatch):
    """Has a function called whenever a file is about to be opened by SQLite, named or deleted."""

    def watch(check):
        def watched(step):
            return lambda *arguments, **options: (check(), step(*arguments, **options))[1]

        for owner, name in ((sqlite3, "connect"), (Path, "replace"), (Path, "unlink")):
            monkeypatch.setattr(owner, name, watched(getattr(owner, name)))

    return watch


async def test_no_file_or_folder_is_ever_open_to_other_users(tmp_path, at_each_step, request):
    path, exposed = tmp_path / "new" / "data" / "war.db", set()
    umask = os.umask(0)
    request.addfinalizer(lambda: os.umask(umask))

    def check():
        exposed.update(each for each in tmp_path.rglob("*") if mode_of(each) & 0o077)

    at_each_step(check)
    async with open_database(path) as db:
        await db.write("INSERT INTO servers (id) VALUES (7)")
        back_up(path, tmp_path / "by" / "hand.db")
        daily = back_up_daily(path, path.parent / "backups", NOW)
    restore(daily, path, NOW)
    migrate(path, [*MIGRATIONS, ""])
    check()
    assert exposed == set()


async def test_a_start_takes_other_users_access_away(stored, tmp_path):
    killed = tmp_path / "killed.db"
    async with open_database(stored) as db:
        await db.write("INSERT INTO servers (id) VALUES (8)")
        for end in ("", "-wal", "-shm", ".lock"):
            Path(shutil.copy(f"{stored}{end}", f"{killed}{end}")).chmod(0o666)
    async with open_database(killed):
        assert [mode_of(each) for each in tmp_path.glob("killed.db*")] == [0o600] * 4


@pytest.mark.parametrize(
    "work",
    [
        lambda path, backup: restore(backup, path, NOW),
        lambda path, backup: back_up(path, path.with_name("copy.db")),
        lambda path, backup: back_up_daily(path, path.parent, NOW),
        lambda path, backup: migrate(path, [*MIGRATIONS, ""]),
    ],
    ids=["restore", "backup", "daily", "migration"],
)
async def test_a_kill_at_any_step_leaves_only_whole_files(
    stored, backup, tmp_path, at_each_step, monkeypatch, work
):
    home, kills = tmp_path / "home", []
    home.mkdir()
    async with open_database(stored) as db:
        await db.write("INSERT INTO servers (id) VALUES (8)")
        for end in ("", "-wal"):
            shutil.copy(f"{stored}{end}", home)
    at_each_step(lambda: kills.append(shutil.copytree(home, tmp_path / f"kill-{len(kills)}")))
    work(home / "war.db", backup)
    monkeypatch.undo()

    assert any(each.is_dir() for left in kills for each in left.iterdir())
    monkeypatch.setattr(drafts, "_IDLE_SECONDS", -1)
    for left in (*kills, home):
        clear_leftovers(left)
        live = {f"war.db{end}" for end in ("", "-wal", "-shm", ".lock", ledger.SUFFIX)}
        copies = [each for each in left.iterdir() if each.name not in live]
        assert [servers(each) for each in copies] in ([], [[7, 8]])
        assert own_copies(left / "war.db") == [each for each in copies if each.name != "copy.db"]
        migrate(left / "war.db", [*MIGRATIONS, ""])
        assert servers(left / "war.db") == [7, 8] or (copies and servers(left / "war.db") == [7])


def test_a_draft_is_cleared_at_once_unless_it_is_being_written(tmp_path):
    with drafting(tmp_path) as draft:
        left = shutil.copytree(draft.parent, f"{draft.parent}-killed")
        clear_leftovers(tmp_path)
        assert (draft.exists(), Path(left).exists()) == (True, False)


@pytest.mark.parametrize(
    ("name", "contents", "age", "cleared"),
    [
        ("partial-a1b2c3_d", {"copy": None}, 7200, True),
        ("partial-a1b2c3_d", {"copy": bytes(999), "copy-journal": b"x"}, 7200, True),
        (".war.db.partial", {"copy": None}, 7200, True),
        ("war.db.restoring", {"copy": None}, 7200, True),
        ("partial-a1b2c3_d", {"copy": None}, 0, False),
        ("partial-a1b2c3_d", {"copy": b"a recipe"}, 7200, False),
        ("partial-a1b2c3_d", {"copy": None, "notes": b""}, 7200, False),
        ("partial-mine", {"copy": None}, 7200, False),
    ],
)
def test_an_earlier_release_s_leftover_goes_only_if_it_is_certainly_one(
    stored, name, contents, age, cleared
):
    left = stored.parent / name
    left.mkdir()
    for file, data in contents.items():
        (left / file).write_bytes(stored.read_bytes() if data is None else data)
    for each in (left, *left.iterdir()):
        os.utime(each, (time.time() - age,) * 2)
    clear_leftovers(stored.parent)
    assert left.exists() != cleared
