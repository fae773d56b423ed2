"""Holding the database for as long as the bot runs."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from bot.cli.config import Config
from bot.cli.fault import Fault
from bot.cli.stopping import until
from bot.model.change import NotSaved
from bot.store.database import Database
from bot.store.opening import open_store


@asynccontextmanager
async def owning(config: Config, stop: asyncio.Event) -> AsyncIterator[Database | None]:
    """None if the stop comes while standing by. Losing the shards is a stop, and then a fault."""
    db: Database | None = None

    async def own() -> None:
        nonlocal db
        db = await stack.enter_async_context(open_store(config.database, config.share, _stand_by))
        db.lost.add_done_callback(lambda _: stop.set())

    async with AsyncExitStack() as stack:
        await until(stop, own())
        try:
            yield db
        except NotSaved as error:
            raise Fault(f"The database failed during start-up: {error}. Start again.") from None
    if db and db.lost.done():
        raise db.lost.result()


def _stand_by() -> None:
    print(
        "Standing by: another process has these shards. This one takes over at its end.", flush=True
    )
