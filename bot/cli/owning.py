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

_STANDING_BY = "Standing by: another process has these shards. This one takes over at its end."


@asynccontextmanager
async def owning(config: Config, stop: asyncio.Event) -> AsyncIterator[Database | None]:
    """None if the stop comes while standing by. Losing the shards is a stop, and then a fault."""
    db: Database | None = None
    taken = asyncio.Event()

    async def own() -> None:
        nonlocal db
        db = await stack.enter_async_context(open_store(config.database, config.share, taken.set))
        db.lost.add_done_callback(lambda _: stop.set())

    async with AsyncExitStack() as stack:
        await until(stop, own(), _stand_by(config, taken))
        try:
            yield db
        except NotSaved as error:
            raise Fault(f"The database failed during start-up: {error}. Start again.") from None
    if db and db.lost.done():
        raise db.lost.result()


async def _stand_by(config: Config, taken: asyncio.Event) -> None:
    """From when the shards prove to be taken, until it is cancelled."""
    await taken.wait()
    async with AsyncExitStack() as stack:
        if config.status:
            from bot.cli.status import serving_standby  # only a host who asks for it loads it

            await stack.enter_async_context(serving_standby(config.status))
        print(_STANDING_BY, flush=True)
        await asyncio.Future()
