"""Boards, stats and presses on a large database: `python -m benchmarks.boards [GAMES...]`.

Half the games are in one server of 20,000 members, some of whom play far more than others.
They span a year of weeks, all in one season, so that the season's board is as long as any.
Every member of that server also has a title, and a score at each daily deal. A hundred are banned.
"""

import asyncio
import random
import sqlite3
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from functools import partial
from itertools import count, cycle, product
from pathlib import Path
from statistics import median

from bot.engine.strategy import autoplay
from bot.features.daily.pages import daily_page
from bot.features.daily.tries import Tries
from bot.features.moderation import banning, spreadsheet, voiding
from bot.features.seasons import ending
from bot.model.boards import Dated, Period
from bot.model.member import Person
from bot.model.records import Score
from bot.model.table import FlipMode
from bot.play.clock import DAY, day_of
from bot.play.records import stats as records
from bot.play.request import Request
from bot.play.services import Services
from bot.play.tables import moves
from bot.play.tables.automatic import toggle_mode
from bot.runtime.features import FEATURES
from bot.store.database import insert
from bot.store.records.boards import Totals
from bot.store.sqlite.database import migrate, open_database
from bot.ui.records.boards import CORE_BOARDS, BoardChoice, board_page
from bot.ui.records.stats import history_page, stats_page

NOW = 1_800_000_000
BIG, BIG_MEMBERS = 10**18, 20_000
SMALL_SERVERS, SMALL_MEMBERS = 500, 40
BOT = Person(1, "Warbot", is_bot=True)
FEATURE_BOARDS = [board for feature in FEATURES for board in feature.boards]
_ids = count(2 * 10**18)


def server_of(member):
    return BIG + (member >= BIG_MEMBERS) * (1 + (member - BIG_MEMBERS) // SMALL_MEMBERS)


def person(member):
    return Person(10**18 + member, f"Member {member}")


def pair(number, chance):
    if number % 2:
        first = BIG_MEMBERS + chance.randrange(SMALL_SERVERS) * SMALL_MEMBERS
        return chance.sample(range(first, first + SMALL_MEMBERS), 2)
    winner, loser = (int(BIG_MEMBERS * chance.random() ** 2) for _ in range(2))
    return winner, (loser + (loser == winner)) % BIG_MEMBERS


def fill(path, games):
    """Write the rows that so many Classic games would leave, without playing them."""
    migrate(path)
    chance, totals = random.Random(1), defaultdict(Totals)
    everyone = range(BIG_MEMBERS + SMALL_SERVERS * SMALL_MEMBERS)
    with closing(sqlite3.connect(path)) as sql, sql:
        sql.execute("PRAGMA cache_size = -500000")
        sql.executemany("INSERT INTO servers (id) VALUES (?)", {(server_of(m),) for m in everyone})
        rows = [(member, server_of(member), *person(member)) for member in everyone]
        sql.executemany(insert("members", ("id", "server", "user", "name", "is_bot")), rows)
        for number in range(1, games + 1):
            add_game(sql, totals, number, NOW - 365 * DAY * (1 - number / games), chance)
        rows = [(*key, *total) for key, total in totals.items()]
        sql.executemany("INSERT INTO standings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
        add_dailies_and_titles(sql, games, chance)


def add_dailies_and_titles(sql, games, chance):
    """In the big server, as many daily scores as games, and a title for each member."""
    today, members = day_of(NOW), range(BIG_MEMBERS)
    days = range(today - games // BIG_MEMBERS + 1, today + 1)
    rows = ((BIG, day, m, chance.randint(0, 54), 1, 0) for day, m in product(days, members))
    sql.executemany("INSERT INTO daily_scores VALUES (?, ?, ?, ?, ?, ?)", rows)
    spans = [period.span(1, NOW) for period in Period]
    rows = ((BIG, span, m, chance.randint(1, 5)) for span, m in product(spans, members))
    sql.executemany("INSERT INTO titles VALUES (?, ?, ?, ?)", rows)


def add_game(sql, totals, number, at, chance):
    players, battles = pair(number, chance), chance.randint(50, 900)
    server, spans = server_of(players[0]), [period.span(1, at) for period in Period]
    sql.execute(
        "INSERT INTO games VALUES (?, ?, ?, 1, ?, 'classic', '', '', 'full', ?, '[]', ?, '[1,2]',"
        " ?, NULL, 'casual')",
        (number, BIG + number, server, at, chance.randbytes(32), str(list(players)), battles),
    )
    for place, member in enumerate(players, start=1):
        wars, pot, day = chance.randint(0, 30), chance.choice((6, 10, 14)), int(at // DAY)
        score = Score(member, number, place, place == 1, wars, pot, 1, 0, "classic", battles, day)
        sql.execute("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", score)
        for span in spans:
            totals[server, span, member] = totals[server, span, member].after(score)


def request(member):
    return Request(next(_ids), BIG, 1, person(member))


async def ms(work, *arguments, times=5):
    taken = []
    for _ in range(times):
        began = time.perf_counter()
        await work(*arguments)
        taken.append((time.perf_counter() - began) * 1000)
    return median(taken)


def services_on(db):
    return Services(db, lambda: NOW, features=FEATURES)


async def time_reads(services):
    async def board(shown, period, page):
        asked = request(5000)
        standings = await records.board_standings(
            services, asked.server, shown.board, period, page, Dated(), asked.person.user
        )
        board_page(standings, BoardChoice(shown, period, 1), boards)

    async def stats(member):
        stats_page(await records.stats_of(services, BIG, person(member), person(1)), person(1))

    async def history():
        history_page(await records.history_of(services, BIG, person(0).user, 10**6), "")

    boards = [*CORE_BOARDS, *FEATURE_BOARDS]
    for name, pages in (("first page", [0]), ("middle or last page", [1000, 10**6])):
        times = [await ms(board, *which) for which in product(boards, Period, pages)]
        print(f"  A board's {name}: median {median(times):.1f} ms, slowest {max(times):.1f} ms")
    for each in FEATURE_BOARDS:
        times = [await ms(board, each, *which) for which in product(Period, (0, 1000, 10**6))]
        print(f"  The slowest page of the {each.board.name} board: {max(times):.1f} ms")
    busiest = await services.db.records.value("SELECT count(*) FROM results WHERE member = 0")
    print(f"  /stats: {await ms(stats, 5000):.1f} ms for a typical member,", end=" ")
    print(f"{await ms(stats, 0):.1f} ms for the busiest ({busiest:,} games)")
    print(f"  The busiest member's last page of /history: {await ms(history):.1f} ms")


async def play_once(services, first):
    """Milliseconds from the use case to its commit: ten flips, then a press that ends the game."""
    lobby = (await services.matchmaker.challenge(request(first), [person(first + 1)], BOT)).lobby
    await services.matchmaker.accept(request(first + 1), lobby.id, 0)
    presses = [(member, moves.flip) for member in (first, first + 1) * 5]
    presses.append((first, moves.surrender))
    return [
        await ms(services.dealer.play, request(m), move, lobby.id, times=1) for m, move in presses
    ]


async def time_presses(**databases):
    services = {name: services_on(db) for name, db in databases.items()}
    games = defaultdict(list)
    # In turns, so that both meet the same disk.
    for first, name in product(range(0, 200, 2), services):
        games[name].append(await play_once(services[name], first))
    for name, played in games.items():
        flip, end = median(t for g in played for t in g[:-1]), median(g[-1] for g in played)
        print(f"  On the {name} database: a flip {flip:.2f} ms, a game's last press {end:.2f} ms")


async def time_daily(services):
    """From the use case to the drawn page, for members who have yet to play today."""

    async def press(member, table, move):
        daily_page(await Tries(services).play(request(member), BOT, table.id, move))

    flips, ends = [], []
    for member in range(10**6, 10**6 + 20):
        table = (await Tries(services).open(request(member), BOT)).table
        flips.append(
            await ms(press, member, table, lambda t, seat: autoplay(t.game, seat), times=9)
        )
        ends.append(
            await ms(press, member, table, partial(toggle_mode, mode=FlipMode.AUTO), times=1)
        )
    print(f"  The daily deal: a press {median(flips):.1f} ms, Auto to its result", end=" ")
    print(f"{median(ends):.1f} ms")


async def ban_some(services):
    """Ban a hundred members, so that every board has some to hide."""
    members = range(300, BIG_MEMBERS, 197)
    times = [await ms(banning.ban, services, request(1), person(m), times=1) for m in members]
    print(f"  A ban: median {median(times):.1f} ms, slowest {max(times):.1f} ms")


async def time_voids(services):
    """How long a flip takes if it comes just after a void, or an undo, has begun to write.

    The games are the busiest member's wins, in a season that has ended: the most work there can be.
    """
    await ending.end_now(services, request(1), 1)
    wins = "SELECT game FROM results WHERE member = 0 AND won = 1 ORDER BY game LIMIT 5"
    players, waits = (9000, 9001), []
    challenge = await services.matchmaker.challenge(request(players[0]), [person(players[1])], BOT)
    await services.matchmaker.accept(request(players[1]), challenge.lobby.id, 0)
    changes = product(await services.db.records.column(wins), (voiding.void, voiding.undo))
    for (game, change), player in zip(changes, cycle(players)):
        changing = asyncio.create_task(change(services, request(1), game))
        await asyncio.sleep(0)  # it now has the turn to write
        flip = request(player), moves.flip, challenge.lobby.id
        waits.append(await ms(services.dealer.play, *flip, times=1))
        await changing
    print(f"  A flip behind a void: median {median(waits):.0f} ms, slowest {max(waits):.0f} ms")
    print(
        f"  /moderate export: {await ms(spreadsheet.of_season, services, BIG, 1, times=1):.0f} ms"
    )


async def measure(games):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "war.db")
        fill(path, games)
        size, began = path.stat().st_size / games, time.perf_counter()
        async with open_database(path) as db, open_database(Path(folder, "empty.db")) as empty:
            opening = time.perf_counter() - began
            print(f"{games:,} finished games, {size:.0f} bytes each; opened in {opening:.1f} s")
            await ban_some(services_on(db))
            await time_reads(services_on(db))
            await time_presses(full=db, empty=empty)
            await time_daily(services_on(db))
            await time_voids(services_on(db))
            deleting = await ms(services_on(db).erasure.forget, person(0).user, times=1)
            print(f"  Deleting a member's data: {deleting:.0f} ms")


if __name__ == "__main__":
    for games in map(int, sys.argv[1:] or (100_000, 1_000_000)):
        asyncio.run(measure(games))
