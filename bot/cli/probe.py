"""Asking a running bot how it is. A container's HEALTHCHECK is `python -m bot.cli.probe`."""

import asyncio
import os
import sys
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from bot.runtime.config import HEALTHY, STANDING_BY, Address, Config, SetupError
from bot.runtime.config_loading import load_config
from bot.store.database import UnusableDatabase
from bot.store.opening import is_owned

_TIMEOUT_SECONDS = 4
_LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "::": "::1"}  # a wildcard can be listened on, not dialled


class NobodyListens(SetupError):
    """No program has the status port open."""


def probe(address: Address) -> str:
    """Return `HEALTHY` or `STANDING_BY`, or raise a `SetupError` that says what is wrong."""
    host = _LOOPBACK_FOR.get(address.host, address.host)
    try:
        with closing(HTTPConnection(host, address.port, timeout=_TIMEOUT_SECONDS)) as connection:
            connection.request("GET", "/healthz")
            response = connection.getresponse()
            status, text = response.status, " ".join(response.read(1000).decode().split())
    except ConnectionRefusedError:
        raise NobodyListens(f"Nothing listens on {address}.") from None
    except (OSError, HTTPException, UnicodeError) as error:
        raise SetupError(
            f"No answer from {address} ({error}). The bot hangs, or WARBOT_STATUS is wrong."
        ) from None
    if status == 503:
        raise SetupError(f"It is running, but unwell. {text}")
    if status != 200 or text not in (HEALTHY, STANDING_BY):
        raise SetupError(f"Another program answers on {address}. Give WARBOT_STATUS a free port.")
    return text


def _look_for_lock(config: Config) -> str:
    """Check that a bot holds the database's lock. With no status port, nothing more is known."""
    if not asyncio.run(is_owned(config.database, config.shards)):
        raise SetupError(f"No bot is running on {config.database}.")
    return "running. Set WARBOT_STATUS to learn whether it is well."


def main() -> int:
    try:
        config = load_config(os.environ, Path.cwd())
        print(probe(config.status) if config.status else _look_for_lock(config))
    except (SetupError, UnusableDatabase) as fault:
        print(fault)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
