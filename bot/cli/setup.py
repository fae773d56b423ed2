"""`warbot setup`: from a new Discord application to a bot that is ready to start.

Every question is asked outside the event loop, where Ctrl-C ends it at once.
"""

import asyncio
import os
from getpass import getpass
from pathlib import Path
from typing import Any, NamedTuple

import discord

from bot.cli.application import install_faults, install_settings, logged_in, needs_install_settings
from bot.cli.questions import agrees, has_terminal
from bot.delivery.access import invite_link
from bot.runtime.config import GET_A_TOKEN, Config, SetupError
from bot.runtime.config_loading import load_config
from bot.runtime.connection import explained_failures
from bot.runtime.envfile import save_setting
from bot.runtime.logs import start_logging
from bot.runtime.trouble import FAILURES, diagnose
from bot.store.opening import is_owned
from bot.ui.pictures.icon import draw_icon

DESCRIPTION = "Play the card game War with your friends, or against the bot. Start with /challenge."

_KEY = "DISCORD_TOKEN"
_NO_TERMINAL = (
    "Setup asks questions, and there is no terminal here to answer them in. Set DISCORD_TOKEN"
    f" yourself. {GET_A_TOKEN}\nThen start the bot."
)
_WHERE = """\
The bot needs a token, which is its password for Discord. To get one:

  1. Open https://discord.com/developers/applications
  2. Press New Application, and give your bot a name. Or pick an application that you have.
  3. On the left, open the Bot page. Press Reset Token, then Copy.

To paste in a terminal, try a right click, Ctrl+Shift+V, or Cmd+V on a Mac. Ctrl+C stops setup.
"""
_COPY_AGAIN = "On the Bot page, press Reset Token, then Copy."
_INSTALL = (
    "Discord shows an Add App button on your bot's profile. It should add the bot to a server, and"
    " let it see channels and post messages, links and pictures.\nSet that button up now?"
)


class _BadToken(Exception):
    """Says why a token is of no use, without repeating it."""


class _Login(NamedTuple):
    config: Config
    application: discord.AppInfo
    invite: str


def set_up(config: Config, folder: Path) -> Config | None:
    """Ask the questions. Return the new settings if the bot is to be started now."""
    if not has_terminal():
        raise SetupError(_NO_TERMINAL)
    if (folder / ".env").is_dir():
        raise SetupError(
            "The token goes in a file named .env. Rename the folder that has that name."
        )
    if os.environ.get(_KEY, "").strip():
        login = _use_token_of_environment(config)
    else:
        login = _keep_saved_token(config) or _ask_for_token(folder)
        save_setting(folder / ".env", _KEY, login.config.token)
        print(f"The token is saved in {folder / '.env'}. Never share that file.")
    for fault in install_faults(_offer_changes(login)):
        print(f"\nStill to do, at https://discord.com/developers/applications: {fault}")
    print(f"\nOpen this link to add the bot to your server:\n\n  {login.invite}\n")
    print("Once the bot is running, type /challenge in that server to play.")
    if asyncio.run(is_owned(config.database, config.shards)):
        print("The bot is running already. If you changed its token, restart it.")
    elif agrees("Start the bot now?"):
        return login.config
    else:
        print("To start it later, use `make run` or `warbot run` in this folder.")
    return None


def _use_token_of_environment(config: Config) -> _Login:
    where = f"{_KEY} is set in this terminal's environment, which wins over the file .env."
    try:
        login = _log_in(config)
    except _BadToken as fault:
        raise SetupError(f"{where} {fault} Correct that variable, or remove it.") from None
    print(f"{where} It is the token of {login.application.name}.")
    return login


def _keep_saved_token(config: Config) -> _Login | None:
    if not config.has_token:
        return None
    try:
        login = _log_in(config)
    except _BadToken as fault:
        print(f"The token saved in .env does not work. {fault}\n")
        return None
    return (
        login if agrees(f"The saved token works, for {login.application.name}. Keep it?") else None
    )


def _ask_for_token(folder: Path) -> _Login:
    print(_WHERE)
    while True:
        pasted = getpass("Paste the token and press Enter (it stays hidden): ")
        if not any(map(str.isalnum, pasted)):
            print("Nothing was pasted. Try a right click, then press Enter.")
            continue
        try:
            login = _log_in(load_config({**os.environ, _KEY: pasted}, folder))
        except _BadToken as fault:
            print(fault, _COPY_AGAIN)
        else:
            print(f"That is the token of {login.application.name}.")
            return login


def _log_in(config: Config) -> _Login:
    """Check the token with Discord. Offer to try again after any trouble but a bad token."""
    try:
        config.check_token()
    except SetupError:
        what = config.token_mistaken_for
        raise _BadToken(f"That looks like {what}." if what else "That is not a token.") from None
    start_logging(config.token)
    while True:
        print("Checking the token with Discord...")
        try:
            return asyncio.run(_fetch_application(config))
        except discord.LoginFailure:
            raise _BadToken("Discord says that the token is wrong, or has been reset.") from None
        except FAILURES as error:
            print(diagnose(error).advice)
        except SetupError as fault:
            print(fault)
        if not agrees("Try again?"):
            raise SetupError("Nothing was changed. Run setup again when that is mended.")


async def _fetch_application(config: Config) -> _Login:
    async with logged_in(config) as bot:
        return _Login(config, await bot.application_info(), invite_link(bot))


def _offer_changes(login: _Login) -> discord.AppInfo:
    """Offer to set the Add App button, an icon and a description, and return the application."""
    application, changes = login.application, dict[str, Any]()
    if needs_install_settings(application) and agrees(f"\n{_INSTALL}"):
        changes |= install_settings(application)
    if not application.icon and agrees("\nThe bot has no icon. Use a picture of two cards?"):
        changes["icon"] = draw_icon()
    question = f'\nThe bot has no description. Here is one:\n  "{DESCRIPTION}"\nUse it?'
    if not application.description and agrees(question):
        changes["description"] = DESCRIPTION
    if changes:
        try:
            application = asyncio.run(_edit(login.config, changes))
            print("Discord has saved your choices.")
        except SetupError as fault:
            print(f"Your choices were not saved. {fault}")
            print("The bot can play without them. To try again, run setup again.")
    return application


async def _edit(config: Config, changes: dict[str, Any]) -> discord.AppInfo:
    with explained_failures():
        async with logged_in(config) as bot:
            return await (await bot.application_info()).edit(**changes)
