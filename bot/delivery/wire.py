"""Single messages to Discord, each by the best route that is still open."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from functools import partial
from math import inf
from typing import Any, NamedTuple, TypeVar

import discord
from cachetools import TTLCache

from bot.delivery import tokens
from bot.delivery.errors import (
    CHANNEL_GONE,
    MESSAGE_GONE,
    TOKEN_GONE,
    Setback,
    TooSoon,
    Undelivered,
    within,
)
from bot.delivery.flights import fly
from bot.delivery.pacer import Pacer
from bot.delivery.payloads import already_on, picture_name, text_of
from bot.delivery.reach import TOKEN_SECONDS, UNKNOWN, is_alive, may_post, may_see, reach_of
from bot.delivery.updates import Updates
from bot.delivery.uploads import Call, Sent, Uploads
from bot.model.handle import Handle
from bot.play.clock import steady
from bot.ui.page import Page

T = TypeVar("T")

_RESPONSE_SECONDS = 4  # Discord takes no first response after 3
_FOLLOW_UPS = 5  # for each token, where only a member's install brings the bot
FORCED_PRIVATE = "forced private"
"""In an interaction's `extras`, if Discord made its public response private."""
_REWRITTEN = "rewritten"


def is_answered(interaction: discord.Interaction) -> bool:
    return _REWRITTEN in interaction.extras or interaction.response.is_done()


class _Route(NamedTuple):
    channel: int
    copy: Handle
    as_the_bot_to: str = ""
    """What the bot does in its own name. With nothing here, the route is the copy's token."""

    @property
    def key(self) -> object:
        """A newer interaction may find the bot's permissions mended."""
        if self.as_the_bot_to:
            return self.as_the_bot_to, self.channel, self.copy.token_at
        return self.copy.token


class Wire:
    """Remembers what failed for good, since Discord blocks a bot that keeps on trying."""

    def __init__(self, client: discord.Client) -> None:
        self.client, self._uploads, self.pacer = client, Uploads(), Pacer()
        self.updates = Updates(client)
        self._closed: TTLCache[object, bool] = TTLCache(10_000, TOKEN_SECONDS, steady)
        self._failed_at: TTLCache[object, float] = TTLCache(10_000, TOKEN_SECONDS, steady)
        self._followed_up: TTLCache[str, int] = TTLCache(10_000, TOKEN_SECONDS, steady)

    # First responses, which never meet the pacer.

    async def respond(
        self, interaction: discord.Interaction, page: Page, *, private: bool
    ) -> Handle:
        """Answer with a new message."""

        def call(page: Page, files: Any) -> Awaitable[Any]:
            return interaction.response.send_message(
                **text_of(page), files=files, ephemeral=private
            )

        response, picture = await self._answer(interaction, page, call)
        interaction.extras[FORCED_PRIVATE] = response.is_ephemeral() and not private
        return reach_of(interaction, response.message_id or 0)._replace(picture=picture)

    async def publish(self, interaction: discord.Interaction, page: Page) -> Handle:
        """Answer in public. If in doubt, look for the message, lest it be posted twice."""
        try:
            return await self.respond(interaction, page, private=False)
        except Undelivered as error:
            if error.may_have_arrived:
                with suppress(Undelivered):
                    found = await self.find(interaction.channel_id or 0, reach_of(interaction))
                    if found.message:
                        return found
            raise

    async def rewrite(self, interaction: discord.Interaction, page: Page) -> Handle:
        """Answer by editing the pressed message."""

        def call(page: Page, files: Any) -> Awaitable[Any]:
            return self.updates.send(interaction, page, files, result=files is kept)

        pressed = interaction.message
        picture = already_on(pressed, picture_name(page))
        kept = picture and [picture]
        await self._answer(interaction, page, call, kept)
        interaction.extras[_REWRITTEN] = True
        return reach_of(interaction, pressed.id if pressed else 0)

    async def _answer(
        self, interaction: discord.Interaction, page: Page, call: Call, kept: Any = None
    ) -> Sent:
        def in_time(page: Page, files: Any) -> Awaitable[Any]:
            return within(_RESPONSE_SECONDS, call(page, files))

        try:
            return await self._uploads.send((interaction.channel_id, False), page, in_time, kept)
        except Undelivered as error:
            if error.dead_token:
                self.close_token(interaction.token)
            raise

    def close_token(self, token: str) -> None:
        self._closed[token] = True

    # All later calls.

    async def find(self, channel: int, copy: Handle) -> Handle:
        """The public message that answered the copy's token, if one is known to have."""

        def look(route: _Route) -> Awaitable[Any]:
            return self._fly(route, partial(tokens.fetch_response, self.client, copy))

        try:
            message = await self._first_open([_Route(channel, copy)], look)
        except Undelivered as error:
            if isinstance(error, Setback) or error.code == CHANNEL_GONE:
                raise
            return copy.for_a_new_post()
        is_private = message.get("flags", 0) & discord.MessageFlags.ephemeral.flag
        return copy.for_a_new_post() if is_private else copy._replace(message=int(message["id"]))

    async def edit(self, channel: int, copy: Handle, page: Page) -> Handle:
        async def by_token(page: Page, files: Any) -> Any:
            edited = await tokens.edit(self.client, copy, page, files)
            if int(edited["id"]) != copy.message:  # an earlier run answered it with "not saved"
                raise Undelivered("the token is another message's", TOKEN_GONE)
            return edited

        def as_the_bot(page: Page, files: Any) -> Awaitable[Any]:
            return self._message(channel, copy).edit(**text_of(page), attachments=files)

        # Leaving the files out of an edit keeps those that are there.
        same = copy.picture and copy.picture == picture_name(page)
        kept = discord.utils.MISSING if same else None

        def send(route: _Route) -> Awaitable[Sent]:
            return self._send(route, page, as_the_bot if route.as_the_bot_to else by_token, kept)

        sent = await self._first_open(self._routes_to(channel, copy), send)
        return copy._replace(picture=sent.picture)

    async def remove(self, channel: int, copy: Handle) -> None:
        def delete(route: _Route) -> Awaitable[None]:
            if route.as_the_bot_to:
                return self._fly(route, self._message(channel, copy).delete)
            return self._fly(route, partial(tokens.delete, self.client, copy))

        try:
            await self._first_open(self._routes_to(channel, copy), delete)
        except Undelivered as error:
            if error.code != MESSAGE_GONE:
                raise

    async def post(
        self,
        channel: int,
        copies: Sequence[Handle],
        page: Page,
        *,
        nonce: str | None = None,
        around_follow_up: Callable[[], AbstractAsyncContextManager[None]] = nullcontext,
    ) -> Handle:
        """Post as the bot, where the nonce makes a repeat harmless. Else follow up on a token."""

        def as_the_bot(page: Page, files: Any) -> Awaitable[Any]:
            place = self.client.get_partial_messageable(channel)
            return place.send(**text_of(page), files=files, nonce=nonce)  # type: ignore[arg-type]

        async def send(route: _Route) -> Handle:
            if route.as_the_bot_to:
                used, sent = latest.without_token(), await self._send(route, page, as_the_bot)
            else:
                async with around_follow_up():
                    follow_up = partial(tokens.follow_up, self.client, route.copy)
                    used, sent = route.copy, await self._send(route, page, follow_up)
                self._followed_up[used.token] = self._followed_up.get(used.token, 0) + 1
            return used._replace(message=sent.result.id, original=False, picture=sent.picture)

        latest = copies[0] if copies else UNKNOWN
        allowed = may_post(latest, embeds=bool(page.embeds))
        routes = [_Route(channel, latest, "post")] if allowed else []
        unspent = (each for each in copies if self._followed_up.get(each.token, 0) < _FOLLOW_UPS)
        return await self._first_open(routes + [_Route(channel, each) for each in unspent], send)

    def _routes_to(self, channel: int, copy: Handle) -> list[_Route]:
        """The token costs nothing, so it comes first, unless it was the last to fail."""
        routes = [_Route(channel, copy)]
        if may_see(copy):
            routes.append(_Route(channel, copy, "edit"))
        return sorted(routes, key=lambda route: self._failed_at.get(route.key, -inf))

    async def _first_open(self, routes: list[_Route], use: Callable[[_Route], Awaitable[T]]) -> T:
        failure = Undelivered("no live token, and no View Channel or Send Messages permission")
        for route in routes:
            if route.key in self._closed or not (route.as_the_bot_to or is_alive(route.copy)):
                continue
            try:
                return await use(route)
            except Undelivered as error:
                if isinstance(error, Setback) and not isinstance(error, TooSoon):
                    self._failed_at[route.key] = steady()
                if not (error.dead_token or error.forbidden):
                    raise
                self._closed[route.key], failure = True, error
        raise failure

    async def _send(self, route: _Route, page: Page, call: Call, kept: Any = None) -> Sent:
        def paced(page: Page, files: Any) -> Awaitable[Any]:
            return self._fly(route, partial(call, page, files))

        return await self._uploads.send(
            (route.channel, bool(route.as_the_bot_to)), page, paced, kept
        )

    async def _fly(self, route: _Route, call: Callable[[], Awaitable[T]]) -> T:
        pacer = self.pacer
        return await fly(
            pacer.turn(route.channel) if route.as_the_bot_to else pacer.token_turn(), call
        )

    def _message(self, channel: int, copy: Handle) -> discord.PartialMessage:
        return self.client.get_partial_messageable(channel).get_partial_message(copy.message)
