"""Reading the records: boards, stats and history."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from math import ceil
from typing import NamedTuple

from bot.engine.variants import PRESETS
from bot.model.boards import PAGE_SIZE, Board, Dated, Period, Standings
from bot.model.member import Member, Person
from bot.model.records import HeadToHead, PastGame, Tally, Trophy
from bot.model.spelling import folded
from bot.play.clock import day_of
from bot.play.refusals import Reason, Refusal
from bot.play.services import Services
from bot.store import members, servers
from bot.store.records import games, results
from bot.store.records.boards import Ranking


class History(NamedTuple):
    member: Member
    games: list[PastGame]
    page: int
    pages: int


class Stats(NamedTuple):
    """What `/stats` shows about one member. The caller is the member who asked."""

    name: str
    among_people: tuple[Tally, ...] = ()
    with_bot: tuple[Tally, ...] = ()
    streak: int = 0
    best_streak: int = 0
    against_caller: HeadToHead | None = None
    pair: tuple[Member, Member] | None = None  # the member and the caller, if they differ
    trophies: tuple[Trophy, ...] | None = ()  # oldest first; None for a bot, which can earn none
    feature_lines: Sequence[str] = ()


async def stats_of(services: Services, server: int, person: Person, caller: Person) -> Stats:
    sql = services.db.records
    member = await members.find(sql, server, person.user)
    if member is None:
        return Stats(person.name, trophies=None if person.is_bot else ())
    tallies = _by_rules(await results.tallies(sql, member))
    wins = await results.wins_in_order(sql, member)
    runs = [len(list(run)) if won else 0 for won, run in groupby(wins)] or [0]
    rival = await members.find(sql, server, caller.user) if caller.user != person.user else None
    more = [await feature.stats_lines(sql, server, member) for feature in services.features]
    return Stats(
        name=person.name,
        among_people=tuple(tally for tally in tallies if not tally.with_bot),
        with_bot=tuple(tally for tally in tallies if tally.with_bot),
        streak=runs[-1],
        best_streak=max(runs),
        against_caller=rival and await results.head_to_head(sql, member, rival),
        pair=rival and (member, rival),
        trophies=None if person.is_bot else tuple(await results.trophies_of(sql, member)),
        feature_lines=[line for lines in more for line in lines or ()],
    )


def _by_rules(tallies: list[Tally]) -> list[Tally]:
    """Merge tallies whose rules' names differ only in spelling, and put the most played first."""
    alike = defaultdict(list)
    for tally in tallies:
        alike[folded(tally.variant), tally.variant in PRESETS, tally.with_bot].append(tally)
    return sorted(map(_sum, alike.values()), key=lambda tally: -tally.games)


def _sum(tallies: list[Tally]) -> Tally:
    return tallies[0]._replace(  # the first has the latest spelling
        games=sum(each.games for each in tallies),
        wins=sum(each.wins for each in tallies),
        draws=sum(each.draws for each in tallies),
        ranked=sum(each.ranked for each in tallies),
        wars_won=sum(each.wars_won for each in tallies),
        biggest_pot=max(each.biggest_pot for each in tallies),
        longest=max(each.longest for each in tallies),
    )


async def history_of(services: Services, server: int, user: int, page: int = 0) -> History | None:
    sql = services.db.records
    member = await members.find(sql, server, user)
    pages = ceil(await results.count(sql, member) / PAGE_SIZE) if member else 0
    if member is None or not pages:
        return None
    page = min(page, pages - 1)
    listed = await games.of_member(sql, member, PAGE_SIZE, page * PAGE_SIZE)
    return History(member, listed, page, pages)


async def game_numbered(services: Services, server: int, number: int) -> PastGame | None:
    return await games.load(services.db.records, server, number)


async def board_standings(
    services: Services,
    server: int,
    board: Board,
    period: Period,
    page: int,
    dated: Dated,
    user: int = 0,
) -> Standings:
    """Return one page of a leaderboard, with that user's own entry."""
    sql, time = services.db.records, services.clock.now()
    now = Dated((await servers.settings_of(sql, server)).season, day_of(time))
    if dated.season > now.season:
        raise Refusal(Reason.UNKNOWN_SEASON, name=now.season)
    if dated.day > now.day:
        raise Refusal(Reason.UNKNOWN_CONTROL)
    season, day = dated.season or now.season, dated.day or now.day
    span = day if board.by_day else period.span(season, time)
    ranking = Ranking(sql, server, span, board)
    caller = await members.find(sql, server, user) if user else None
    tied = await ranking.tied_scores() if board.by_day else frozenset()
    return (await ranking.page(page, caller))._replace(now=now, tied=tied)
