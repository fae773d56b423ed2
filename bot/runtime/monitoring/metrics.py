"""The figures at `/metrics`. No label holds an ID or a name, not even a shard's number."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from math import nan

import aiohttp
import discord
import prometheus_client
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from bot.delivery.transport.errors import DeliveryError
from bot.runtime.client import PressHandler, Warbot
from bot.runtime.monitoring.health import Health
from bot.store.servers import count_live_tables

_PRESS_SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 3)  # Discord waits for 3
_COUNTING_SECONDS = 2
_SCOPES = ("user", "global", "shared")


class Metrics:
    """The figures that every process reports, even a standby."""

    def __init__(self, is_healthy: Callable[[], bool], *, standing_by: bool) -> None:
        self._registry = CollectorRegistry()
        ProcessCollector(namespace="warbot", registry=self._registry)
        self._gauge("standing_by", "1 while another process has these shards").set(standing_by)
        self._gauge("healthy", "1 while /healthz gives 200").set_function(is_healthy)

    async def report(self) -> bytes:
        return prometheus_client.generate_latest(self._registry)

    def _counter(self, name: str, meaning: str, *labels: str) -> Counter:
        return Counter(f"warbot_{name}", meaning, labels, registry=self._registry)

    def _gauge(self, name: str, meaning: str) -> Gauge:
        return Gauge(f"warbot_{name}", meaning, registry=self._registry)


class BotMetrics(Metrics):
    """The figures of a running bot. Create this before the bot logs in."""

    def __init__(self, bot: Warbot, health: Health, backup_age: Callable[[], float] | None) -> None:
        super().__init__(lambda: not health.problems(), standing_by=False)
        prometheus_client.disable_created_metrics()  # type: ignore[no-untyped-call]
        self._services = bot.services
        self._errors = self._counter("discord_errors", "Failed calls, 429s aside", "status")
        self._limits = self._counter("discord_429s", "Calls that met a rate limit", "scope")
        for scope in _SCOPES:  # so that each is reported from 0
            self._limits.labels(scope)
        self._errors.labels("none")
        self._drops = self._counter("shard_drops", "Connections to the gateway that were lost")
        self._tables = self._gauge("live_tables", "Games under way")
        for name, meaning, read in (
            ("owed", "Messages that are not up to date", lambda: len(bot.services.outbox)),
            ("timer_lag_seconds", "How late the oldest deadline is", lambda: health.timer_lag),
            ("shards", "Shards of this process", lambda: len(bot.own_shards)),
            ("shards_connected", "Those that are connected", lambda: len(bot.connected)),
            ("servers", "Servers on those shards", lambda: len(bot.guilds)),
        ):
            self._gauge(name, meaning).set_function(read)
        if backup_age:
            self._gauge("backup_age_seconds", "Age of the newest backup").set_function(backup_age)
        bot.answer_press = self._timed(bot.answer_press)
        # First, since the bot's own tracer raises at a 429 or a 5xx.
        bot.trace.on_request_end.insert(0, self._note_answer)
        bot.trace.on_request_exception.append(self._note_failure)
        bot.services.transport.updates.middlewares.append(self._watch)
        bot.add_listener(self._note_drop, "on_shard_drop")

    async def report(self) -> bytes:
        live = nan  # the other figures matter most when the database fails
        with suppress(Exception):
            async with asyncio.timeout(_COUNTING_SECONDS):
                live = await count_live_tables(self._services.db.records, self._services.shards)
        self._tables.set(live)
        return await super().report()

    def _timed(self, answer: PressHandler) -> PressHandler:
        presses = self._counter("presses", "Presses of a button or a menu")
        seconds = Histogram(
            "warbot_press_seconds",
            "From reading a press to having answered it",
            buckets=_PRESS_SECONDS,
            registry=self._registry,
        )

        async def timed(interaction: discord.Interaction) -> None:
            with seconds.time():
                await answer(interaction)
            presses.inc()

        return timed

    async def _note_drop(self) -> None:
        self._drops.inc()

    async def _note_answer(
        self, _session: object, _context: object, end: aiohttp.TraceRequestEndParams
    ) -> None:
        self._count(end.response)

    async def _watch(
        self, request: aiohttp.ClientRequest, send: aiohttp.ClientHandlerType
    ) -> aiohttp.ClientResponse:
        """Count the outcome of a call that bypasses discord.py, and so its tracer."""
        try:
            response = await send(request)
        except BaseException:  # a call that outlasts its time is cancelled
            self._errors.labels("none").inc()
            raise
        self._count(response)
        return response

    def _count(self, response: aiohttp.ClientResponse) -> None:
        if response.status == 429:
            scope = response.headers.get("X-RateLimit-Scope")
            self._limits.labels(scope if scope in _SCOPES else "unknown").inc()
        elif response.status >= 400:
            self._errors.labels(response.status).inc()

    async def _note_failure(
        self, _session: object, _context: object, end: aiohttp.TraceRequestExceptionParams
    ) -> None:
        if not isinstance(end.exception, DeliveryError):  # `_note_answer` has counted those
            self._errors.labels("none").inc()
