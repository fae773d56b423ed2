"""Leaderboards, read from totals that each ranked result adds to.

A span is the number of the season or week that totals cover, or 0 for all time.
"""

from collections.abc import Sequence
from itertools import groupby
from math import ceil, sqrt
from typing import NamedTuple

from bot.model.boards import PAGE_SIZE, WINS, Board, Entry, Period, Standings
from bot.model.member import Member
from bot.model.records import Score
from bot.store.database import Sql, insert, placeholders
from bot.store.members import MEMBER_COLUMNS, read_member
from bot.store.records import voids

IS_SHOWN = "member NOT IN (SELECT member FROM hidden_members WHERE server = ?1)"
"""The SQL condition that a row's member is not hidden. The query's first value is the server."""
_DAY = 24 * 60 * 60  # seconds


class Totals(NamedTuple):
    """One member's totals over one span."""

    games: int = 0
    wins: int = 0
    rate: float = 0  # the `proven_rate`, by which the win-rate board is sorted
    streak: int = 0
    best_streak: int = 0
    wars_won: int = 0
    biggest_pot: int = 0

    @classmethod
    def of(cls, results: Sequence[Sequence[int]]) -> "Totals":
        """Sum one or more results in order. Each is `won`, `wars_won` and `biggest_pot`."""
        wins, wars, pots = zip(*results, strict=True)
        runs = [sum(run) for _, run in groupby(wins)]
        rate = proven_rate(sum(wins), len(wins))
        return cls(len(wins), sum(wins), rate, runs[-1], max(runs), sum(wars), max(pots))

    def after(self, score: Score) -> "Totals":
        """Return these totals with one more result added."""
        games, wins = self.games + 1, self.wins + score.won
        streak = self.streak + 1 if score.won else 0
        return Totals(
            games=games,
            wins=wins,
            rate=proven_rate(wins, games),
            streak=streak,
            best_streak=max(self.best_streak, streak),
            wars_won=self.wars_won + score.wars_won,
            biggest_pot=max(self.biggest_pot, score.biggest_pot),
        )


_KEY = ("server", "span", "member")
_SAVE = insert("standings", _KEY + Totals._fields, replacing=_KEY)
_TOTALS = f"SELECT span, {', '.join(Totals._fields)} FROM standings WHERE server = ? AND member = ?"


def proven_rate(wins: int, games: int) -> float:
    """Return a cautious win rate for sorting, so that 5 wins of 5 ranks below 48 of 50.

    The rate is the lower end of Wilson's 95% confidence interval.
    """
    z = 1.96
    spread = z * sqrt(wins * (games - wins) / games + z * z / 4)
    return round((wins + z * z / 2 - spread) / (games + z * z), 12)


async def add(sql: Sql, server: int, spans: Sequence[int], score: Score) -> None:
    """Add a ranked result to the member's totals for each span."""
    query = f"{_TOTALS} AND span IN ({placeholders(spans)})"
    rows = await sql.run(query, server, score.member, *spans)
    old = {span: Totals(*rest) for span, *rest in rows}
    new = [(server, span, score.member, *old.get(span, Totals()).after(score)) for span in spans]
    await sql.each(_SAVE, new)


async def recount(sql: Sql, server: int, member: Member, season: int, at: float) -> None:
    """Work out the member's totals afresh: for that season, for the week of `at`, and all time."""
    query = f"""
        SELECT (SELECT season FROM games WHERE id = game), day, won, wars_won, biggest_pot
        FROM results WHERE member = ? AND ranked = 1 AND {voids.is_not_void("results")}
        ORDER BY game
    """
    rows, week = await sql.run(query, member.id), Period.WEEK.span(season, at)
    days = {day for day in {row[1] for row in rows} if Period.WEEK.span(season, day * _DAY) == week}
    by_span = {
        season: [row[2:] for row in rows if row[0] == season],
        week: [row[2:] for row in rows if row[1] in days],
        Period.ALL.span(season, at): [row[2:] for row in rows],
    }
    for span, results in by_span.items():
        key = server, span, member.id
        if results:
            await sql.run(_SAVE, *key, *Totals.of(results))
        else:
            await sql.run(
                "DELETE FROM standings WHERE server = ? AND span = ? AND member = ?", *key
            )


async def hide(sql: Sql, server: int, member: Member) -> None:
    """Leave a member out of all the server's boards, and keep their scores."""
    query = "INSERT INTO hidden_members (server, member) VALUES (?, ?) ON CONFLICT DO NOTHING"
    await sql.run(query, server, member.id)


async def reveal(sql: Sql, server: int, member: Member) -> None:
    """Undo `hide`."""
    await sql.run("DELETE FROM hidden_members WHERE server = ? AND member = ?", server, member.id)


async def remove(sql: Sql, server: int, member: Member) -> None:
    """Take a member off the server's standings, for every season and week."""
    await sql.run("DELETE FROM standings WHERE server = ? AND member = ?", server, member.id)
    await reveal(sql, server, member)  # there is nothing left to hide


async def everyone(sql: Sql, server: int, span: int) -> list[tuple[Member, Totals]]:
    """Return all the members on a span's boards with their totals, most wins first."""
    query = f"""
        SELECT {MEMBER_COLUMNS}, {", ".join(Totals._fields)}
        FROM standings JOIN members ON members.id = member
        WHERE standings.server = ?1 AND span = ?2 AND {IS_SHOWN} ORDER BY wins DESC, member
    """
    return [(read_member(row[:4]), Totals(*row[4:])) for row in await sql.run(query, server, span)]


async def totals_of(sql: Sql, server: int, member: Member) -> dict[int, Totals]:
    """Return the member's totals by span."""
    rows = await sql.run(f"{_TOTALS} ORDER BY span", server, member.id)
    return {span: Totals(*rest) for span, *rest in rows}


class Ranking:
    """One board of one server over one span, without its hidden members."""

    def __init__(self, sql: Sql, server: int, span: int, board: Board = WINS) -> None:
        self._sql, self._keys = sql, (server, span)
        self._score, self._table, self._details = board.score, board.table, board.details
        self._span = "day" if board.by_day else "span"
        self._entries = f"{self._table} WHERE server = ?1 AND {self._span} = ?2 AND {IS_SHOWN}"
        if board.min_games:
            self._entries += f" AND games >= {board.min_games}"

    async def page(self, number: int, caller: Member | None = None) -> Standings:
        """Return a page, counting from 0. A number past the end gives the last page."""
        entries = await self._sql.value(f"SELECT count(*) FROM {self._entries}", *self._keys)
        pages = max(1, ceil(entries / PAGE_SIZE))
        number = min(number, pages - 1)
        own = await self.row_of(caller) if caller else None
        return Standings(number, pages, await self._rows(number * PAGE_SIZE), own)

    async def row_of(self, member: Member) -> Entry | None:
        query = f"SELECT {self._score}, {self._details} FROM {self._entries} AND member = ?"
        if not (found := await self._sql.run(query, *self._keys, member.id)):
            return None
        return Entry(await self._rank(found[0][0]), member.id, member.name, *found[0])

    async def leaders(self) -> list[int]:
        """Return the IDs of the members who share the best score, unless that score is 0."""
        best = f"SELECT nullif(max({self._score}), 0) FROM {self._entries}"
        query = f"SELECT member FROM {self._entries} AND {self._score} = ({best})"
        return await self._sql.column(query, *self._keys)

    async def count_from(self, score: float) -> int:
        """Count the members who have this score, or better."""
        query = f"SELECT count(*) FROM {self._entries} AND {self._score} >= ?"
        return int(await self._sql.value(query, *self._keys, score))

    async def tied_scores(self) -> frozenset[float]:
        """Return the scores that more than one member has."""
        query = f"SELECT {self._score} FROM {self._entries} GROUP BY 1 HAVING count(*) > 1"
        return frozenset(await self._sql.column(query, *self._keys))

    async def _rows(self, skip: int) -> list[Entry]:
        # The inner query skips along the board's index alone, which keeps deep pages quick.
        key = f"server, {self._span}, member"
        query = f"""
            SELECT member, name, merit, {self._details} FROM (
                SELECT {key}, {self._score} AS merit FROM {self._entries}
                ORDER BY merit DESC, member LIMIT ? OFFSET ?
            ) AS page JOIN {self._table} USING ({key}) JOIN members ON id = member
            ORDER BY merit DESC, member
        """
        found = await self._sql.run(query, *self._keys, PAGE_SIZE, skip)
        # Only the first row can share its rank with rows on an earlier page.
        ranks = {found[0][2]: await self._rank(found[0][2])} if found and skip else {}
        return [
            Entry(ranks.setdefault(row[2], position), *row)
            for position, row in enumerate(found, start=skip + 1)
        ]

    async def _rank(self, score: float) -> int:
        query = f"SELECT count(*) + 1 FROM {self._entries} AND {self._score} > ?"
        return int(await self._sql.value(query, *self._keys, score))
