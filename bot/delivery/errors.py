"""Each way in which a call to Discord can fail, as one exception."""

import asyncio
from collections.abc import Awaitable
from typing import TypeVar

import aiohttp
import discord

T = TypeVar("T")

CHANNEL_GONE = 10003
_MESSAGE_GONE, _ARCHIVED, _LOCKED = 10008, 50083, 160005
_NO_ACCESS, _NO_PERMISSION = 50001, 50013
_ANSWERED = 40060
_DEAD_TOKEN = {10015, 10062, 50027}
_BAD_CONTENT = {40005, 50035, 50045, 400001, _NO_PERMISSION}


class Undelivered(Exception):
    """Holds none of the original's text, where a URL could give a token away."""

    def __init__(self, cause: str, code: int = 0) -> None:
        super().__init__(f"{cause}, code {code}" if code else cause)
        self.code = code

    @property
    def needs_new_message(self) -> bool:
        return self.code in (_MESSAGE_GONE, _ARCHIVED)

    @property
    def may_have_arrived(self) -> bool:
        """Whether it may be only Discord's answer that was lost."""
        return self.code in (0, _ANSWERED)

    @property
    def dead_token(self) -> bool:
        return self.code in _DEAD_TOKEN

    @property
    def forbidden(self) -> bool:
        return self.code in (_NO_ACCESS, _NO_PERMISSION, _LOCKED)

    @property
    def may_be_the_upload(self) -> bool:
        return self.code in _BAD_CONTENT


async def within(seconds: float, call: Awaitable[T]) -> T:
    """discord.py would wait five minutes for a stalled call."""
    try:
        async with asyncio.timeout(seconds):
            return await call
    except discord.HTTPException as error:
        too_large = 40005 if error.status == 413 else 0
        raise Undelivered(f"HTTP {error.status}", error.code or too_large) from None
    except (OSError, aiohttp.ClientError) as error:
        raise Undelivered(type(error).__name__) from None
