"""Single messages to Discord, each by the best route that is still open."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Any, TypeAlias

import discord
from cachetools import TTLCache
from discord.http import handle_message_parameters
from discord.webhook.async_ import async_context

from bot.delivery.errors import CHANNEL_GONE, Undelivered, within
from bot.delivery.payloads import already_on, files_of, picture_name, text_of
from bot.delivery.reach import TOKEN_SECONDS, WANTED, may_post, may_see, now, reach_of
from bot.store.copies import Copy
from bot.ui.page import Page

Call: TypeAlias = Callable[[dict[str, Any], Any], Awaitable[Any]]
"""Takes a page's text and its files."""

_RESPONSE_SECONDS = 4  # Discord takes no first response after 3
_CALL_SECONDS = 8
_NO_UPLOADS_SECONDS = 300


class Wire:
    """Remembers what failed for good, since Discord blocks a bot that keeps on trying."""

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self._closed: TTLCache[object, bool] = TTLCache(10_000, TOKEN_SECONDS, now)
        self._no_uploads: TTLCache[int, bool] = TTLCache(10_000, _NO_UPLOADS_SECONDS, now)

    async def respond(self, interaction: discord.Interaction, page: Page, *, private: bool) -> Copy:
        """Answer with a new message."""

        def call(text: dict[str, Any], files: Any) -> Awaitable[Any]:
            return interaction.response.send_message(**text, files=files, ephemeral=private)

        response, picture = await self._answer(interaction, page, call)
        return reach_of(interaction, response.message_id or 0)._replace(picture=picture)

    async def publish(self, interaction: discord.Interaction, page: Page) -> Copy:
        """Answer in public. If in doubt, look for the message, lest it be posted twice."""
        try:
            return await self.respond(interaction, page, private=False)
        except Undelivered as error:
            if error.may_have_arrived:
                with suppress(Undelivered):
                    message = await within(_RESPONSE_SECONDS, interaction.original_response())
                    self._closed.pop(interaction.token, None)
                    return reach_of(interaction, message.id)
            raise

    async def rewrite(self, interaction: discord.Interaction, page: Page) -> Copy:
        """Answer by editing the pressed message."""

        def call(text: dict[str, Any], files: Any) -> Awaitable[Any]:
            return interaction.response.edit_message(**text, attachments=files)

        pressed = interaction.message
        kept = already_on(pressed, picture_name(page))
        await self._answer(interaction, page, call, kept and [kept])
        return reach_of(interaction, pressed.id if pressed else 0)

    async def edit(self, channel: int, copy: Copy, page: Page) -> Copy:
        def by_token(text: dict[str, Any], files: Any) -> Awaitable[Any]:
            if copy.original:
                return _edit_original(self._webhook(copy), text, files)
            return self._webhook(copy).edit_message(copy.message, **text, attachments=files)

        def by_channel(text: dict[str, Any], files: Any) -> Awaitable[Any]:
            message = self._client.get_partial_messageable(channel).get_partial_message(
                copy.message
            )
            return self._as_the_bot(message.edit(**text, attachments=files))

        routes: dict[object, Call] = {copy.token: by_token} if _alive(copy) else {}
        if may_see(copy):
            routes["edit", channel, copy.token_at] = by_channel
        # Leaving the files out of an edit keeps those that are there.
        kept = (
            discord.utils.MISSING if copy.picture and copy.picture == picture_name(page) else None
        )
        _, _, picture = await self._first_open(channel, page, routes, kept)
        return copy._replace(picture=picture)

    async def post(self, channel: int, copies: Sequence[Copy], page: Page) -> Copy:
        """Post through the first of these tokens that lives, else as the bot."""

        def by_token(copy: Copy) -> Call:
            return lambda text, files: self._webhook(copy).send(**text, files=files, wait=True)

        def by_channel(text: dict[str, Any], files: Any) -> Awaitable[Any]:
            place = self._client.get_partial_messageable(channel)
            return self._as_the_bot(place.send(**text, files=files))

        living = {copy.token: copy for copy in copies if _alive(copy)}
        latest = copies[0] if copies else Copy(0, 0, "", WANTED.value)
        routes: dict[object, Call] = {token: by_token(copy) for token, copy in living.items()}
        if may_post(latest):
            routes["post", channel, latest.token_at] = by_channel
        route, message, picture = await self._first_open(channel, page, routes)
        used = living[route] if isinstance(route, str) else latest._replace(token="")
        return used._replace(message=message.id, original=False, picture=picture)

    async def _as_the_bot(self, call: Awaitable[Any]) -> Any:
        try:
            return await call
        except asyncio.CancelledError:
            # In a global rate limit, discord.py holds all such calls until this one has slept.
            self._client.http._global_over.set()
            raise

    def _webhook(self, copy: Copy) -> discord.Webhook:
        application = self._client.application_id or 0
        return discord.Webhook.partial(application, copy.token, client=self._client)

    async def _answer(
        self, interaction: discord.Interaction, page: Page, call: Call, kept: Any = None
    ) -> tuple[Any, str]:
        try:
            return await self._send(
                interaction.channel_id or 0, page, call, kept, _RESPONSE_SECONDS
            )
        except Undelivered as error:
            if error.dead_token or not error.code:
                self._closed[interaction.token] = True  # it was probably never acknowledged
            raise

    async def _first_open(
        self, channel: int, page: Page, routes: dict[object, Call], kept: Any = None
    ) -> tuple[object, Any, str]:
        failure = Undelivered("no live token, and no View Channel or Send Messages permission")
        for route, call in routes.items():
            if route in self._closed:
                continue
            try:
                return route, *await self._send(channel, page, call, kept, _CALL_SECONDS)
            except Undelivered as error:
                if error.needs_new_message or error.code == CHANNEL_GONE:
                    raise
                if error.dead_token or error.forbidden:
                    self._closed[route] = True
                failure = error
        raise failure

    async def _send(
        self, channel: int, page: Page, call: Call, kept: Any, seconds: float
    ) -> tuple[Any, str]:
        """Keep the picture, else upload it, else do without. Returns the name of any picture."""

        async def attempt(files: Any) -> tuple[Any, str] | None:
            try:
                return await within(seconds, call(text_of(page), files)), picture_name(page)
            except Undelivered as error:
                if error.may_be_the_upload:
                    return None
                raise

        if kept is not None and (sent := await attempt(kept)):
            return sent
        files = files_of(page) if page.uploads and channel not in self._no_uploads else None
        if files and (sent := await attempt(files)):
            return sent
        bare = page.without_uploads() if page.uploads else page
        result = await within(seconds, call(text_of(bare), []))
        if files:
            self._no_uploads[channel] = True
        return result, ""


async def _edit_original(webhook: discord.Webhook, text: dict[str, Any], files: Any) -> None:
    """discord.py offers this only on an Interaction object, which a restart loses."""
    text = {"allowed_mentions": discord.AllowedMentions.none(), **text}
    with handle_message_parameters(**text, attachments=files) as body:
        await async_context.get().edit_original_interaction_response(
            webhook.id,
            webhook.token or "",
            session=webhook.session,
            payload=body.payload,
            multipart=body.multipart,
            files=body.files,
        )


def _alive(copy: Copy) -> bool:
    return bool(copy.token) and now() - copy.token_at < TOKEN_SECONDS
