"""The developer portal's settings that decide how a server gets the bot."""

from collections.abc import Iterator

import discord

from bot.delivery.reach import WANTED


def install_faults(application: discord.AppInfo) -> Iterator[str]:
    if application.bot_require_code_grant:
        yield "No invite link works. On the Bot page, turn off Requires OAuth2 Code Grant."
    if application.user_integration_config and not application.guild_integration_config:
        yield "No server can add the application. On the Installation page, tick Guild Install."
    elif (defaults := _add_app_button(application)) and (lacking := _lacking(defaults)):
        yield (
            f"Discord's own Add App button asks for too little, so timers may fail to update a"
            f" table. On the Installation page, under Default Install Settings, add {lacking} to"
            " Guild Install. A server that has used the button should open the invite link."
        )


def _add_app_button(application: discord.AppInfo) -> discord.AppInstallParams | None:
    """What the button asks a server for, unless it is off or leads to the host's own link."""
    if application.custom_install_url:
        return None
    for_servers = application.guild_integration_config
    return (for_servers and for_servers.oauth2_install_params) or application.install_params


def _lacking(defaults: discord.AppInstallParams) -> str:
    held = discord.Permissions.all() if defaults.permissions.administrator else defaults.permissions
    scope = [] if "bot" in defaults.scopes else ["the bot scope"]
    return ", ".join(scope + [_label(name) for name, lacks in WANTED & ~held if lacks])


def _label(permission: str) -> str:
    """As the portal spells it."""
    words = "view_channels" if permission == "read_messages" else permission
    return words.replace("_", " ").title().replace(" In ", " in ")
