"""Sending a page's files: reuse the message's picture, else upload it, else send only the text."""

import logging
from collections.abc import Awaitable, Callable
from math import inf
from typing import Any, NamedTuple, TypeAlias

import discord
from cachetools import TTLCache

from bot.delivery.stages import next_stage
from bot.delivery.transport.errors import DeliveryError, TransientError
from bot.delivery.transport.payloads import files_of, picture_name
from bot.play.clock import monotonic
from bot.ui.page import Page

log = logging.getLogger(__name__)

Call: TypeAlias = Callable[[Page, Any], Awaitable[Any]]
"""Sends a page with the given files. An edit returns the edited message's JSON, or None."""

_NO_PICTURES_SECONDS = 300  # how long to send no pictures to a place that refused one
_TRUST_SECONDS = 1  # after one kept picture is checked, a busy bot checks no more for this long


class Sent(NamedTuple):
    result: Any
    picture: str  # the name of the picture that the message now has


class Uploads:
    """Sends pages with their files, and remembers where Discord has refused pictures."""

    def __init__(self) -> None:
        self._refused: TTLCache[object, bool] = TTLCache(10_000, _NO_PICTURES_SECONDS, monotonic)
        self._may_keep = True  # Discord does not promise that an edit can keep a picture
        self._kept_at = -inf  # when an edit was last seen to keep one

    @property
    def doubts_keeping(self) -> bool:
        """Whether to ask for an edited message back, to see that it has kept its picture."""
        return monotonic() - self._kept_at >= _TRUST_SECONDS

    async def send(self, where: object, page: Page, call: Call, kept: Any = None) -> Sent:
        """Make the call with the page's files, or without them if Discord refuses them.

        `kept` stands in for files that the message has already. Once a picture has been refused,
        none is sent to the same `where` for a while.
        """
        if not page.uploads:
            return Sent(await call(page, []), "")
        await next_stage()
        if kept is not None and self._may_keep and (sent := await _try_files(page, call, kept)):
            if sent.result is None:
                return sent
            if not _lost_its_picture(sent.result):
                self._kept_at = monotonic()
                return sent
            self._may_keep = False
            log.warning("An edit lost the picture that it kept, so all now upload theirs")
            raise TransientError("the picture was lost")
        optional = all(upload.is_picture for upload in page.uploads)
        files = None if optional and where in self._refused else files_of(page)
        if files:
            await next_stage()
            if sent := await _try_files(page, call, files):
                return sent
        result = await call(page.without_uploads(), [])
        if files and optional:
            self._refused[where] = True
        return Sent(result, "")


async def _try_files(page: Page, call: Call, files: Any) -> Sent | None:
    """Make the call, or return None if it failed in a way that the files may have caused."""
    try:
        return Sent(await call(page, files), picture_name(page))
    except DeliveryError as error:
        if error.may_be_the_upload:
            return None
        raise


def _lost_its_picture(message: Any) -> bool:
    """Whether an edited message, given as Discord's JSON, no longer shows a picture."""
    if message.get("flags", 0) & discord.MessageFlags.suppress_embeds.flag:
        return False  # Discord lists no embeds then, so there is no telling
    urls = [embed.get("image", {}).get("url") for embed in message["embeds"]]
    files = message["attachments"]
    return not any(url and (files or not url.startswith("attachment://")) for url in urls)
