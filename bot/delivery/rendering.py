"""Loading and drawing each kind of message."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from bot.delivery.stages import next_stage
from bot.engine.view import GameView
from bot.model.lobby import Stage
from bot.model.messages import LOBBIES, NOTICES, TABLES, PostedMessage
from bot.model.notice import Notice, Topic
from bot.model.place import Place
from bot.play.lobbies.view import lobby_view
from bot.play.records.replays import shared_moment
from bot.play.tables.view import TableView
from bot.ui.languages import speaking
from bot.ui.lobby import asked_again, lobby_page, opponent_found
from bot.ui.page import Page
from bot.ui.records.replay import shared_page
from bot.ui.tables.replies import ping_page
from bot.ui.tables.table import old_copy_page, table_page, with_opening_ping
from bot.ui.wording import say

if TYPE_CHECKING:
    from bot.delivery.attempts import SendAttempt
    from bot.delivery.services import BotServices


class RenderedMessage(NamedTuple):
    """The newest state of a row, drawn, with what the outbox needs to deliver it."""

    place: Place
    version: int
    posted: PostedMessage | None
    page: Page
    changed_at: float  # the outbox gives up on the message a day after this
    final: bool = False  # whether this is the last version, after which the row is deleted
    worth_posting: bool = True  # whether to post a new message if there is none to edit
    remove: bool = False  # whether to delete the message; if the bot cannot, it shows `page`
    nonce: str = ""  # lets Discord drop a repeated post; if empty, one is made from the row's ID
    moved_to: int = 0
    """The thread that shows a table, or 0 if the table is in the channel where it was started.

    It is `UNPLACED` while the thread is being made, and the outbox then posts nothing.
    """
    send: Callable[["SendAttempt"], Awaitable[PostedMessage | None]] | None = None
    """Runs in place of the usual attempt, for a message that needs more than an edit or a post."""
    game: GameView | None = None  # the game that the page shows, if it is a table
    as_old_copy: Callable[[GameView | None], Page] | None = None
    """Draws the last edit of an older post, once a new post has replaced it, as after `/table`.

    It is given the `game` that the older post showed, if that is known.
    """


class MessageKind(NamedTuple):
    """An SQL table whose rows are shown as messages, and kept up to date by the outbox.

    It needs the columns `id`, `server`, `state`, `version` and `shown`.
    """

    table: str
    name: str  # what the log calls one row
    render: Callable[["BotServices", int, bool], Awaitable[RenderedMessage | None]]
    """Loads and draws the row with that ID, or returns None if the row is gone.

    The flag says whether a message has been posted for the row, which the row may not yet know.
    """


DrawNotice: TypeAlias = Callable[["BotServices", Notice], Awaitable[Page | None]]
"""Draws a notice, or returns None if there is no longer anything to tell."""


def _is_first(stored: PostedMessage | None, is_posted: bool) -> bool:
    """Whether the next message is the row's first. Only that one pings anyone."""
    return not (is_posted or (stored and stored.message))


async def _render_table(
    services: "BotServices", table_id: int, is_posted: bool
) -> RenderedMessage | None:
    if (table := await services.live_tables.view(table_id)) is None:
        return None
    await next_stage()
    with speaking(table.language):
        page = table_page(table)
        for feature in services.features:
            page = feature.decorate_table(page, table)
        if table.starter is not None and _is_first(table.posted, is_posted):
            # Whoever started the game is looking at this channel, and needs no ping unless the
            # table is in a thread.
            not_pinged = 0 if table.moved_to else table.seats[table.starter].member.user
            page = with_opening_ping(page, table, not_pinged)
    return RenderedMessage(
        Place(table.server, table.shown_in),
        table.version,
        table.posted,
        page,
        table.changed_at,
        final=table.over,
        worth_posting=table.closing is None,
        moved_to=table.moved_to,
        game=table.shown,
        as_old_copy=partial(_draw_old_table, table),
    )


def _draw_old_table(table: TableView, shown: GameView | None) -> Page:
    with speaking(table.language):
        return old_copy_page(table, shown or table.shown)


async def _render_lobby(
    services: "BotServices", lobby_id: int, is_posted: bool
) -> RenderedMessage | None:
    if (view := await lobby_view(services, lobby_id)) is None:
        return None
    lobby, waiting = view.lobby, view.lobby.stage is Stage.WAITING
    pings = [guest.member for guest in lobby.guests if guest.member.id in lobby.to_ping]
    with speaking(lobby.language):
        page = lobby_page(view, pings if _is_first(lobby.posted, is_posted) else ())
    return RenderedMessage(
        lobby.place,
        lobby.version,
        lobby.posted,
        page,
        lobby.expires_at,
        final=not waiting,
        worth_posting=waiting and not lobby.draft,
        remove=lobby.stage is Stage.STARTED,
    )


async def _render_notice(
    services: "BotServices", notice_id: int, is_posted: bool
) -> RenderedMessage | None:
    """Draw a notice, at whichever step of its life it is.

    A plain notice, such as a season's winners, is posted once, and its row is then deleted.

    A ping, such as "Ben, the game is waiting for you", keeps its row after it is posted. When Ben
    flips, the ping is withdrawn. Its message is then deleted, unless its `DrawNotice` still has a
    page for it, and so is its row. A notice that is out of date before it is posted never appears.
    """
    if (notice := await services.messages.notice(notice_id)) is None:
        return None
    drawers = _NOTICES, *(feature.notices for feature in services.features)
    draw = next((each[notice.topic] for each in drawers if notice.topic in each), None)
    with speaking(notice.language):
        drawn = await draw(services, notice) if draw else None
        page = drawn or Page(say("This call is out of date."))
    outdated = notice.withdrawn or drawn is None
    return RenderedMessage(
        notice.place,
        notice.version,
        notice.posted,
        page,
        notice.made_at,
        final=outdated or not notice.is_ping,
        worth_posting=_is_first(notice.posted, is_posted) and not outdated,
        remove=notice.withdrawn and drawn is None,
        nonce=notice.nonce,
    )


async def _draw_table_notice(services: "BotServices", notice: Notice) -> Page | None:
    if notice.withdrawn or (table := await services.live_tables.view(notice.about)) is None:
        return None
    if notice.topic == Topic.NUDGE:  # downtime may have moved its deadline
        notice.until = await services.live_tables.idle_ends_at(table.id) or notice.until
    return decorated_news(services, ping_page(notice, table), table)


def decorated_news(services: "BotServices", page: Page, table: TableView) -> Page:
    """Let each feature add to a message about a table. See `Feature.decorate_news`."""
    for feature in services.features:
        page = feature.decorate_news(page, table)
    return page


async def _draw_lobby_notice(services: "BotServices", notice: Notice) -> Page | None:
    if notice.withdrawn or (lobby := await services.matchmaker.waiting(notice.about)) is None:
        return None
    if notice.topic == Topic.JOINED:
        return opponent_found(lobby)
    return asked_again(lobby, [member for member in notice.members if not member.forgotten])


async def _draw_shared_moment(services: "BotServices", notice: Notice) -> Page | None:
    if notice.by is None or (replay := await shared_moment(services, notice)) is None:
        return None
    settings = await services.servers.settings(notice.place.server)
    return shared_page(replay, notice.by, pictures=settings.pictures)


_NOTICES: dict[str, DrawNotice] = {
    **dict.fromkeys((Topic.NUDGE, Topic.YOUR_TURN, Topic.CUT_SHORT), _draw_table_notice),
    **dict.fromkeys((Topic.ASKED_AGAIN, Topic.JOINED), _draw_lobby_notice),
    Topic.SHARED: _draw_shared_moment,
}
CORE_MESSAGES = (
    MessageKind(TABLES, "table", _render_table),
    MessageKind(LOBBIES, "lobby", _render_lobby),
    MessageKind(NOTICES, "notice", _render_notice),
)
