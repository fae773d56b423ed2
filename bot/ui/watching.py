"""`/table`, for a member who has no game under way."""

from collections.abc import Sequence

from bot.play.view import TableView
from bot.ui import battles
from bot.ui.asides import linked
from bot.ui.page import Page, panel
from bot.ui.table import names_at, on_show
from bot.ui.text import dotted, lines, listed
from bot.ui.wording import say, say_count

TABLES_LISTED = 8


def tables_page(tables: Sequence[TableView], live: int, own_ending: Page | None) -> Page:
    more = live - len(tables)
    rows = (
        linked(dotted(listed(names_at(each)), battles.title(on_show(each))), each)
        for each in tables
    )
    others = say_count("There is {count} more table.", "There are {count} more tables.", more)
    embed = panel(
        say("Tables in this channel"),
        lines(*rows, others if more else None),
        footer=say("/challenge starts a game of your own."),
    )
    return Page(own_ending.content if own_ending else None, [embed])
