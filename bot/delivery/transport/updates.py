"""Answering a press by editing its message, which is nearly every call that the bot makes.

For speed, this call goes straight to aiohttp. discord.py's own method asks for the message back,
parses it, traces each step and streams the body, which adds about a quarter to a press's time.
"""

import asyncio
from functools import cached_property, partial
from math import inf
from typing import Any

import aiohttp
import discord
from discord.http import Route, json_or_text
from discord.webhook.async_ import async_context
from yarl import URL

from bot.delivery.stages import next_stage
from bot.delivery.transport.bodies import encode
from bot.delivery.transport.payloads import body_of
from bot.delivery.transport.tokens import webhook

_UPDATE = discord.InteractionResponseType.message_update.value
_RETURN_MESSAGE = {"with_response": "1"}
_TRIES = 5
# Discord rejects an answer that comes this long after the press, so the waits must total less.
_DEADLINE_SECONDS = 3
_AFTER_5XX_SECONDS = 1


class Updates:
    """Sends these answers over the client's own connections."""

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self.middlewares: list[aiohttp.ClientMiddlewareType] = []
        """These calls bypass discord.py, so the metrics count them here. Add any before a call."""

    async def send(
        self,
        interaction: discord.Interaction,
        edit: dict[str, Any],
        files: Any,
        *,
        return_message: bool,
    ) -> Any:
        """Edit the pressed message. Return its new JSON if `return_message` is set."""
        path = f"/interactions/{interaction.id}/{interaction.token}/callback"
        body = body_of({"type": _UPDATE, "data": edit}, files)
        params = _RETURN_MESSAGE if return_message else None
        await next_stage()
        if self._session:
            reply = await self._post(self._session, path, params, body)
        else:
            # Tests and the demo use SimCord, a simulated Discord. It has no HTTP session, and is
            # reached through discord.py's webhook adapter.
            adapter: Any = async_context.get()
            reply = await adapter.request(Route("POST", path), None, params=params, **body)
        return reply["resource"]["message"] if return_message else None

    async def _post(
        self,
        session: aiohttp.ClientSession,
        path: str,
        params: dict[str, str] | None,
        body: dict[str, Any],
    ) -> Any:
        """Make the call, and retry a temporary failure. Return any JSON that Discord sends."""
        url = URL(self._api + path, encoded=True)  # IDs and tokens need no escaping
        data, headers = encode(body)
        post = partial(session.post, url, params=params, data=data, headers=headers)
        waited = 0.0
        for tries_left in reversed(range(_TRIES)):
            async with post() as response:
                if response.status == 204:
                    return None
                reply = await json_or_text(response) if response.status < 500 else ""
            if response.status < 300:
                return reply
            wait = _seconds_to_retry(response, reply)
            waited += wait
            if not tries_left or waited >= _DEADLINE_SECONDS:
                break
            await asyncio.sleep(wait)
        raise discord.HTTPException(response, reply)

    @cached_property
    def _api(self) -> str:
        """The API's address, escaped once and not at every call."""
        return str(URL(Route.BASE))

    @cached_property
    def _session(self) -> aiohttp.ClientSession | None:
        """A session that borrows the client's connection pool, and so need not be closed."""
        if not (shared := webhook(self._client).session):
            return None
        return aiohttp.ClientSession(
            connector=shared.connector,
            connector_owner=False,
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),  # none, since the caller sets a time limit
            middlewares=self.middlewares,
        )


def _seconds_to_retry(response: aiohttp.ClientResponse, reply: Any) -> float:
    """Return how long to wait before trying a failed call again, or `inf` if that is no use."""
    if response.status >= 500:
        return _AFTER_5XX_SECONDS
    # A 429 with no Via header, or no JSON, is Cloudflare's block. A retry would prolong it.
    if response.status == 429 and "Via" in response.headers and isinstance(reply, dict):
        return float(reply.get("retry_after", inf))
    return inf
