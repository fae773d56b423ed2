"""Reading the records: boards, stats and history."""

from itertools import groupby
from math import ceil
from typing import NamedTuple

from bot.model.boards import PAGE_SIZE, Board, Period, Standings
from bot.model.member import Member, Person
from bot.model.records import HeadToHead, PastGame, Tally
from bot.play.request import Request
from bot.store import games, members, results, servers
from bot.store.boards import Ranking
from bot.store.database import Sql


class History(NamedTuple):
    member: Member
    games: list[PastGame]
    page: int
    pages: int


class Stats(NamedTuple):
    name: str
    among_people: tuple[Tally, ...] = ()
    with_bot: tuple[Tally, ...] = ()
    streak: int = 0
    best_streak: int = 0
    against_caller: HeadToHead | None = None


async def stats_of(sql: Sql, server: int, person: Person, caller: Person) -> Stats:
    member = await members.find(sql, server, person.user)
    if member is None:
        return Stats(person.name)
    tallies = await results.tallies(sql, member)
    wins = await results.wins_in_order(sql, member)
    runs = [len(list(run)) if won else 0 for won, run in groupby(wins)] or [0]
    rival = await members.find(sql, server, caller.user) if caller.user != person.user else None
    return Stats(
        name=person.name,
        among_people=tuple(tally for tally in tallies if not tally.with_bot),
        with_bot=tuple(tally for tally in tallies if tally.with_bot),
        streak=runs[-1],
        best_streak=max(runs),
        against_caller=rival and await results.head_to_head(sql, member, rival),
    )


async def history_of(sql: Sql, server: int, user: int, page: int = 0) -> History | None:
    member = await members.find(sql, server, user)
    pages = ceil(await results.count(sql, member) / PAGE_SIZE) if member else 0
    if member is None or not pages:
        return None
    page = min(page, pages - 1)
    listed = await games.of_member(sql, member, PAGE_SIZE, page * PAGE_SIZE)
    return History(member, listed, page, pages)


async def standings(
    sql: Sql, request: Request, board: Board, period: Period, page: int, now: float
) -> Standings:
    span = period.span((await servers.settings_of(sql, request.server)).season, now)
    caller = await members.find(sql, request.server, request.person.user)
    return await Ranking(sql, request.server, span, board).page(page, caller)
