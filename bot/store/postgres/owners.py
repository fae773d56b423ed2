"""Which process owns which shards.

The lock is an advisory one on the connection that writes, so whoever has lost it can write nothing.
A row of `warbot_owners` names the last to have held it.
"""

import secrets

from bot.model.share import Share
from bot.store.files import UnusableDatabase
from bot.store.postgres import schema
from bot.store.postgres.address import Address
from bot.store.postgres.connection import Connection
from bot.store.postgres.schema import SPACE

_HOLDERS = f"""
    SELECT first, last, total, pid FROM warbot_owners JOIN pg_locks ON objid::int = first
    WHERE locktype = 'advisory' AND granted AND classid::int = {SPACE} AND objsubid = 2
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""
_MEETS = "(total <> $3 OR (first <= $2 AND last >= $1))"


class Deposed(UnusableDatabase):
    """Another process has owned these shards, so all that this one remembers may be stale."""


class Claim:
    """One run's claim to its shards."""

    def __init__(self, address: Address, share: Share) -> None:
        self._address, self._run = address, secrets.token_hex(16)
        self._shards = share.first, share.last, share.total

    async def win(self, link: Connection) -> bool:
        """Take the lock, unless a process with the same shards has it, and migrate."""
        async with link.transaction():
            await schema.take_turn(link)
            version = await schema.version_of(link, self._address)
            if version and await self.is_taken(link):
                return False
            await schema.migrate(link, version)
            await link.execute(f"DELETE FROM warbot_owners WHERE {_MEETS}", *self._shards)
            add = "INSERT INTO warbot_owners VALUES ($1, $2, $3, $4)"
            await link.execute(add, *self._shards, self._run)
            await self._lock(link)
            return True

    async def win_back(self, link: Connection) -> None:
        """Once this returns, the old connection has ended, and with it any commit in doubt."""
        async with link.transaction():
            await schema.take_turn(link)
            mine = "SELECT 1 FROM warbot_owners WHERE run = $1"
            # No table is left if the database was dropped or replaced.
            there = await link.fetchval("SELECT to_regclass('warbot_owners')")
            if not (there and await link.fetchval(mine, self._run)):
                raise Deposed(
                    f"Another process took over {_named(*self._shards)} while this one was cut off"
                    f" from {self._address}, or the database was replaced. Start this one again."
                )
            ghost = f"SELECT pg_terminate_backend(pid) FROM ({_HOLDERS} AND run = $1) AS own"
            await link.execute(ghost, self._run)
            await self._lock(link)

    async def is_taken(self, link: Connection) -> bool:
        """Whether a process has these very shards. Any other clash is refused."""
        rivals = [row[:3] for row in await link.fetch(f"{_HOLDERS} AND {_MEETS}", *self._shards)]
        for rival in rivals:
            if rival != self._shards:
                fault = "overlap" if rival[2] == self._shards[2] else "disagree on the total"
                raise UnusableDatabase(
                    f"This process asks for {_named(*self._shards)}, and a running one has"
                    f" {_named(*rival)}: they {fault}. In WARBOT_SHARDS, give each process the"
                    " same total, and either a range of its own or, to stand by, exactly another's."
                )
        return bool(rivals)

    async def _lock(self, link: Connection) -> None:
        await link.execute(f"SELECT pg_advisory_lock({SPACE}, $1)", self._shards[0])


def _named(first: int, last: int, total: int) -> str:
    if total == 1:
        return "all shards"
    return f"shard {first}/{total}" if first == last else f"shards {first}-{last}/{total}"
