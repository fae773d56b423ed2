"""Taking a member out of one server's games and boards, while keeping their records.

The feature that excludes a member also keeps them from joining again, through its hooks.
"""

from collections.abc import Sequence
from typing import NamedTuple

from bot.model.member import Member
from bot.model.table import Table
from bot.play import hooks
from bot.play.lobbies import open_lobbies
from bot.play.services import Services
from bot.store.database import Sql
from bot.store.records import boards


class Exclusion(NamedTuple):
    """What changed when a member was excluded."""

    games_closed: int
    feature_lines: list[str]  # the features' sentences for the moderator


async def exclude(
    services: Services, sql: Sql, server: int, member: Member, live: Sequence[Table], by: Member
) -> Exclusion:
    """Hide the member from the boards, and take them out of their lobbies, events and games.

    `live` are their tables, which the caller has locked with `holding_tables`.
    """
    await boards.hide(sql, server, member)
    await open_lobbies.withdraw(sql, server, member)
    told = [await each.member_excluded(services, sql, server, member) for each in services.features]
    # A game that the member is already out of belongs to the others, and goes on.
    playing = [table for table in live if table.seat_of(member.user) not in table.game.out]
    for table in playing:
        await services.dealer.close_held(sql, table, by)
    await hooks.boards_changed(services, sql, server)
    return Exclusion(len(playing), [line for lines in told for line in lines or ()])


async def readmit(services: Services, sql: Sql, server: int, member: Member) -> None:
    """Show an excluded member on the boards again."""
    await boards.reveal(sql, server, member)
    await hooks.boards_changed(services, sql, server)
