"""Answering a press by editing its message, which is nearly every call that the bot makes.

For speed, this call goes straight to aiohttp. discord.py would have the message sent back and parse
it, trace each step of the call, and stream its body. That takes about a quarter of a press's time.
"""

import asyncio
from functools import cached_property, partial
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
_TRIES = 3  # Discord takes no answer after three seconds
_RETRY_SECONDS = 1  # after an error of Discord's own


class Updates:
    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self.watchers: list[aiohttp.ClientMiddlewareType] = []
        """Middleware to observe these calls, as for metrics. `http_trace` does not see them."""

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
        else:  # a simulator has no session, and takes the place of discord.py's adapter
            adapter = async_context.get()
            done = await adapter.request(Route("POST", path), self._session, params=params, **body)
        return done["resource"]["message"] if result else None

    async def _post(self, path: str, params: dict[str, str] | None, body: dict[str, Any]) -> Any:
        """Make the call, and retry a failure that may pass. Return any JSON that Discord sends."""
        url = URL(self._api + path, encoded=True)  # IDs and tokens need no escaping
        data, headers = encode(body)
        post = partial(self._session.post, url, params=params, data=data, headers=headers)
        for tries_left in reversed(range(_TRIES)):
            async with post() as response:
                if response.status == 204:
                    return None
                answer = await json_or_text(response)
            if response.ok:
                return answer
            if not tries_left or (wait := _seconds_to_retry(response, answer)) is None:
                break
            await asyncio.sleep(wait)
        raise discord.HTTPException(response, answer)

    @cached_property
    def _api(self) -> str:
        """The API's address, escaped once and not at every call."""
        return str(URL(Route.BASE))

    @cached_property
    def _session(self) -> aiohttp.ClientSession:
        """An untraced session that borrows the client's connections, and closes with them."""
        shared = webhook(self._client).session  # None in a simulator
        return shared and aiohttp.ClientSession(
            connector=shared.connector,
            connector_owner=False,
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),  # the caller has its own
            middlewares=self.watchers,
        )


def _seconds_to_retry(response: aiohttp.ClientResponse, answer: Any) -> float | None:
    """Return how long to wait before trying a failed call again, or None if that is no use."""
    if response.status >= 500:
        return _RETRY_SECONDS
    if response.status == 429 and isinstance(answer, dict):  # Cloudflare's block page is not JSON
        return answer.get("retry_after")
    return None
