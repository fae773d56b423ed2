import asyncio
import sqlite3
from contextlib import closing, suppress

import aiosqlite
import pytest

from bot.model.member import Person
from bot.model.storage import NotSaved
from bot.store import members
from bot.store.database import Sql

ADD = "INSERT INTO servers (id) VALUES (?)"
COUNT = "SELECT count(*) FROM servers"


async def traced(db):
    statements = []
    async with db.transaction() as sql:
        await sql.connection.set_trace_callback(statements.append)
    statements.clear()
    return statements


@pytest.mark.sqlite
async def test_commits_are_durable_and_only_one_connection_can_write(db):
    async with db.transaction() as sql:
        modes = [await sql.value(f"PRAGMA {each}") for each in ("journal_mode", "synchronous")]
    assert modes == ["wal", 2]
    for reader in (db.live, db.records):
        with pytest.raises(NotSaved, match="readonly"):
            await reader.run(ADD, 1)


@pytest.mark.sqlite
async def test_writes_that_arrive_together_share_a_commit(db):
    statements = await traced(db)
    await asyncio.gather(*(db.write(ADD, number) for number in range(50)))
    assert (await db.live.value(COUNT), statements.count("COMMIT")) == (50, 1)


async def test_a_transaction_is_unseen_until_it_commits_and_a_cancelled_one_never_is(db):
    written = asyncio.Event()

    async def never_finish():
        async with db.transaction() as sql:
            await sql.run(ADD, 1)
            written.set()
            await asyncio.Event().wait()

    task = asyncio.create_task(never_finish())
    await written.wait()
    assert await db.live.value(COUNT) == 0
    task.cancel()
    await db.write(ADD, 2)
    assert await db.live.column("SELECT id FROM servers") == [2]


@pytest.mark.sqlite
async def test_all_who_queue_behind_a_locked_file_fail_with_the_first(db, db_path):
    async def add(number):
        async with db.transaction() as sql:
            await sql.run(ADD, number)

    statements = await traced(db)
    with closing(sqlite3.connect(db_path)) as other:
        other.execute("BEGIN IMMEDIATE")
        outcomes = await asyncio.gather(add(1), add(2), db.write(ADD, 3), return_exceptions=True)
    assert [type(outcome) for outcome in outcomes] == [NotSaved] * 3
    assert statements.count("BEGIN IMMEDIATE") == 1

    await db.write(ADD, 4)
    assert await db.live.column("SELECT id FROM servers") == [4]


@pytest.mark.sqlite
async def test_forgetting_leaves_no_trace_on_pages_that_were_split(db, db_path):
    people = [
        Person(10**18 + number * 7919**3 % 10**9, f"name-{number}-") for number in range(3000)
    ]
    async with db.transaction() as sql:
        for person in people:
            await members.remember(sql, 1, person)
        for person in people[::3]:  # longer names push rows onto other pages
            await members.remember(sql, 1, person._replace(name=person.name * 3))
        for person in people[::100]:
            await members.forget(sql, person.user)
    assert await db.empty_log()

    stored = b"".join(file.read_bytes() for file in db_path.parent.iterdir())
    kept = [p for p in people[::50] if p.name.encode() in stored or p.user.to_bytes(8) in stored]
    assert kept == people[50::100]


@pytest.mark.parametrize("has_started", [False, True])
async def test_a_cancelled_commit_fails_only_its_own_writes(db, has_started):
    async with db.transaction():  # which keeps the commit waiting
        write = asyncio.create_task(db.write(ADD, 1))
        others = asyncio.all_tasks()
        await asyncio.sleep(0)
        (commit,) = asyncio.all_tasks() - others
        if has_started:
            await asyncio.sleep(0)
        commit.cancel()
        (outcome,) = await asyncio.gather(write, return_exceptions=True)

    db.write_later("a key", ADD, 2)
    await db.flush()
    await db.write(ADD, 3)
    assert await db.live.column("SELECT id FROM servers ORDER BY id") == [2, 3]
    assert isinstance(outcome, NotSaved)


async def test_a_deferred_write_replaces_an_earlier_one_with_its_key(db):
    for key, server in (("one", 1), ("two", 2), ("one", 3)):
        db.write_later(key, ADD, server)
    await db.flush()
    assert await db.live.column("SELECT id FROM servers ORDER BY id") == [2, 3]


@pytest.mark.sqlite
async def test_every_call_to_sqlite_s_thread_is_counted(db, monkeypatch):
    """Automatic play lets that thread run only while `under_way` says that it has work."""
    counts, execute = [], aiosqlite.Connection._execute

    async def counted(*arguments):
        counts.append(Sql.under_way)
        return await execute(*arguments)

    with monkeypatch.context() as patch, suppress(KeyError):
        patch.setattr(aiosqlite.Connection, "_execute", counted)
        async with db.transaction() as sql:
            await sql.each("INSERT INTO servers (id) VALUES (?)", [(1,), (2,)])
            raise KeyError  # for a rollback
    assert set(counts) == {1}
