"""What the bot can still do in a channel, by token or by its own permissions."""

import discord

from bot.store.copies import Copy

TOKEN_SECONDS = 14.5 * 60  # Discord allows 15 minutes
WANTED = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
)


def now() -> float:
    """The one clock. A simulator can move this one, unlike `time.time`."""
    return discord.utils.utcnow().timestamp()


def reach_of(interaction: discord.Interaction, message: int = 0) -> Copy:
    """The interaction's hold on the message that answers it."""
    if "at" not in interaction.extras:
        interaction.extras["at"] = now()
    permissions = interaction.app_permissions.value
    return Copy(message, interaction.extras["at"], interaction.token, permissions)


def may_see(copy: Copy) -> bool:
    return discord.Permissions(copy.permissions).view_channel


def may_post(copy: Copy) -> bool:
    may = discord.Permissions(copy.permissions)
    return may.view_channel and (may.send_messages or may.send_messages_in_threads)


def is_fading(copy: Copy) -> bool:
    """Whether the token is all that the bot has there, and may not outlast the idle timer."""
    return not may_post(copy) and now() - copy.token_at > TOKEN_SECONDS / 2


def lacking(interaction: discord.Interaction) -> list[str]:
    """The permissions that timers would miss here, by the names that Discord shows."""
    may, in_thread = interaction.app_permissions, isinstance(interaction.channel, discord.Thread)
    needed = {
        "View Channel": may.view_channel,
        "Send Messages": may.send_messages or in_thread,
        "Send Messages in Threads": may.send_messages_in_threads or not in_thread,
        "Embed Links": may.embed_links,
        "Attach Files": may.attach_files,
    }
    return [name for name, held in needed.items() if not held]
