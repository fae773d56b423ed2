"""Answering the use of a menu in private.

A menu shows a member's choice until its message is edited, and choosing that again sends nothing.
So the response is an edit, and the answer follows it up.
"""

from collections.abc import Awaitable
from typing import Any

import discord

from bot.delivery.errors import Undelivered, within
from bot.delivery.payloads import text_of
from bot.delivery.uploads import Uploads
from bot.ui.page import Page

_CALL_SECONDS = 4


def is_from_menu(interaction: discord.Interaction) -> bool:
    return interaction.message is not None and "values" in (interaction.data or {})


async def reset(interaction: discord.Interaction) -> bool:
    """Whether that was the response. The edit names no part, so it cannot undo a newer one."""
    try:
        await within(_CALL_SECONDS, interaction.response.edit_message())
    except Undelivered as error:
        if error.may_have_arrived or error.dead_token:
            raise
        return False
    return True


async def follow_up(interaction: discord.Interaction, page: Page) -> None:
    def call(page: Page, files: Any) -> Awaitable[Any]:
        return within(
            _CALL_SECONDS, interaction.followup.send(**text_of(page), files=files, ephemeral=True)
        )

    await Uploads().send(interaction.channel_id, page, call)
