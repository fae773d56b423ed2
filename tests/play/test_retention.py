"""Purging a server's data."""

from itertools import pairwise
from pathlib import Path

from bot.model.member import Person
from bot.model.records import Score
from bot.play.clock import DAY
from bot.play.records import ranking
from bot.play.tables import moves
from bot.store import members, servers
from bot.store.records import boards, results
from tests.faults.database import table_names
from tests.parlour import SERVER


async def crowd_of(parlour, server, size):
    async with parlour.db.transaction() as sql:
        await servers.save_in_use(sql, server)
        for user in range(size):
            member = await members.remember(sql, server, Person(100 + user, "Guest"))
            score = Score(member.id, 0, 1, True, 0, 0, True, False, "classic", 1, 0)
            await results.add(sql, [score])
            await boards.add(sql, server, [0, 1], score)


async def end_the_day(parlour):
    """Drop the hashes of the day's ranked games, which name no server."""
    day, parlour.now = int(parlour.now // DAY), parlour.now + DAY
    await ranking.end_day(parlour.db, parlour.services.clock, day)


async def test_a_purge_goes_in_small_commits_and_leaves_nothing(parlour, database):
    async def rows():
        names = set(await table_names(parlour.db.live)) - {"wipes", "unwiped_members"}
        return sum([await parlour.db.live.value(f"SELECT count(*) FROM {name}") for name in names])

    services, gone = parlour.services, {"server": 2, "channel": 2}
    await parlour.start()
    await parlour.flip()
    await parlour.play(moves.surrender, parlour.ana)
    await end_the_day(parlour)
    kept = await rows()
    await crowd_of(parlour, 2, 450)
    await parlour.start(**gone)
    await parlour.flip(**gone)
    await parlour.play(moves.surrender, parlour.ana, **gone)
    await end_the_day(parlour)
    await parlour.challenge(**gone)
    await services.retention.save_server_list({SERVER})
    services.retention.lacks_bot = lambda server: server != SERVER
    parlour.now += 30 * DAY

    counts = [await rows()]
    while counts[-1] > kept and len(counts) < 100:
        await services.retention.purge_some(2)
        counts.append(await rows())
    assert counts[-1] == kept
    assert max(before - after for before, after in pairwise(counts)) <= 100
    if isinstance(database, Path):
        assert database.with_name("war.db-wal").stat().st_size == 0
