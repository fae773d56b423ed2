"""Creating a game's thread: first posting its "starter" message, then starting a thread on that.

If either step fails, the game (the "table") is played in the channel itself.
"""

import logging
from functools import partial
from typing import Final

import discord
from discord import Interaction

from bot.delivery.attempts import SendAttempt
from bot.delivery.rendering import RenderedMessage
from bot.delivery.services import BotServices
from bot.delivery.transport import errors
from bot.delivery.transport.call_once import call_once
from bot.delivery.transport.errors import DeliveryError, TransientError, within
from bot.features.threads import starters
from bot.features.threads.pages import PLAIN_NAME, starter_page, thread_name
from bot.features.threads.starters import STARTERS, place_table
from bot.model.messages import TABLES, MessageKey, PostedMessage
from bot.model.settings import ENGLISH
from bot.model.table import UNPLACED
from bot.ui.languages import speaking
from bot.ui.wording import later

log = logging.getLogger(__name__)

_PERMISSIONS = {
    "create_public_threads": later("Create Public Threads"),
    "send_messages_in_threads": later("Send Messages in Threads"),
    "read_message_history": later("Read Message History"),
    "view_channel": later("View Channel"),
    "send_messages": later("Send Messages"),
    "embed_links": later("Embed Links"),
}
_WAIT_SECONDS, _RETRIES = 10, 3  # both low, since the players have no table meanwhile
_REFUSED_SECONDS = 60  # how long a channel gets no threads after Discord refuses one
_ARCHIVE_MINUTES: Final = 1440  # as long as a table may go unplayed


def lacking_for_threads(may: discord.Permissions) -> list[str]:
    """Name the permissions that threads need and that `may` lacks, in the current language."""
    return [name.said() for flag, name in _PERMISSIONS.items() if not getattr(may, flag)]


async def render(services: BotServices, table_id: int, _posted: bool) -> RenderedMessage | None:
    """Draw a table's starter. A deleted starter is posted again only to tell the result."""
    if (starter := await starters.load(services.db.live, table_id)) is None:
        return None
    table = await services.live_tables.view(table_id)
    wants_thread = table is not None and table.moved_to == UNPLACED and not table.closing
    stayed = table is not None and not table.moved_to  # in its channel, so it needs no starter
    with speaking(table.language if table else ENGLISH):
        page = starter_page(services, table)
        names = [thread_name(table), PLAIN_NAME.said()] if table and wants_thread else []
    return RenderedMessage(
        starter.place,
        starter.version,
        starter.posted,
        page,
        table.changed_at if table else 0,
        final=stayed or bool(table and table.over and not wants_thread),
        worth_posting=wants_thread or bool(table and table.result and not stayed),
        remove=stayed,
        send=partial(_send, services, names) if wants_thread else None,
    )


async def answer_for_table(services: BotServices, interaction: Interaction, table_id: int) -> bool:
    """Answer the interaction that began a game, and return whether this feature answered it.

    The answer is the starter, or the table itself if the channel cannot have a thread.
    """
    starter = await starters.load(services.db.live, table_id)
    if not (starter and starter.posted and starter.posted.token == interaction.token):
        return False
    key = MessageKey(STARTERS, table_id)
    if not _channel_for_threads(services, starter.place.channel):
        await place_table(services, table_id, 0)
        key = MessageKey(TABLES, table_id)
    await services.responder.show_as_new(interaction, key)
    return True


def _channel_for_threads(services: BotServices, channel_id: int) -> discord.TextChannel | None:
    """Return the channel if the bot can expect to start a thread in it."""
    channel = services.client.get_channel(channel_id)
    if not isinstance(channel, discord.TextChannel):
        return None
    lacking = lacking_for_threads(channel.permissions_for(channel.guild.me))
    was_just_refused = not services.limiter.has_room_in((STARTERS, channel_id))
    return None if lacking or was_just_refused else channel


async def _send(
    services: BotServices, names: list[str], attempt: SendAttempt
) -> PostedMessage | None:
    """Post the starter, or start the thread once it is posted. Each step can be repeated."""
    pending, posted, thread = attempt.pending, attempt.rendered.posted, 0
    table_id, channel = pending.message_key.id, attempt.rendered.place.channel
    if pending.posted != posted:  # store the starter first, or a restart could post another
        pending.resend()
        return None
    may_be_posted = pending.call_in_doubt or (posted and posted.original)
    try:
        if posted and posted.message:
            thread = await _start_thread(services, channel, posted.message, names, pending.failures)
        elif may_be_posted or _channel_for_threads(services, channel):
            pending.resend()  # the starter stays unshown, so the outbox comes back for the thread
            return await attempt.run()  # this posts the starter, or finds it if it is there
    except DeliveryError as error:
        if error.rules_out_fallback:
            raise
        log.warning("Table %s gets no thread in channel %s: %s", table_id, channel, error)
    await place_table(services, table_id, thread)
    return None


async def _start_thread(
    services: BotServices, channel_id: int, message: int, names: list[str], failures: int
) -> int:
    """Start a thread from the message, and return the thread's ID, or 0 if it can have none."""
    if services.client.get_channel(message):  # a message's only thread takes the message's ID
        return message
    if (channel := _channel_for_threads(services, channel_id)) is None:
        return 0
    try:
        await _create(services, channel.get_partial_message(message), *names)
    except DeliveryError as error:
        # Discord refuses a second thread on one message, so a retry cannot start two.
        if error.code == errors.HAS_A_THREAD or services.client.get_channel(message):
            return message
        if _is_worth_retrying(error, failures):
            raise
        if error.code != errors.MESSAGE_GONE:
            services.limiter.pause_bucket((STARTERS, channel_id), _REFUSED_SECONDS)
        if isinstance(error, TransientError):  # or the outbox would retry it for a day
            raise DeliveryError(str(error)) from None
        raise
    return message


async def _create(
    services: BotServices, starter: discord.PartialMessage, name: str, *other_names: str
) -> None:
    """Create the thread, under the first of these names that Discord accepts."""
    start = partial(starter.create_thread, name=name, auto_archive_duration=_ARCHIVE_MINUTES)
    try:
        # The call counts against the new thread's rate limit, leaving the channel's for starters.
        await within(_WAIT_SECONDS, call_once(services.limiter.permit(starter.id), start))
    except DeliveryError as error:
        if not (other_names and (error.filtered or error.code == errors.INVALID)):
            raise
        await _create(services, starter, *other_names)


def _is_worth_retrying(error: DeliveryError, failures: int) -> bool:
    if isinstance(error, errors.RateLimitHit):
        return error.everywhere or error.retry_after <= _WAIT_SECONDS
    may_pass = isinstance(error, TransientError) and not isinstance(error, errors.TimedOut)
    return may_pass and failures < _RETRIES
