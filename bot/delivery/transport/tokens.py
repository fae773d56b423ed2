"""Calls through an interaction's token, made directly with discord.py's webhook adapter.

discord.py offers most of these calls only on an `Interaction`, which a restart loses.
"""

from typing import Any

import discord
from discord.http import Route
from discord.webhook.async_ import async_context

from bot.model.messages import PostedMessage


def webhook(client: discord.Client, token: str = "") -> discord.Webhook:
    return discord.Webhook.partial(client.application_id or 0, token, client=client)


async def request(client: discord.Client, method: str, posted: PostedMessage, **body: Any) -> Any:
    """Get, edit or delete a posted message through its token, and return Discord's JSON."""
    message = "@original" if posted.original else posted.message
    path = f"/webhooks/{{webhook_id}}/{{webhook_token}}/messages/{message}"
    route = Route(method, path, webhook_id=client.application_id, webhook_token=posted.token)
    return await async_context.get().request(route, webhook(client).session, **body)
