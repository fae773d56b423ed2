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
_WITH_RESULT = {"with_response": "1"}
_TRIES = 5
_DEADLINE_SECONDS = 3  # Discord takes no answer after this, so the waits between tries must fit
_AFTER_5XX_SECONDS = 1


class Updates:
    """Sends these answers over the client's own connections."""

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self.watchers: list[aiohttp.ClientMiddlewareType] = []
        """Middleware through which the metrics count these calls, since discord.py sees none."""

    async def send(
        self, interaction: discord.Interaction, edit: dict[str, Any], files: Any, *, result: bool
    ) -> Any:
        """Edit the pressed message. With `result`, return the edited message's JSON."""
        path = f"/interactions/{interaction.id}/{interaction.token}/callback"
        body = body_of({"type": _UPDATE, "data": edit}, files)
        params = _WITH_RESULT if result else None
        await next_stage()
        if self._session:
            done = await self._post(path, params, body)
        else:  # SimCord, in tests and the demo, has no session and replaces discord.py's adapter
            adapter = async_context.get()
            done = await adapter.request(Route("POST", path), self._session, params=params, **body)
        return done["resource"]["message"] if result else None

    async def _post(self, path: str, params: dict[str, str] | None, body: dict[str, Any]) -> Any:
        """Make the call, and retry a temporary failure. Return any JSON that Discord sends."""
        url = URL(self._api + path, encoded=True)  # IDs and tokens need no escaping
        data, headers = encode(body)
        post = partial(self._session.post, url, params=params, data=data, headers=headers)
        waited = 0.0
        for tries_left in reversed(range(_TRIES)):
            async with post() as response:
                if response.status == 204:
                    return None
                answer = await json_or_text(response) if response.status < 500 else ""
            if response.status < 300:
                return answer
            wait = _seconds_to_retry(response, answer)
            waited += wait
            if not tries_left or waited >= _DEADLINE_SECONDS:
                break
            await asyncio.sleep(wait)
        raise discord.HTTPException(response, answer)

    @cached_property
    def _api(self) -> str:
        """The API's address, escaped once and not at every call."""
        return str(URL(Route.BASE))

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        """A session on the client's connections. It needs no closing, since it owns none."""
        shared = webhook(self._client).session  # None in SimCord
        return shared and aiohttp.ClientSession(
            connector=shared.connector,
            connector_owner=False,
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),  # none, since the caller sets a time limit
            middlewares=self.watchers,
        )


def _seconds_to_retry(response: aiohttp.ClientResponse, answer: Any) -> float:
    """Return how long to wait before trying a failed call again, or `inf` if that is no use."""
    if response.status >= 500:
        return _AFTER_5XX_SECONDS
    # A 429 with no Via header, or no JSON, is Cloudflare's block. A retry would prolong it.
    if response.status == 429 and "Via" in response.headers and isinstance(answer, dict):
        return float(answer.get("retry_after", inf))
    return inf
