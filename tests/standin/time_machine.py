"""Time that stands still while there is work, and leaps to the next timer when there is none.

A test can then sleep through an outage at no cost, and a busy machine changes nothing in it.
"""

import asyncio
import time
from datetime import UTC, datetime

import aiosqlite
import asyncpg
import discord

START = 1_800_000_000.0
_WORK_ELSEWHERE = {
    aiosqlite.Connection: ("_execute", "_connect", "close"),
    asyncpg: ("connect",),
    asyncpg.Connection: ("execute", "executemany", "fetch", "fetchval", "set_type_codec"),
}


class TimeMachine:
    def __init__(self, monkeypatch):
        self.skew = 0.0
        """How far the bot's time of day is ahead of everyone else's. Change it for a jump."""
        self._elapsed, self._threads = 0.0, 0
        loop, origin = asyncio.get_running_loop(), round(time.monotonic()) + 1
        self._select = loop._selector.select
        monkeypatch.setattr(loop._selector, "select", self._select_or_leap)
        monkeypatch.setattr(time, "monotonic", lambda: origin + self._elapsed)
        monkeypatch.setattr(time, "time", lambda: START + self._elapsed)
        monkeypatch.setattr(discord.utils, "utcnow", self._utcnow)
        monkeypatch.setattr(asyncio, "to_thread", self._watched(asyncio.to_thread))
        for owner, names in _WORK_ELSEWHERE.items():
            for name in names:
                monkeypatch.setattr(owner, name, self._watched(getattr(owner, name)))

    def _utcnow(self):
        return datetime.fromtimestamp(time.time() + self.skew, UTC)

    def _watched(self, method):
        async def watched(*arguments, **keywords):
            self._threads += 1
            try:
                return await method(*arguments, **keywords)
            finally:
                self._threads -= 1

        return watched

    def _select_or_leap(self, timeout):
        if timeout == 0 or timeout is None:
            return self._select(timeout)
        if self._threads:
            return self._select(0.05)
        # What one socket wrote is nearly always there at once for the other to read.
        events = self._select(0.001 if timeout > 0.5 else 0)
        if not events:
            self._elapsed += max(timeout, 1e-6)
        return events
