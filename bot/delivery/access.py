"""What the bot can do in a channel, through an interaction's token or by its own permissions.

Each interaction comes with a token, with which the bot can answer, and edit its answer, for 15
minutes. A token works even where the bot has no permissions.
"""

import discord

from bot.model.messages import PostedMessage
from bot.model.place import conversation, is_conversation
from bot.ui.wording import say

TOKEN_SECONDS = 14.5 * 60  # Discord allows 15 minutes
WANTED = discord.Permissions(  # what the invite link asks for
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
)
UNKNOWN = PostedMessage(0, 0, "", WANTED.value)
"""Assumed for a channel where no interaction has reported the bot's permissions."""


def now() -> float:
    """Return the time of day from discord.py's clock, which a simulator can move."""
    return discord.utils.utcnow().timestamp()


def response_to(interaction: discord.Interaction, message: int = 0) -> PostedMessage:
    """Return the token and permissions for changing the message that answers an interaction."""
    if "access" not in interaction.extras:
        interaction.extras["access"] = _access(interaction)
    access: PostedMessage = interaction.extras["access"]
    return access._replace(message=message) if message else access


def _access(interaction: discord.Interaction) -> PostedMessage:
    if is_conversation(server_of(interaction)):
        # The permissions that Discord reports there are only those of a response.
        return PostedMessage(0, now(), interaction.token, 0, inside=interaction.guild_id or 0)
    return PostedMessage(0, now(), interaction.token, _permissions(interaction))


def _permissions(interaction: discord.Interaction) -> int:
    """Return the bot's permissions, less the permission to send that does not apply here."""
    in_thread = isinstance(interaction.channel, discord.Thread)
    may = discord.Permissions
    irrelevant = may.send_messages if in_thread else may.send_messages_in_threads
    return interaction.app_permissions.value & ~irrelevant.flag


def may_post(posted: PostedMessage, *, embeds: bool = False) -> bool:
    """Whether the bot's own permissions let it post in the channel, with no token."""
    may = discord.Permissions(posted.permissions)
    sends = may.send_messages or may.send_messages_in_threads  # see `_permissions`
    return may.view_channel and sends and (may.embed_links or not embeds)


def has_live_token(posted: PostedMessage) -> bool:
    return bool(posted.token) and now() - posted.token_at < TOKEN_SECONDS


def is_losing_access(posted: PostedMessage) -> bool:
    """Whether the bot can reach the channel only through a token that is past half its life.

    Such a token may expire before the idle timer next has to edit the message.
    """
    return not may_post(posted) and now() - posted.token_at > TOKEN_SECONDS / 2


def is_member(interaction: discord.Interaction) -> bool:
    """Whether the bot is in the server. A server can add the commands without the bot."""
    return interaction.client.get_guild(interaction.guild_id or 0) is not None


def server_of(interaction: discord.Interaction) -> int:
    """Return the server's ID. In a DM, or a server without the app, return a `conversation` ID."""
    if interaction.guild_id and (is_member(interaction) or interaction.is_guild_integration()):
        return interaction.guild_id
    return conversation(interaction.channel_id or 0)


def invite_link(client: discord.Client) -> str:
    return discord.utils.oauth_url(client.application_id or 0, permissions=WANTED)


def lacking(interaction: discord.Interaction, *, pictures: bool = True) -> list[str]:
    """List the permissions that the bot lacks to post here by itself, as Discord names them."""
    may, in_thread = interaction.app_permissions, isinstance(interaction.channel, discord.Thread)
    needed = {
        say("View Channel"): may.view_channel,
        say("Send Messages"): may.send_messages or in_thread,
        say("Send Messages in Threads"): may.send_messages_in_threads or not in_thread,
        say("Embed Links"): may.embed_links,
        say("Attach Files"): may.attach_files or not pictures,
    }
    return [name for name, held in needed.items() if not held]
