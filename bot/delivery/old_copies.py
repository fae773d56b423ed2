"""Editing a message that a newer post has replaced, so that it stops asking anyone to act."""

import logging

from cachetools import LRUCache

from bot.delivery.rendering import RenderedMessage
from bot.delivery.transport.errors import DeliveryError
from bot.delivery.transport.messages import DiscordMessages
from bot.engine.view import GameView
from bot.model.messages import PostedMessage

log = logging.getLogger(__name__)

_MESSAGES_REMEMBERED = 2048


class OldCopies:
    """Gives each replaced message one last edit. No game depends on it, so it is tried once."""

    def __init__(self, transport: DiscordMessages) -> None:
        self._transport = transport
        self._last_shown: LRUCache[int, GameView] = LRUCache(_MESSAGES_REMEMBERED)

    def remember_battle(self, posted: PostedMessage | None, rendered: RenderedMessage) -> None:
        """Remember the battle that a message shows. Names are not kept: they may be deleted."""
        if posted and rendered.game:
            self._last_shown[posted.message] = rendered.game

    async def retire(self, old: PostedMessage, newest: RenderedMessage) -> None:
        """Mark a replaced message as old. It keeps the battle that it showed, if that is known."""
        if newest.as_old_copy:
            page = newest.as_old_copy(self._last_shown.pop(old.message, None))
            try:
                await self._transport.edit(newest.place.channel, old, page)
            except DeliveryError as error:
                log.info("Could not mark message %s as an old copy: %s", old.message, error)
