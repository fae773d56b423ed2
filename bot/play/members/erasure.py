"""Deleting a user's data ("forgetting" them), and removing them from whatever they had joined.

Only the process that runs a Discord server's shard may change that server's games and lobbies.
So the user's ID and name are erased everywhere at once, and the rest is queued for the other
processes, which each do their part with `finish`.
"""

from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from bot.model.member import Member
from bot.model.storage import NotSaved
from bot.model.table import Table
from bot.play import hooks
from bot.play.lobbies import open_lobbies
from bot.play.members.holding import Records, holding_tables
from bot.store import members, wipes
from bot.store.database import Sql
from bot.store.records import boards, results

if TYPE_CHECKING:
    from bot.play.services import Services


class Erasure:
    def __init__(self, services: "Services") -> None:
        self._services, self._db = services, services.db

    async def forget(self, user: int) -> None:
        """Erase the user's ID and name, and remove them from this process's games.

        It is one transaction, so that they cannot join a game halfway through.
        """
        services = self._services
        own = partial(members.everywhere, user=user, shards=services.shards)
        async with holding_tables(services, own) as (sql, here, live):
            for feature in services.features:
                await feature.before_forget(services, sql, user)
            former = await members.forget(sql, user)
            ours = {server: each for server, each in former.items() if server in here}
            theirs = {server: each for server, each in former.items() if server not in here}
            for server, member in theirs.items():
                await _delete_standings_and_trophies(sql, server, member)
            await members.queue_removals(sql, theirs)
            await self._remove(sql, ours, live)
        services.clock.wake_by(0)  # a wipe may be due

    async def wipe_some(self) -> bool:
        """Take one step of the wiping in `bot.store.wipes`. Return True if another is due now."""
        return await wipes.take_step(self._db, self._services.clock.now())

    async def wipe_all(self) -> None:
        """Take all the steps now, and leave any that fails to the timers.

        Call this while nobody can play, since it may take some seconds.
        """
        with suppress(NotSaved):
            while await self.wipe_some():
                pass

    async def finish(self, member_id: int) -> None:
        """Remove a member whom another process has forgotten. Calling it twice does no harm."""
        queued = partial(members.queued_removal, member_id=member_id)
        async with holding_tables(self._services, queued) as (sql, former, live):
            await self._remove(sql, former, live)
            await members.finish_removal(sql, member_id)

    async def _remove(self, sql: Sql, former: Records, live: list[Table]) -> None:
        """Take a forgotten user out of their tables, lobbies and features in these servers."""
        services = self._services
        for table in live:
            member = former.get(table.server)
            for number, seat in enumerate(table.seats):
                if member and seat.member.id == member.id:
                    seat.member = member
                    await services.dealer.remove_player(sql, table, number)
        for server, member in former.items():
            await open_lobbies.withdraw(sql, server, member)
            await _delete_standings_and_trophies(sql, server, member)  # any earned meanwhile
            for feature in services.features:
                await feature.after_forget(services, sql, server, member)
            await hooks.boards_changed(services, sql, server)
            await services.retention.note_departure(sql, server)


async def _delete_standings_and_trophies(sql: Sql, server: int, member: Member) -> None:
    await boards.remove(sql, server, member)
    await results.delete_trophies(sql, member)
