"""What every command and button passes through on its way in, and when it fails."""

import asyncio
import logging
from contextlib import suppress
from typing import TYPE_CHECKING

import discord
from cachetools import FIFOCache
from discord import Interaction, app_commands

from bot.delivery.access import is_member, server_of
from bot.delivery.banned import ban_on
from bot.delivery.interactions import person_of
from bot.delivery.pressed import pressed_message
from bot.delivery.transport.messages import is_answered
from bot.model.place import is_conversation
from bot.model.storage import NotSaved
from bot.play import limits
from bot.play.clock import monotonic
from bot.play.refusals import Reason, Refusal
from bot.ui.languages import language_of, language_of_labels, spoken
from bot.ui.refusals import refusal_page

if TYPE_CHECKING:
    from bot.delivery.services import BotServices

log = logging.getLogger(__name__)

_INTERACTIONS_KEPT = 4096  # how many IDs are remembered, to spot an interaction that comes twice
_STANDBY_SECONDS = 1  # the head start that a standby process gets while our database is down


class InteractionGate:
    """Turns away repeated, banned and too frequent interactions, and answers any that fail."""

    def __init__(self, services: "BotServices") -> None:
        self._services, self._responder = services, services.responder
        self.under_way: set[asyncio.Task[object]] = set()  # the tasks that handle interactions
        self.closing = False  # whether the bot is shutting down
        self.banned: frozenset[int] = frozenset()  # from WARBOT_BANNED
        self._seen: FIFOCache[int, bool] = FIFOCache(_INTERACTIONS_KEPT)  # by interaction ID
        self._no_ops = limits.Meter(limits.NO_OP_SECONDS, monotonic)  # requests that move no card

    async def admit(self, interaction: Interaction, *, may_move: bool) -> bool:
        """Return whether to handle an interaction. If not, any answer that is due has been sent.

        With `may_move`, the request is not counted against the member's limit here. The caller
        counts it later, if it turns out to move no card.
        """
        if interaction.id in self._seen:  # Discord can deliver an event twice
            return False
        self._seen[interaction.id] = True
        if task := asyncio.current_task():
            self.under_way.add(task)
            task.add_done_callback(self._on_done)
        if not self._services.db.is_up:  # a standby may have taken over, and its answer should win
            await asyncio.sleep(_STANDBY_SECONDS)
        if self.closing:
            await self.fail(interaction, Refusal(Reason.STOPPING))
            return False
        if self.banned and (ban := ban_on(interaction, self.banned)):
            await self.fail(interaction, Refusal(ban))
            return False
        if not is_member(interaction):
            with suppress(NotSaved):
                await self._services.retention.note_use(server_of(interaction))
                await self._services.routing.note(server_of(interaction), interaction.guild_id)
        self._services.outbox.expect_response(interaction.token)
        await self._note_names(interaction, if_known=_is_hot_path(interaction))
        return may_move or await self.within_limit(interaction)  # a move is never over the limit

    def _on_done(self, task: asyncio.Task[object]) -> None:
        self.under_way.discard(task)
        self._services.outbox.release(task)

    async def after_interaction(self, interaction: Interaction) -> None:
        """Record the use of a DM, or of a server that lacks the bot.

        This runs after the request, since the request may be what first stores that place.
        """
        if is_member(interaction):
            return
        with suppress(NotSaved):
            if is_conversation(server := server_of(interaction)):
                await self._services.routing.note(server, interaction.guild_id)
            else:
                await self._services.retention.note_commands_only(server)

    async def _note_names(self, interaction: Interaction, *, if_known: bool) -> None:
        """Store the names of the member, and of any members in the command's options."""
        server = server_of(interaction)
        # In a server, a user who is no member of it has no nickname there to note.
        kind = discord.Member if interaction.guild_id else discord.User
        named = (value for _, value in interaction.namespace) if interaction.command else ()
        for user in (interaction.user, *named):
            if isinstance(user, kind):
                with suppress(NotSaved):
                    await self._services.names.note(server, person_of(user), if_known=if_known)

    def count(self, interaction: Interaction) -> bool:
        """Count a request that moves no card, and return whether the member is within their limit.

        An interaction is counted only once, however often this is called.
        """
        if "over" not in interaction.extras:
            count = self._no_ops.count(interaction.user.id)
            interaction.extras["over"] = count - limits.NO_OP_REQUESTS
        return bool(interaction.extras["over"] <= 0)

    async def within_limit(self, interaction: Interaction) -> bool:
        """Do as `count` does, and warn a member who is over the limit, the first few times."""
        if self.count(interaction):
            return True
        if interaction.extras["over"] <= limits.WARNINGS:
            await self._responder.reply(interaction, refusal_page(Refusal(Reason.TOO_FAST)))
        return False

    async def fail(self, interaction: Interaction, error: Exception) -> None:
        """Tell the member in private why their request failed."""
        if isinstance(error, app_commands.CheckFailure):  # `admit` has answered
            return
        if _has_unknown_choice(interaction):
            error = Refusal(Reason.UNKNOWN_CONTROL)
        refusal = _as_refusal(error)
        if is_answered(interaction):
            return
        # The change may prove to be saved, and its edit must not then overwrite this answer.
        if refusal.reason is Reason.NOT_SAVED:
            self._services.transport.close_token(interaction.token)
        if await self.within_limit(interaction):
            await self._responder.reply(interaction, refusal_page(refusal))
            await self._note_names(interaction, if_known=False)


def speak_as(interaction: Interaction) -> None:
    """Use the pressed message's language for the rest of the task, or else the member's."""
    own, pressed = language_of(interaction.locale.value), pressed_message(interaction)
    spoken.set(language_of_labels(pressed.labels(), own) if pressed else own)


def _is_hot_path(interaction: Interaction) -> bool:
    """Whether this is a press or `/flip`, which must be quick. A move saves a new name anyway."""
    return interaction.command is None or interaction.command.name == "flip"


def _has_unknown_choice(interaction: Interaction) -> bool:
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
            return Refusal(Reason.NOT_A_MEMBER, name=error.value)
        case (
            app_commands.TransformerError()
            | app_commands.CommandNotFound()
            | app_commands.CommandSignatureMismatch()
        ):
            return Refusal(Reason.UNKNOWN_CONTROL)
        case NotSaved():
            log.warning("Not saved: %s", error)
            return Refusal(Reason.NOT_SAVED)
    log.error("Unexpected error", exc_info=error)
    return Refusal(Reason.UNEXPECTED)
