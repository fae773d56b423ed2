"""The `warbot` command. Each subcommand imports what it needs, since discord.py is slow to load."""

import argparse
import asyncio
import io
import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from typing import NoReturn

from bot.cli import simulate
from bot.model.settings import ENGLISH
from bot.runtime.config import USE_PG_DUMP, USE_PG_RESTORE, Config, SetupError
from bot.runtime.config_loading import load_config
from bot.store.database import UnusableDatabase
from bot.store.postgres.url import Url, looks_like_url
from bot.store.sqlite.backups import back_up
from bot.store.sqlite.files import check_log
from bot.ui.languages import LANGUAGES


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a Windows pipe may lack some characters
    options = parser().parse_args(arguments)
    try:
        status: int = options.command(options) or 0
        sys.stdout.flush()  # here, where a closed pipe or a full disk can still be reported
        return status
    except (SetupError, UnusableDatabase) as fault:
        print(fault, file=sys.stderr)
        return 1
    except OSError as error:
        print(f"warbot: {error}", file=sys.stderr)
        with suppress(OSError):
            sys.stdout.close()  # or Python would try it again on its way out
        return 1
    except (KeyboardInterrupt, EOFError):  # at a question, or before the bot had work to finish
        return 0 if options.command in (_run, _demo) else simulate.INTERRUPTED


class _Parser(argparse.ArgumentParser):
    """An argument parser whose errors never repeat a URL."""

    def error(self, message: str) -> NoReturn:
        # argparse repeats a misplaced argument, and a URL may hold a password.
        if looks_like_url(message):
            message = "a URL goes only in WARBOT_DATABASE, or alone after `warbot copy`"
        super().error(message)


def _file(name: str) -> Path:
    if "://" in name:
        raise argparse.ArgumentTypeError(
            "this must be a file. To move to PostgreSQL, use `warbot copy URL`"
        )
    return Path(name)


def _user_id(text: str) -> int:
    if not (re.fullmatch(r"[0-9]{1,19}", text) and int(text) < 2**63):
        raise argparse.ArgumentTypeError(
            "this must be a number of about 18 digits. In Discord's settings, turn on Developer"
            " Mode. Then right-click the user, and press Copy User ID"
        )
    return int(text)


def parser() -> argparse.ArgumentParser:
    root = _Parser(prog="warbot", description="War, the card game, for Discord.")
    root.add_argument("--version", action="version", version=f"%(prog)s {version('warbot')}")
    commands = root.add_subparsers(required=True)

    def add(name: str, command: Callable[..., object], summary: str) -> argparse.ArgumentParser:
        subparser = commands.add_parser(name, help=summary)
        subparser.set_defaults(command=command)
        return subparser

    add("setup", _setup, "ask for the token, and get the bot ready to start")
    run = add("run", _run, "connect to Discord and play")
    run.add_argument("--or-demo", action="store_true", help="with no token, start the demo")
    run.set_defaults(port=0, language=ENGLISH)  # for the demo
    demo = add("demo", _demo, "play in a simulator in your browser, with no token")
    demo.add_argument("--port", type=int, default=0, help="on loopback (default: any free one)")
    demo.add_argument(
        "--language", choices=LANGUAGES, default=ENGLISH, help="the sample members' language"
    )
    add("check", _check, "test the settings, database, token and commands")
    add("stats", _stats, "count the servers, players and games, by day and week")
    export = add("export", _export, "print all that is stored about a user, as JSON")
    export.add_argument("user", type=_user_id, metavar="USER_ID")
    forget = add("forget", _forget, "delete a user's data, while the bot is stopped")
    forget.add_argument("user", type=_user_id, metavar="USER_ID")
    forget.add_argument("--yes", action="store_true", help="do not ask first")
    backup = add("backup", _backup, "copy the database, even while the bot runs")
    backup.add_argument("file", type=_file, metavar="FILE", help="a file that does not exist yet")
    restore = add("restore", _restore, "replace the stopped bot's database")
    restore.add_argument("file", type=_file, metavar="FILE", help="a backup")
    copy = add("copy", _copy, "move the stopped bot's file to PostgreSQL")
    copy.add_argument("url", metavar="URL", help="of an empty database: postgresql://...")
    simulate.add_arguments(add("simulate", simulate.run, "play many games, and sum them up"))
    return root


def _config() -> Config:
    config = load_config(os.environ, Path.cwd())
    for warning in config.warnings:
        print(warning, file=sys.stderr)
    return config


def _setup(_: argparse.Namespace) -> None:
    from bot.cli.setup import set_up
    from bot.runtime.serving import run

    try:
        config = set_up(_config(), Path.cwd())
    except (KeyboardInterrupt, EOFError):
        print("\nSetup was stopped. It is safe to run it again.")
        raise
    if config:
        run(config)


def _run(options: argparse.Namespace) -> None:
    config = _config()
    if options.or_demo and not config.has_token:
        print(
            "DISCORD_TOKEN is not set, so this is the demo. To play on Discord, use `make setup`."
        )
        _demo(options)
    else:
        from bot.runtime.serving import run

        run(config)


def _demo(options: argparse.Namespace) -> None:
    if not find_spec("simcord"):
        raise SetupError('The demo needs an extra. In the project\'s folder: pip install ".[demo]"')
    from bot.cli.demo import demo

    demo(options.port, options.language)


def _check(_: argparse.Namespace) -> int:
    from bot.cli.check import check

    return asyncio.run(check(load_config(os.environ, Path.cwd()), Path.cwd()))


def _stats(_: argparse.Namespace) -> None:
    from bot.cli.stats import stats

    asyncio.run(stats(_config()))


def _export(options: argparse.Namespace) -> None:
    from bot.cli.privacy import export_member

    asyncio.run(export_member(_config(), options.user))


def _forget(options: argparse.Namespace) -> None:
    from bot.cli.privacy import forget_member

    forget_member(_config(), options.user, confirmed=options.yes)


def _backup(options: argparse.Namespace) -> None:
    database = _config().database_file(USE_PG_DUMP)
    check_log(database)
    back_up(database, options.file)
    print(f"Copied {database} to {options.file.resolve()}")


def _restore(options: argparse.Namespace) -> None:
    from bot.cli.database import restore

    restore(options.file, _config().database_file(USE_PG_RESTORE))


def _copy(options: argparse.Namespace) -> None:
    from bot.cli.database import copy

    copy(_config().database, Url(options.url))
