"""Calls through an interaction's token, made directly with discord.py's webhook adapter.

discord.py offers most of these calls only on an `Interaction`, which a restart loses.
"""

from functools import cached_property
from typing import Any

import aiohttp
import discord
from discord.http import Route
from discord.webhook.async_ import async_context

from bot.delivery.stages import next_stage
from bot.delivery.transport.bodies import BodySender
from bot.delivery.transport.payloads import body_of
from bot.model.messages import PostedMessage

_UPDATE = discord.InteractionResponseType.message_update.value
_WITH_RESULT = {"with_response": "1"}


def webhook(client: discord.Client, token: str = "") -> discord.Webhook:
    return discord.Webhook.partial(client.application_id or 0, token, client=client)


async def request(client: discord.Client, method: str, posted: PostedMessage, **body: Any) -> Any:
    """Get, edit or delete a posted message through its token, and return Discord's JSON."""
    message = "@original" if posted.original else posted.message
    path = f"/webhooks/{{webhook_id}}/{{webhook_token}}/messages/{message}"
    route = Route(method, path, webhook_id=client.application_id, webhook_token=posted.token)
    return await async_context.get().request(route, webhook(client).session, **body)


class Updates:
    """Answers a press by editing its message, which is nearly every call that the bot makes.

    This bypasses discord.py's own method, for speed. That method always has the message sent back
    and parses it, and traces each step of the call, which together take a fifth of a press's time.
    """

    def __init__(self, client: discord.Client) -> None:
        self._client = client
        self.watchers: list[aiohttp.ClientMiddlewareType] = []
        """Middleware to observe these calls, as for metrics. `http_trace` does not see them."""

    async def send(
        self, interaction: discord.Interaction, edit: dict[str, Any], files: Any, *, result: bool
    ) -> Any:
        """Edit the pressed message. With `result`, return the edited message's JSON."""
        route = Route("POST", f"/interactions/{interaction.id}/{interaction.token}/callback")
        route.webhook_token = interaction.token  # or discord.py would queue all these calls
        body = body_of({"type": _UPDATE, "data": edit}, files)
        params = _WITH_RESULT if result else None
        session: Any = None
        if self._session:  # a simulator has none, and reads the body from the arguments
            session, body = BodySender(self._session, body), {}
        await next_stage()
        done = await async_context.get().request(route, session, params=params, **body)
        return done["resource"]["message"] if result else None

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
