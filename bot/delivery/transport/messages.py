"""Sending, editing and deleting single messages, each by the best route that is still open."""

from collections.abc import Awaitable, Callable, Sequence
from contextlib import AbstractAsyncContextManager
from functools import partial
from math import inf
from typing import Any, NamedTuple, TypeVar

import discord
from cachetools import TTLCache
from discord import Interaction
from discord.http import MultipartParameters

from bot.delivery.access import TOKEN_SECONDS, UNKNOWN, has_live_token, may_post, response_to
from bot.delivery.pressed import pressed_message
from bot.delivery.transport import tokens
from bot.delivery.transport.call_once import call_once
from bot.delivery.transport.errors import (
    CHANNEL_GONE,
    MESSAGE_GONE,
    TOKEN_GONE,
    AddressBlocked,
    DeliveryError,
    RateLimitHit,
    TransientError,
    within,
)
from bot.delivery.transport.limiter import RateLimiter
from bot.delivery.transport.payloads import (
    body_of,
    edit_of,
    keep_picture,
    picture_name,
    text_of,
)
from bot.delivery.transport.updates import Updates
from bot.delivery.transport.uploads import Call, Sent, Uploads
from bot.model.messages import PostedMessage
from bot.play.clock import monotonic
from bot.ui.page import Page

T = TypeVar("T")

_RESPONSE_SECONDS = 4  # Discord takes no first response after 3
_FOLLOW_UPS = 5  # the most that Discord allows a token, where only a member has installed the app
FORCED_PRIVATE = "forced private"
"""A key of an interaction's `extras`: whether Discord made its public response private."""
_REWRITTEN = "rewritten"  # a key of `extras`, set once we have answered by editing the message


def is_answered(interaction: Interaction) -> bool:
    return _REWRITTEN in interaction.extras or interaction.response.is_done()


class _Route(NamedTuple):
    """One way to reach a message: through the token in `posted`, or as the bot."""

    channel: int
    posted: PostedMessage
    as_bot: str = ""  # empty for a token, else what needs permission: "post", "edit" or "read"

    @property
    def key(self) -> object:
        """What identifies this route in the caches of closed and failed routes."""
        # `token_at` reopens the bot's route, since a newer interaction may find new permissions.
        if self.as_bot:
            return self.as_bot, self.channel, self.posted.token_at
        return self.posted.token


class DiscordMessages:
    """Makes the bot's calls about messages. A call that fails raises a `DeliveryError`.

    A message can be reached by two routes: an interaction's token, or the bot's own permissions.
    A route that has failed for good is closed, since Discord blocks a bot that keeps on trying.
    """

    def __init__(self, client: discord.Client) -> None:
        self._client, self._uploads, self.limiter = client, Uploads(), RateLimiter()
        self.updates = Updates(client)
        self._closed: TTLCache[object, bool] = TTLCache(10_000, TOKEN_SECONDS, monotonic)
        self._failed_at: TTLCache[object, float] = TTLCache(10_000, TOKEN_SECONDS, monotonic)
        self._followed_up: TTLCache[str, int] = TTLCache(10_000, TOKEN_SECONDS, monotonic)

    # First responses, which no rate limit holds back.

    async def respond(
        self, interaction: Interaction, page: Page, *, private: bool
    ) -> PostedMessage:
        """Answer with a new message."""

        def call(page: Page, files: Any) -> Awaitable[Any]:
            send = partial(interaction.response.send_message, files=files, ephemeral=private)
            return self._first_response(interaction, send(**text_of(page, files)))

        response, picture = await self._uploads.send((interaction.channel_id, False), page, call)
        interaction.extras[FORCED_PRIVATE] = response.is_ephemeral() and not private
        return response_to(interaction, response.message_id or 0)._replace(picture=picture)

    async def rewrite(self, interaction: Interaction, page: Page) -> PostedMessage:
        """Answer by editing the pressed message."""
        pressed = pressed_message(interaction)
        kept = keep_picture(pressed, picture_name(page))

        def call(page: Page, files: Any) -> Awaitable[Any]:
            edit, check = edit_of(page, files), files is kept and self._uploads.doubts_keeping
            update = self.updates.send(interaction, edit, files, return_message=check)
            return self._first_response(interaction, update)

        await self._uploads.send((interaction.channel_id, False), page, call, kept)
        interaction.extras[_REWRITTEN] = True
        return response_to(interaction, pressed.id if pressed else 0)

    async def _first_response(self, interaction: Interaction, call: Awaitable[T]) -> T:
        try:
            result = await within(_RESPONSE_SECONDS, call)
        except DeliveryError as error:
            if isinstance(error, AddressBlocked):
                self.limiter.address_block.begin(error.seconds)
            if error.dead_token:
                self.close_token(interaction.token)
            raise
        self.limiter.address_block.end()
        return result

    async def reset_menu(self, interaction: Interaction) -> bool:
        """Answer the use of a menu with an edit that changes nothing. Return whether that was done.

        A menu shows a member's choice until its message is edited, and choosing the same again
        sends nothing. The real answer must then be a follow-up, which a global 429 rules out.
        """
        pressed, is_menu = pressed_message(interaction), "values" in (interaction.data or {})
        if not (pressed and is_menu) or self.limiter.is_blocked:
            return False
        edit = {"attachments": pressed.files()}  # a response removes the files that it omits
        update = self.updates.send(interaction, edit, None, return_message=False)
        try:
            await self._first_response(interaction, update)
        except DeliveryError as error:
            if error.refused:
                return False
            raise
        interaction.extras[_REWRITTEN] = True
        return True

    def close_token(self, token: str) -> None:
        """Make no more edits or posts through this token."""
        self._closed[token] = True

    # All later calls.

    async def follow_up(self, interaction: Interaction, page: Page) -> None:
        """Add a private message to an interaction that has had its response."""

        def call(page: Page, files: Any) -> Awaitable[Any]:
            return interaction.followup.send(**text_of(page, files), files=files, ephemeral=True)

        await self._send(_Route(interaction.channel_id or 0, response_to(interaction)), page, call)

    async def find(self, channel: int, response: PostedMessage) -> PostedMessage:
        """Look up the public message that a response posted.

        If there is no such message, the result's `message` is 0.
        """
        # Try even a token that seems too old: the clock may have jumped, and there is no other way.
        route = _Route(channel, response._replace(token_at=inf))
        get = partial(tokens.request, self._client, "GET", response)
        try:
            message = await self._first_open([route], lambda _: self._call_once(route, get))
        except DeliveryError as error:
            if error.rules_out_fallback:
                raise
            return response.for_a_new_post()
        if message.get("flags", 0) & discord.MessageFlags.ephemeral.flag:
            return response.for_a_new_post()
        return response._replace(message=int(message["id"]))

    async def is_gone(self, channel: int, posted: PostedMessage) -> bool:
        """Whether a message is known to be deleted. Looking takes Read Message History."""
        if not discord.Permissions(posted.permissions).read_message_history:
            return False
        message = self._client.get_partial_messageable(channel).get_partial_message(posted.message)
        look = partial(self._call_once, call=message.fetch)
        try:
            await self._first_open([_Route(channel, posted, "read")], look)
        except DeliveryError as error:
            return error.code in (MESSAGE_GONE, CHANNEL_GONE)
        return False

    async def edit(self, channel: int, posted: PostedMessage, page: Page) -> PostedMessage:
        """Edit a message through its token, or else as the bot."""
        has_picture = posted.picture and posted.picture == picture_name(page)
        kept = discord.utils.MISSING if has_picture else None  # MISSING keeps the message's files

        async def by_token(page: Page, files: Any) -> Any:
            body = body_of(edit_of(page, files), files)
            edited = await tokens.request(self._client, "PATCH", posted, **body)
            # The token may edit another message, as when an earlier run answered "not saved".
            if int(edited["id"]) != posted.message:
                raise DeliveryError("the token is another message's", TOKEN_GONE)
            return edited

        def as_bot(page: Page, files: Any) -> Awaitable[Any]:
            # discord.py's `PartialMessage.edit` cannot send flags.
            body = body_of(edit_of(page, files), files)
            params = MultipartParameters(*map(body.get, MultipartParameters._fields))
            return self._client.http.edit_message(channel, posted.message, params=params)

        def send(route: _Route) -> Awaitable[Sent]:
            return self._send(route, page, as_bot if route.as_bot else by_token, kept)

        sent = await self._first_open(self._routes_to(channel, posted), send)
        return posted._replace(picture=sent.picture)

    async def remove(self, channel: int, posted: PostedMessage) -> bool:
        """Delete a message, and return whether it is gone. This needs no Manage Messages."""

        def delete(route: _Route) -> Awaitable[None]:
            if route.as_bot:
                place = self._client.get_partial_messageable(channel)
                return self._call_once(route, place.get_partial_message(posted.message).delete)
            return self._call_once(route, partial(tokens.request, self._client, "DELETE", posted))

        try:
            await self._first_open(self._routes_to(channel, posted), delete)
        except DeliveryError as error:
            if error.rules_out_fallback:
                raise
            return error.code == MESSAGE_GONE
        return True

    async def post(
        self,
        channel: int,
        known: Sequence[PostedMessage],
        page: Page,
        nonce: str,
        around_follow_up: Callable[[], AbstractAsyncContextManager[None]],
    ) -> PostedMessage:
        """Post as the bot, where the nonce makes a repeat harmless, or else follow up on a token.

        `known` gives the tokens, and the bot's permissions, with the newest first.
        A follow-up is sent inside the context manager that `around_follow_up` returns.
        """

        def as_bot(page: Page, files: Any) -> Awaitable[Any]:
            place = self._client.get_partial_messageable(channel)
            return place.send(**text_of(page, files), files=files, nonce=nonce)

        def by_token(token: str, page: Page, files: Any) -> Awaitable[Any]:
            webhook = tokens.webhook(self._client, token)
            return webhook.send(**text_of(page, files), files=files, wait=True)

        async def send(route: _Route) -> PostedMessage:
            used = route.posted
            if route.as_bot:
                sent = await self._send(route, page, as_bot)
            else:
                async with around_follow_up():
                    sent = await self._send(route, page, partial(by_token, used.token))
                self._followed_up[used.token] = self._followed_up.get(used.token, 0) + 1
            return used._replace(message=sent.result.id, original=False, picture=sent.picture)

        latest = known[0] if known else UNKNOWN
        allowed = may_post(latest, embeds=bool(page.embeds))
        routes = [_Route(channel, latest.without_token(), "post")] if allowed else []
        unspent = (each for each in known if self._followed_up.get(each.token, 0) < _FOLLOW_UPS)
        return await self._first_open(routes + [_Route(channel, each) for each in unspent], send)

    def _routes_to(self, channel: int, posted: PostedMessage) -> list[_Route]:
        """List the ways to change a message: the token first, unless it was the last to fail."""
        routes = [_Route(channel, posted)]  # a token's calls count against no rate limit
        if discord.Permissions(posted.permissions).view_channel:
            routes.append(_Route(channel, posted, "edit"))
        return sorted(routes, key=lambda route: self._failed_at.get(route.key, -inf))

    async def _first_open(self, routes: list[_Route], use: Callable[[_Route], Awaitable[T]]) -> T:
        """Use the first route that works, and close those that Discord refuses on the way."""
        failure = DeliveryError("no live token, and no View Channel or Send Messages permission")
        for route in routes:
            if route.key in self._closed or not (route.as_bot or has_live_token(route.posted)):
                continue
            try:
                return await use(route)
            except DeliveryError as error:
                if isinstance(error, TransientError) and not isinstance(error, RateLimitHit):
                    self._failed_at[route.key] = monotonic()
                if not (error.dead_token or error.forbidden):
                    raise
                self._closed[route.key], failure = True, error
        raise failure

    async def _send(self, route: _Route, page: Page, call: Call, kept: Any = None) -> Sent:
        def limited(page: Page, files: Any) -> Awaitable[Any]:
            return self._call_once(route, partial(call, page, files))

        return await self._uploads.send((route.channel, bool(route.as_bot)), page, limited, kept)

    async def _call_once(self, route: _Route, call: Callable[[], Awaitable[T]]) -> T:
        permit = self.limiter.permit(route.channel) if route.as_bot else self.limiter.token_permit()
        return await call_once(permit, call)
