"""The commands in each language. Their names and their options' stay English, for mixed groups."""

from collections.abc import Callable
from functools import partial
from typing import Any

import discord

from bot.ui.languages import language_of, speaking
from bot.ui.wording import Phrase, say


def localised(part: Any) -> Any:
    """The payload of a command, subcommand or option, with its translations."""
    added: dict[str, Any] = {}
    if description := part.get("description"):
        added["description_localizations"] = _translations(description, partial(say, description))
    if options := part.get("options"):
        added["options"] = list(map(localised, options))
    if choices := part.get("choices"):
        added["choices"] = list(map(_choice, choices))
    return part | added


def _choice(choice: Any) -> Any:
    name = choice["name"]
    if not isinstance(name, Phrase):  # such as a language's own name
        return choice
    return choice | {"name": str(name), "name_localizations": _translations(name, name.said)}


def _translations(english: str, said: Callable[[], str]) -> dict[str, str]:
    """By Discord's locale."""
    found = {}
    for locale in discord.Locale:
        with speaking(language_of(locale.value)):
            if (text := said()) != english:
                found[locale.value] = text
    return found
