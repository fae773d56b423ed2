"""What every command and button passes through on its way in, and when it fails."""

import asyncio
import logging

import discord
from cachetools import FIFOCache
from discord import app_commands

from bot.delivery.courier import Courier
from bot.play import limits
from bot.play.club import Club
from bot.play.refusals import Refusal, Why
from bot.store.database import NotSaved
from bot.ui.refusals import refusal_page

log = logging.getLogger(__name__)

_INTERACTIONS_KEPT = 4096


class Desk:
    def __init__(self, club: Club, courier: Courier) -> None:
        self.club, self.courier = club, courier
        self.under_way: set[asyncio.Task[object]] = set()
        self.closing = False
        self._seen: FIFOCache[int, bool] = FIFOCache(_INTERACTIONS_KEPT)
        self._idle = limits.Meter(limits.IDLE_SECONDS, club.clock.now)

    async def admit(self, interaction: discord.Interaction, *, may_move: bool) -> bool:
        """Whether to go on. If not, the member has had whatever answer is due."""
        if interaction.id in self._seen:  # Discord can deliver an event twice
            return False
        self._seen[interaction.id] = True
        if task := asyncio.current_task():
            self.under_way.add(task)
            task.add_done_callback(self.under_way.discard)
        if self.closing or interaction.guild_id is None:
            why = Why.STOPPING if self.closing else Why.NOT_IN_SERVER
            await self.fail(interaction, Refusal(why))
            return False
        return may_move or await self.within_limit(interaction)

    async def within_limit(self, interaction: discord.Interaction) -> bool:
        """Count a request that moves no game. Over the limit, this answers it or drops it."""
        if interaction.extras.get("counted"):
            return True
        interaction.extras["counted"] = True
        over = self._idle.count(interaction.user.id) - limits.IDLE_REQUESTS
        if 0 < over <= limits.WARNINGS:
            await self.courier.reply(interaction, refusal_page(Refusal(Why.TOO_FAST)))
        return over <= 0

    async def fail(self, interaction: discord.Interaction, error: Exception) -> None:
        if isinstance(error, app_commands.CheckFailure):  # `admit` has seen to it
            return
        refusal = Refusal(Why.UNKNOWN_CONTROL) if _off_the_list(interaction) else _as_refusal(error)
        if not interaction.response.is_done() and await self.within_limit(interaction):
            await self.courier.reply(interaction, refusal_page(refusal))


def _off_the_list(interaction: discord.Interaction) -> bool:
    """Whether an option is none of its choices, which discord.py does not check."""
    if not isinstance(command := interaction.command, app_commands.Command):
        return False
    offered = {each.name: [choice.value for choice in each.choices] for each in command.parameters}
    return any(
        offered.get(key) and value not in offered[key] for key, value in interaction.namespace
    )


def _as_refusal(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case app_commands.CommandInvokeError():
            return _as_refusal(error.original)
        case app_commands.TransformerError(type=discord.AppCommandOptionType.user):
            return Refusal(Why.NOT_A_MEMBER, name=error.value)
        case (
            app_commands.TransformerError()
            | app_commands.CommandNotFound()
            | app_commands.CommandSignatureMismatch()
        ):
            return Refusal(Why.UNKNOWN_CONTROL)
        case NotSaved():
            log.warning("Not saved: %s", error)
            return Refusal(Why.NOT_SAVED)
    log.error("Unexpected error", exc_info=error)
    return Refusal(Why.UNEXPECTED)
