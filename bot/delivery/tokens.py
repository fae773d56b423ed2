"""The calls that a stored token allows.

discord.py offers those on a token's first response only on an Interaction, which a restart loses,
so they go through its webhook adapter.
"""

from typing import Any

import discord
from discord.http import handle_message_parameters
from discord.webhook.async_ import async_context

from bot.model.handle import Handle


async def follow_up(
    client: discord.Client, copy: Handle, text: dict[str, Any], files: Any
) -> discord.WebhookMessage:
    return await _webhook(client, copy).send(**text, files=files, wait=True)


async def edit(client: discord.Client, copy: Handle, text: dict[str, Any], files: Any) -> Any:
    webhook = _webhook(client, copy)
    if not copy.original:
        return await webhook.edit_message(copy.message, **text, attachments=files)
    text = {"allowed_mentions": discord.AllowedMentions.none(), **text}
    with handle_message_parameters(**text, attachments=files) as body:
        return await async_context.get().edit_original_interaction_response(
            webhook.id,
            copy.token,
            session=webhook.session,
            payload=body.payload,
            multipart=body.multipart,
            files=body.files,
        )


async def fetch_response(client: discord.Client, copy: Handle) -> Any:
    webhook = _webhook(client, copy)
    return await async_context.get().get_original_interaction_response(
        webhook.id, copy.token, session=webhook.session
    )


async def delete(client: discord.Client, copy: Handle) -> None:
    webhook = _webhook(client, copy)
    if copy.original:
        await async_context.get().delete_original_interaction_response(
            webhook.id, copy.token, session=webhook.session
        )
    else:
        await webhook.delete_message(copy.message)


def _webhook(client: discord.Client, copy: Handle) -> discord.Webhook:
    return discord.Webhook.partial(client.application_id or 0, copy.token, client=client)
