"""Telling Discord about the commands, but only when they have changed."""

from typing import Any

import discord
from discord import app_commands

# Discord adds fields of its own, and leaves out those that are false or empty.
_COMPARED = (
    *("name", "description", "type", "value", "required", "autocomplete", "min_value", "max_value"),
    *("min_length", "max_length", "default_member_permissions", "contexts", "integration_types"),
)


async def is_current(tree: app_commands.CommandTree[Any]) -> bool:
    client = tree.client
    try:
        registered = await client.http.get_global_commands(client.application_id)
    except discord.NotFound:  # a proxy may not offer the list
        return False
    own = [command.to_dict(tree) for command in tree.get_commands()]
    return sorted(map(_shape, registered)) == sorted(map(_shape, own))


def _shape(part: Any) -> str:
    fields = [f"{key}={part[key]}" for key in _COMPARED if part.get(key)]
    inner = [_shape(each) for key in ("options", "choices") for each in part.get(key) or ()]
    return repr((fields, inner))
