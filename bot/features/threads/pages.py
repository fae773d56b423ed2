"""The text of a thread starter, and the name of its thread."""

from bot.delivery.rendering import decorated_news
from bot.delivery.services import BotServices
from bot.play.refusals import Reason
from bot.play.tables.view import TableView
from bot.ui.names import names_by_id
from bot.ui.page import Page
from bot.ui.refusals import WORDING
from bot.ui.tables import endings
from bot.ui.tables.replies import linked
from bot.ui.tables.shown import names_at
from bot.ui.text import dotted, lines, listed, plain
from bot.ui.wording import later, say

IN_THREAD = later("🃏 {players} are playing in the thread below.")
PLAIN_NAME = later("Card game")  # for a thread, if Discord refuses a name with the players' in it
_LONGEST_NAME = 100


def starter_page(services: BotServices, table: TableView | None) -> Page:
    """Say who is playing, or how the game ended. Discord shows the thread beneath this text."""
    if table is None:
        return Page(WORDING[Reason.UNREADABLE].said())
    headings = (feature.table_heading(table) for feature in services.features)
    return decorated_news(services, Page(lines(*headings, _news(table))), table)


def _news(table: TableView) -> str:
    names = names_at(table)
    if ending := endings.headline(table, names):
        return linked(dotted(listed(names), ending), table)
    if not table.moved_to:  # it got no thread, and the bot could not delete the starter
        return say("{players} started a game of War.", players=listed(names))
    return IN_THREAD.said(players=listed(names))


def thread_name(table: TableView) -> str:
    names = names_by_id((seat.member for seat in table.seats), plain)
    name = say("War: {players}", players=listed(names[seat.member.id] for seat in table.seats))
    # Counted in UTF-16, the stricter reading of Discord's limit.
    return name.encode("utf-16-le")[: 2 * _LONGEST_NAME].decode("utf-16-le", "ignore")
