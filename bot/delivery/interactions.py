"""Reading who is asking, and where, from a Discord interaction."""

import discord

from bot.delivery.access import response_to, server_of
from bot.delivery.pressed import pressed_message
from bot.model.member import Person
from bot.model.shards import TIME_SHIFT
from bot.play.clock import MINUTE
from bot.play.request import Request
from bot.ui.languages import spoken

# 50 minutes, as a difference between two Discord IDs, whose high bits count milliseconds.
# Discord allows few edits of a message that is over an hour old.
_OLD_MESSAGE = 50 * MINUTE * 1000 << TIME_SHIFT


def request_of(interaction: discord.Interaction) -> Request:
    pressed = pressed_message(interaction)
    if pressed and pressed.is_private_text:  # such a press is answered as a command is
        pressed = None
    return Request(
        id=interaction.id,
        server=server_of(interaction),
        channel=interaction.channel_id or 0,
        person=person_of(interaction.user),
        pressed=response_to(interaction, pressed.id) if pressed else None,
        response=response_to(interaction),
        pressed_is_old=pressed is not None and interaction.id - pressed.id > _OLD_MESSAGE,
        language=spoken.get(),
    )


def the_bot(interaction: discord.Interaction) -> Person:
    bot = (interaction.guild and interaction.guild.me) or interaction.client.user
    assert bot
    return person_of(bot)


def person_of(user: discord.abc.User) -> Person:
    return Person(user.id, user.display_name, user.bot)
