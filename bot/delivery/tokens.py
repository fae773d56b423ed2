"""The calls that an interaction's token allows.

discord.py offers most of them only on an Interaction, which a restart loses, so they go through
the one method of its webhook adapter that makes a request.
"""

from functools import lru_cache
from typing import Any

import aiohttp
import discord
import orjson
from discord.http import Route
from discord.webhook.async_ import async_context

from bot.delivery.payloads import message_of
from bot.model.handle import Handle

_CALLBACK = "/interactions/{webhook_id}/{webhook_token}/callback"
_BYTES = "application/octet-stream"
_UPDATE = discord.InteractionResponseType.message_update.value
_WITH_RESULT = {"with_response": "1"}


async def update(
    interaction: discord.Interaction, text: dict[str, Any], files: Any, *, result: bool
) -> Any:
    """Answer by editing the pressed message. With `result`, return that as it then is.

    discord.py would always ask for it and parse it, which is a sixth of all that a press costs.
    """
    route = Route("POST", _CALLBACK, webhook_id=interaction.id, webhook_token=interaction.token)
    body = _body({"type": _UPDATE, "data": message_of(text, files)}, files)
    done = await _request(
        interaction.client, route, params=_WITH_RESULT if result else None, **body
    )
    return done["resource"]["message"] if result else None


async def follow_up(
    client: discord.Client, copy: Handle, text: dict[str, Any], files: Any
) -> discord.WebhookMessage:
    return await _webhook(client, copy.token).send(**text, files=files, wait=True)


async def edit(client: discord.Client, copy: Handle, text: dict[str, Any], files: Any) -> Any:
    body = _body(message_of(text, files), files)
    return await _request(client, _route_to("PATCH", client, copy), **body)


async def fetch_response(client: discord.Client, copy: Handle) -> Any:
    return await _request(client, _route_to("GET", client, copy._replace(original=True)))


async def delete(client: discord.Client, copy: Handle) -> None:
    await _request(client, _route_to("DELETE", client, copy))


def _route_to(method: str, client: discord.Client, copy: Handle) -> Route:
    message = "@original" if copy.original else copy.message
    path = f"/webhooks/{{webhook_id}}/{{webhook_token}}/messages/{message}"
    return Route(method, path, webhook_id=client.application_id, webhook_token=copy.token)


def _body(payload: dict[str, Any], files: Any) -> dict[str, Any]:
    """JSON, or with files to upload a form that holds it."""
    if not (files and isinstance(files[0], discord.File)):
        return {"payload": payload}
    form = [{"name": "payload_json", "value": orjson.dumps(payload).decode()}]
    form += [
        {"name": f"files[{n}]", "value": file.fp, "filename": file.filename, "content_type": _BYTES}
        for n, file in enumerate(files)
    ]
    return {"multipart": form, "files": files}


async def _request(client: discord.Client, route: Route, **parts: Any) -> Any:
    return await async_context.get().request(route, _session_of(client), **parts)


@lru_cache(maxsize=1)
def _session_of(client: discord.Client) -> aiohttp.ClientSession:
    return _webhook(client, "").session


def _webhook(client: discord.Client, token: str) -> discord.Webhook:
    return discord.Webhook.partial(client.application_id or 0, token, client=client)
