"""The server behind `WARBOT_STATUS`: `/healthz` and `/metrics`."""

import logging
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from bot.cli.address import Address
from bot.cli.client import Warbot
from bot.cli.fault import Fault
from bot.cli.health import Health
from bot.cli.metrics import Metrics
from bot.cli.stopping import meanwhile

# A stray client's malformed request is no error of the bot's, and needs no traceback.
_UNHEARD = logging.Logger("status", logging.CRITICAL)


@asynccontextmanager
async def serving_status(bot: Warbot, address: Address) -> AsyncIterator[None]:
    """Enter this before the bot logs in."""
    health = Health(bot)
    app = _app(health, Metrics(bot, health))
    runner = web.AppRunner(app, access_log=None, logger=_UNHEARD, shutdown_timeout=0.1)
    await runner.setup()
    try:
        await _listen(runner, address)
        async with meanwhile(health.watch()):
            yield
    finally:
        await runner.cleanup()


def _app(health: Health, metrics: Metrics) -> web.Application:
    async def healthz(_: web.Request) -> web.Response:
        complaints = health.complaints()
        text = "\n".join(complaints or ["ok"])
        return web.Response(status=503 if complaints else 200, text=f"{text}\n")

    async def report(_: web.Request) -> web.Response:
        headers = {"Content-Type": CONTENT_TYPE_PLAIN_0_0_4}
        return web.Response(body=await metrics.report(), headers=headers)

    app = web.Application()
    app.add_routes([web.get("/healthz", healthz), web.get("/metrics", report)])
    return app


async def _listen(runner: web.AppRunner, address: Address) -> None:
    try:
        await web.TCPSite(runner, *address).start()
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno and error.errno > 0 else error
        raise Fault(
            f"Cannot listen on {address}, as WARBOT_STATUS asks: {reason}. Choose a free port, at"
            " an address of this machine."
        ) from None
