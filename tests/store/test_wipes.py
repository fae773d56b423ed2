"""Forgetting a member, or purging a server, among too many members to rewrite them all."""

import asyncio
import random
import re
import time
from collections import Counter

import pytest

from bot.cli import privacy
from bot.model.storage import NotSaved
from bot.play.clock import DAY, HOUR, MINUTE
from bot.play.services import Services
from bot.store import retention, wipes

pytestmark = pytest.mark.sqlite

MEMBERS = 30_000
ID_BYTES = b"\x0e\xad\xbe"  # every user's ID starts with these, so that a search finds them all
INDEX_HEADER = b"\x04\x06\x09."  # of an entry for an eight-byte ID in server 1


@pytest.fixture
async def users(db):
    """Store members in no order of ID, and lengthen some names. Both make pages split."""
    chance = random.Random(1)
    users = [int.from_bytes(ID_BYTES + chance.randbytes(5)) for _ in range(MEMBERS)]
    async with db.transaction() as sql:
        add = 'INSERT INTO members (server, "user", name, is_bot) VALUES (1, ?, ?, 0)'
        await sql.each(add, [(user, f"<{user:x}>") for user in users])
        rename = 'UPDATE members SET name = name || ? WHERE "user" = ?'
        await sql.each(rename, [("!" * chance.randrange(20), chance.choice(users)) for _ in users])
    return users


async def traces(db, path):
    """Count the copies of each user's ID in the file, and of their name."""
    assert await db.empty_log()
    stored = path.read_bytes()
    ids = map(int.from_bytes, re.findall(ID_BYTES + b".{5}", stored, re.DOTALL))
    return Counter(ids), Counter(int(name, 16) for name in re.findall(rb"<(\w{15})>", stored))


async def with_strays(db, path, users):
    """Return some users who are in the table twice, and some who are only in the index twice."""
    ids, names = await traces(db, path)
    entries = re.findall(INDEX_HEADER + b"(" + ID_BYTES + b".{5})", path.read_bytes(), re.DOTALL)
    indexed = Counter(map(int.from_bytes, entries))
    twice_named = [user for user in users if names[user] > 1]
    twice_indexed = [user for user in users if indexed[user] == ids[user] - 1 > 1]
    assert twice_named
    assert twice_indexed
    return set(twice_named[:10]), set(twice_indexed[:10])


async def forget(db, *users):
    for user in users:
        await Services(db, time.time).erasure.forget(user)


async def restart(db, now=time.time):
    """Fire the timers that are due, as a new process that has only the database would."""
    scheduler = Services(db, now).scheduler
    while due := await scheduler.soonest(1, by=now()):
        await scheduler.fire(due[0])


async def in_file(db, path, users):
    ids, names = await traces(db, path)
    return users & {*ids, *names}


def is_in_files(path, users):
    """Whether any of the names is in the file or its log, as they stand."""
    stored = b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*"))
    return any(f"<{user:x}>".encode() in stored for user in users)


async def test_the_copies_that_page_splits_left_are_wiped_even_after_a_kill(db, db_path, users):
    gone = set.union(*await with_strays(db, db_path, users))
    await forget(db, *gone)
    assert await in_file(db, db_path, gone)

    await restart(db)
    assert not is_in_files(db_path, gone)
    assert await in_file(db, db_path, gone) == set()
    kept = await db.live.column('SELECT "user" FROM members WHERE "user" > 0 ORDER BY id')
    assert kept == [user for user in users if user not in gone]
    assert await db.live.run("SELECT * FROM wipes") == []


async def test_an_id_is_wiped_from_the_index_without_waiting_for_a_timer(db, db_path, users):
    _, twice_indexed = await with_strays(db, db_path, users)
    await forget(db, *twice_indexed)
    assert await in_file(db, db_path, twice_indexed) == set()


async def test_an_id_that_is_out_of_reach_in_the_index_is_wiped(db, db_path, users, monkeypatch):
    monkeypatch.setattr(wipes, "_REACH_IN_INDEX", 0)
    _, gone = await with_strays(db, db_path, users)
    await forget(db, *gone)
    assert await in_file(db, db_path, gone)
    await restart(db)
    assert await in_file(db, db_path, gone) == set()


async def wipe_while_busy(db, now):
    """Fire the timers that are due at this time, and write as soon as the rebuild begins."""

    async def write_during_the_rebuild():
        await rebuilding.wait()
        await db.write("UPDATE pulse SET seen_at = ?", now)

    async def reindex(index, give_way):
        rebuilding.set()
        return await type(db).reindex(db, index, give_way=give_way)

    rebuilding, db.reindex = asyncio.Event(), reindex
    await asyncio.gather(restart(db, lambda: now), write_during_the_rebuild())


async def test_the_rebuild_gives_way_to_a_write_and_is_tried_again(db, users):
    await forget(db, users[0])
    await wipe_while_busy(db, now=1000)
    retry_at = await db.live.value("SELECT due_at FROM wipes")
    assert (retry_at > 1000, db.failures) == (True, 0)
    assert await db.live.column("PRAGMA integrity_check") == ["ok"]

    await restart(db, lambda: retry_at)
    assert await db.live.run("SELECT * FROM wipes") == []


async def test_a_bot_that_is_never_idle_wipes_after_a_day(db, db_path, users, monkeypatch):
    monkeypatch.setattr(wipes, "_REACH_IN_INDEX", 0)
    _, gone = await with_strays(db, db_path, users)
    await forget(db, *gone)
    await wipe_while_busy(db, now=0)
    await forget(db, users[0])  # a later deletion does not start the day again
    await wipe_while_busy(db, now=22 * HOUR)
    assert await in_file(db, db_path, gone)

    await wipe_while_busy(db, now=DAY)
    assert await in_file(db, db_path, gone) == set()
    assert await db.live.run("SELECT * FROM wipes") == []


@pytest.mark.parametrize("trouble", ["it fails", "a deletion meanwhile"])
async def test_other_writes_wait_for_one_rebuild_a_day_at_most(db, users, trouble):
    async def reindex(index, give_way):
        gave_way.append(give_way)
        if trouble == "a deletion meanwhile" and not give_way:
            await forget(db, users[len(gave_way)])
            return True
        return False

    gave_way, db.reindex = [], reindex
    await forget(db, users[0])
    for now in (0, DAY, DAY + MINUTE):
        while await wipes.take_step(db, now):
            pass
    assert gave_way == [True, False, True]


async def purge(db, users):
    """Move these users to a server of their own, and purge it."""
    async with db.transaction() as sql:
        await sql.run("INSERT INTO servers (id, due_at) VALUES (2, 0)")
        await sql.each('UPDATE members SET server = 2 WHERE "user" = ?', zip(users))
    while await retention.purge_some(db, 2, time.time(), {}):
        pass


async def test_a_purged_server_s_members_leave_the_file(db, db_path, users):
    gone = set.union(*await with_strays(db, db_path, users), users[::100])
    await purge(db, gone)
    assert await in_file(db, db_path, gone)

    await restart(db, lambda: time.time() + MINUTE)
    assert await in_file(db, db_path, gone) == set()
    kept = await db.live.column('SELECT "user" FROM members ORDER BY id')
    assert kept == [user for user in users if user not in gone]


async def test_purged_neighbours_are_wiped_together(db, users):
    await purge(db, users[-1000:])
    steps = 0
    while await wipes.take_step(db, now=0):
        steps += 1
    assert steps == 1


async def test_a_step_reaches_as_far_past_its_last_member_as_before_its_first(db, users):
    reach = wipes._REACH_IN_TABLE
    await purge(db, [users[1000], users[1000 + reach]])
    async with db.transaction() as sql:
        await sql.run("CREATE TEMP TABLE rewritten (id)")
        note = "INSERT INTO rewritten VALUES (new.id)"
        await sql.run(f"CREATE TEMP TRIGGER note AFTER INSERT ON members BEGIN {note}; END")
    await wipes.take_step(db, now=0)
    async with db.transaction() as sql:
        assert await sql.value("SELECT count(DISTINCT id) FROM rewritten") == 3 * reach - 1
        assert await sql.run("SELECT 1 FROM unwiped_members") == []


async def test_a_purge_does_not_put_off_a_member_s_own_wipe(db, users):
    await forget(db, users[0])
    await purge(db, users[-1:])
    assert await db.live.column("SELECT due_at FROM wipes") == [0]


async def test_a_deletion_wakes_the_timers(db, users):
    services = Services(db, time.time)
    services.clock.alarm = time.time() + DAY
    await services.erasure.forget(users[0])
    assert services.clock.alarm <= time.time()


async def test_a_deletion_during_the_rebuild_keeps_its_timer(db, users):
    async def reindex(index, give_way):
        await forget(db, users[1])
        return True

    await forget(db, users[0])
    db.reindex = reindex
    await Services(db, time.time).erasure.wipe_all()
    assert await db.live.column("SELECT due_at FROM wipes") == [0]


async def test_the_terminal_command_leaves_nothing_in_the_file_or_its_log(db, db_path, users):
    gone, _ = await with_strays(db, db_path, users)
    await privacy.forget(db, gone)
    assert not is_in_files(db_path, gone)


async def test_a_wipe_that_fails_does_not_fail_the_terminal_command(db, users, monkeypatch):
    async def fail(_):
        raise NotSaved("the disk is full")

    monkeypatch.setattr(wipes, "_wipe_some_rows", fail)
    await privacy.forget(db, {users[0]})
    assert await db.live.column("SELECT member FROM unwiped_members") == [1]


async def test_a_deletion_rewrites_only_the_member_s_neighbours(db, users):
    async def rows_changed():
        async with db.transaction() as sql:
            return await sql.value("SELECT total_changes()")

    before = await rows_changed()
    await forget(db, users[MEMBERS // 2])
    await restart(db)
    assert await rows_changed() - before < 5000  # a whole rewrite changes 60,000


@pytest.fixture
def large(monkeypatch):
    monkeypatch.setattr(wipes, "_MOST_REWRITTEN_WHOLE", 0)


async def test_a_running_bot_wipes_at_once(large, bot):
    db = bot.services.db
    await db.write('INSERT INTO members (server, "user", name, is_bot) VALUES (1, 7, ?, 0)', "Ana")
    await asyncio.sleep(MINUTE)  # for the timers to go back to sleep
    await bot.services.erasure.forget(7)
    assert await db.live.run("SELECT 1 FROM wipes")
    await asyncio.sleep(5)
    assert await db.live.run("SELECT 1 FROM wipes") == []


async def test_a_rebuild_that_kept_giving_way_is_done_at_the_next_start(large, bot):
    await bot.services.db.write("INSERT INTO wipes (id, due_at) VALUES (1, ?)", time.time() + DAY)
    await bot.kill()
    await bot.start()
    assert await bot.services.db.live.run("SELECT 1 FROM wipes") == []
