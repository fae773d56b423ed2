"""A member's record, added up."""

from itertools import groupby
from typing import NamedTuple

from bot.store import members, results
from bot.store.database import Sql
from bot.store.members import Person
from bot.store.results import HeadToHead, Tally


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
