"""Starting a table's thread from its line. Whatever prevents that, the table stays where it is."""

import logging
from typing import Final

import discord
from cachetools import TTLCache

from bot.delivery.debt import Debt
from bot.delivery.errands import Errand
from bot.delivery.errors import (
    CHANNEL_GONE,
    HAS_A_THREAD,
    MESSAGE_GONE,
    Setback,
    Stalled,
    TooSoon,
    Undelivered,
    within,
)
from bot.delivery.flights import fly
from bot.delivery.pacer import Pacer
from bot.delivery.showings import Showing
from bot.model.handle import Handle
from bot.play.clock import steady
from bot.play.threads import Threads
from bot.ui.wording import later

log = logging.getLogger(__name__)

_FOR_THREADS = {
    "create_public_threads": later("Create Public Threads"),
    "send_messages_in_threads": later("Send Messages in Threads"),
    "read_message_history": later("Read Message History"),
    "view_channel": later("View Channel"),
    "send_messages": later("Send Messages"),
    "embed_links": later("Embed Links"),
}
_PATIENCE_SECONDS, _RETRIES = 10, 3  # the players have no table meanwhile
_REFUSED_SECONDS = 60
_ARCHIVE_MINUTES: Final = 1440  # as long as a table may rest


def lacking_for_threads(may: discord.Permissions) -> list[str]:
    return [name.said() for flag, name in _FOR_THREADS.items() if not getattr(may, flag)]


class Threader:
    def __init__(self, client: discord.Client, pacer: Pacer, threads: Threads) -> None:
        self._client, self._pacer, self._threads = client, pacer, threads
        self._refused: TTLCache[int, bool] = TTLCache(10_000, _REFUSED_SECONDS, steady)

    def may_start_in(self, channel_id: int) -> bool:
        channel = self._client.get_channel(channel_id)
        return (
            isinstance(channel, discord.TextChannel)
            and channel_id not in self._refused
            and not lacking_for_threads(channel.permissions_for(channel.guild.me))
        )

    async def advance(self, debt: Debt, line: Showing, errand: Errand) -> Handle | None:
        """Take the next step for a line whose thread is awaited. Each can be repeated."""
        copy, thread = line.copy, 0
        if debt.copy != copy:  # nothing may be built on a message until it is stored
            debt.doubt()
            return None
        try:
            if copy and copy.message:
                thread = await self._start(line, copy.message, debt.failures)
            elif debt.in_doubt or (copy and copy.original) or self.may_start_in(line.channel):
                return await errand.run()  # which finds the line, if it is there already
        except Undelivered as error:
            if isinstance(error, Setback) or error.code == CHANNEL_GONE:
                raise
            log.warning("Table %s gets no thread in channel %s: %s", line.id, line.channel, error)
        await self._threads.settle(line.id, thread)
        return None

    async def _start(self, line: Showing, message: int, failures: int) -> int:
        """Return the thread, or 0."""
        if self._client.get_channel(message):
            return message
        if not self.may_start_in(line.channel):
            return 0
        try:
            await within(_PATIENCE_SECONDS, self._ask(line, message))
        except Undelivered as error:
            if error.code == HAS_A_THREAD or self._client.get_channel(message):
                return message
            if _is_worth_waiting(error, failures):
                raise
            if error.code != MESSAGE_GONE:
                self._refused[line.channel] = True
            raise Undelivered(str(error)) if isinstance(error, Setback) else error from None
        return message

    async def _ask(self, line: Showing, message: int) -> None:
        """It is paced with the new thread's own calls, so the channel's lines keep their rate."""
        await fly(
            self._pacer.turn(message),
            lambda: self._client.http.start_thread_with_message(
                line.channel, message, name=line.thread_name, auto_archive_duration=_ARCHIVE_MINUTES
            ),
        )


def _is_worth_waiting(error: Undelivered, failures: int) -> bool:
    if isinstance(error, TooSoon):
        return error.everywhere or error.retry_after <= _PATIENCE_SECONDS
    return isinstance(error, Setback) and not isinstance(error, Stalled) and failures < _RETRIES
