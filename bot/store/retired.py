"""Released names that still work, but that nothing here uses."""

from bot.store.database import Database
from bot.store.retention import purge_some


async def purge(db: Database, server: int, now: float) -> None:
    while await purge_some(db, server, now):
        pass
