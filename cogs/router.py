"""Sends each press to its handler.

discord.py's own routing keeps its errors from every error hook, and drops an unknown press
without a reply.
"""

import inspect
from collections.abc import Awaitable, Callable, Iterable
from typing import Any, NamedTuple

import discord

from bot.play.refusals import Refusal, Why
from bot.ui.controls import Action, read_custom_id
from cogs.base import WarCog
from cogs.desk import Desk


class _Route(NamedTuple):
    handler: Callable[..., Awaitable[None]]
    readers: list[Callable[[str], object]]
    may_move: bool


class Router:
    def __init__(self, desk: Desk, cogs: Iterable[WarCog]) -> None:
        self._desk = desk
        self.routes: dict[Action, _Route] = {
            handler.action: _Route(handler, _readers(handler), cog.may_move)
            for cog in cogs
            for _, handler in inspect.getmembers(cog, lambda member: hasattr(member, "action"))
        }

    async def dispatch(self, interaction: discord.Interaction) -> None:
        desk = self._desk
        if not await desk.admit(interaction, may_move=True):
            return
        try:
            route, arguments = self._read(interaction.data)
            if route.may_move or await desk.within_limit(interaction):
                await route.handler(interaction, *arguments)
        except Exception as error:
            await desk.fail(interaction, error)

    def _read(self, data: Any) -> tuple[_Route, list[object]]:
        try:
            action, texts = read_custom_id(data["custom_id"])
            route = self.routes[action]
            pairs = zip(route.readers, [*texts, *data.get("values", ())], strict=True)
            return route, [read(text) for read, text in pairs]
        except ValueError:
            raise Refusal(Why.UNKNOWN_CONTROL) from None


def number(text: str) -> int:
    """A whole number that SQLite can hold."""
    if not (text.isascii() and text.isdigit() and int(text) < 2**63):
        raise ValueError(f"{text!r} is not a number")
    return int(text)


def _readers(handler: Callable[..., object]) -> list[Callable[[str], object]]:
    _, *arguments = inspect.signature(handler).parameters.values()
    return [number if each.annotation is int else each.annotation for each in arguments]
