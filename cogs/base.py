"""What the cogs share: their base class, `@control`, permission checks and options' choices."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from typing import Any, ClassVar, TypeVar

from discord import Interaction
from discord.app_commands import Choice, locale_str
from discord.ext import commands

from bot.delivery.access import server_of
from bot.delivery.pressed import is_on_private_message
from bot.delivery.services import BotServices
from bot.engine.variants import PRESETS
from bot.model.place import is_conversation
from bot.model.spelling import folded
from bot.play.refusals import Reason, Refusal
from bot.ui.controls import MENU_SIZE
from bot.ui.languages import speaking, spoken
from bot.ui.options import title_of
from bot.ui.text import plain
from bot.ui.wording import later

Handler = TypeVar("Handler", bound=Callable[..., Awaitable[None]])
Choices = list[Choice[str]]

_PERMISSION_NAMES = {
    "manage_guild": later("Manage Server"),
    "manage_messages": later("Manage Messages"),
}


class WarCog(commands.Cog):
    """The base of every cog. It holds the services, and passes each command through the gate."""

    may_move: ClassVar[bool] = False
    """Whether this cog's requests can advance a game. If so, they skip the member's rate limit."""

    def __init__(self, services: BotServices) -> None:
        self.services, self.gate, self.responder = services, services.gate, services.responder

    async def interaction_check(self, interaction: Interaction) -> bool:
        return await self.gate.admit(interaction, may_move=self.may_move)

    def built_commands(self) -> list[Any]:
        """Return the commands that are built at run time, and not declared with a decorator.

        discord.py does not run `interaction_check` for these, so each must call it.
        """
        return []

    @asynccontextmanager
    async def in_public(self, interaction: Interaction) -> AsyncIterator[None]:
        """Use the server's language inside this block, to draw a page that everyone will see."""
        settings = await self.services.servers.settings(server_of(interaction))
        with speaking(settings.language_for(spoken.get())):
            yield

    async def suggest_rules(self, interaction: Interaction, typed: str) -> Choices:
        known = await self.services.servers.variants(server_of(interaction))
        return suggestions(typed, {variant.name: plain(title_of(variant)) for variant in known})

    async def resolve_rules_name(self, interaction: Interaction, typed: str | None) -> str | None:
        """Return the stored name of the rules that a member typed or picked.

        A phone may send a suggestion's label, which is a translated title, in place of its value.
        """
        titles = {folded(title_of(preset)): name for name, preset in PRESETS.items()}
        if typed is None or typed in PRESETS or folded(typed) not in titles:
            return typed
        own = await self.services.servers.house_rules(server_of(interaction))
        is_own = any(folded(variant.name) == folded(typed) for variant in own)
        return typed if is_own else titles[folded(typed)]  # house rules of that name come first


def control(action: str) -> Callable[[Handler], Handler]:
    """Make a method the handler of the buttons or menus with this action. See `cogs.router`."""

    def decorate(handler: Handler) -> Handler:
        handler.action = action  # type: ignore[attr-defined]
        return handler

    return decorate


def has_permission(interaction: Interaction, permission: str) -> bool:
    """Whether the member has this permission in the channel."""
    return interaction.permissions.administrator or getattr(interaction.permissions, permission)


def require_permission(interaction: Interaction, permission: str) -> None:
    """Refuse the request unless the member has this permission, or was granted the command."""
    if is_conversation(server_of(interaction)):
        raise Refusal(Reason.NOT_IN_SERVER)
    # Discord enforces a command's default permissions, and lets a server grant exceptions.
    command = getattr(interaction.command, "root_parent", None) or interaction.command
    checked_by_discord = getattr(command and command.default_permissions, permission, False)
    if not (checked_by_discord or has_permission(interaction, permission)):
        raise Refusal(Reason.NEEDS_PERMISSION, name=_PERMISSION_NAMES[permission])


def require_manager(interaction: Interaction, granted: int | None) -> None:
    """Refuse a press, unless it is a manager's, or answers a private question put to `granted`.

    A server can grant a manager's command to anyone, but Discord checks that only for the command.
    """
    if not (is_on_private_message(interaction) and granted == interaction.user.id):
        require_permission(interaction, "manage_guild")


def choices(labels: Mapping[Any, str]) -> Choices:
    """Turn a mapping of values to labels into the choices of a command's option."""
    return [Choice(name=locale_str(label), value=str(value)) for value, label in labels.items()]


def suggestions(typed: str, labels: Mapping[str, str]) -> Choices:
    """Return the choices that match what was typed, exact ones first. Labels must be `plain`."""
    wanted = folded(typed)
    matches = {v: label for v, label in labels.items() if wanted in folded(f"{v} {label}")}
    exact = {v: label for v, label in matches.items() if wanted in (folded(v), folded(label))}
    return choices(exact | matches)[:MENU_SIZE]
