"""A table's message, put together from its title, text, picture and buttons."""

from bot.engine.view import GameView
from bot.play.tables.view import TableView
from bot.ui.page import GOLD, GREEN, GREY, NO_EMBEDS, RED, Page, make_embed
from bot.ui.tables import battles, seats
from bot.ui.tables.buttons import table_rows
from bot.ui.tables.description import text_and_footer
from bot.ui.tables.scenes import chart_picture, picture
from bot.ui.tables.shown import battle_shown, names_at
from bot.ui.text import dotted, lines, mention
from bot.ui.wording import say


def table_page(table: TableView) -> Page:
    """Draw a table's message as it stands now."""
    page = _page(table, *text_and_footer(table))
    if table.game.battles or table.game.wars or table.over:
        return page
    return page._replace(content=lines(say("The cards are dealt."), f"-# {NO_EMBEDS.said()}"))


def old_copy_page(table: TableView, game: GameView) -> Page:
    """Draw a table that a newer message has replaced. It keeps its `game`, and waits for nobody."""
    if game.outcome or table.closing:
        return table_page(table)
    game = game.cards_alone
    table = table._replace(game=game, between_battles=None, over=False, result=None, story=None)
    battle, names = battle_shown(table), names_at(table)
    rows = seats.seat_lines(battle, game, names, pictured=table.settings.pictures, odds=False)
    footer = say("Old copy. The newest table is further down.")
    return _page(table, lines(battles.story(battle, game, names), rows), footer)


def _page(table: TableView, text: str, footer: str | None) -> Page:
    """Put the text and footer into a message, with the table's title, picture and buttons."""
    battle, upload = battle_shown(table), None
    if table.settings.pictures and not table.closing:
        story = table.story
        upload = chart_picture(story) if story else picture(battle, table.shown, table.game)
    title, colour = battles.title(battle), RED if battle.wars else GREEN
    if table.over:
        title = dotted(say("Game over"), battles.title(battle._replace(wars=0)))
        colour = GREY if table.closing else GOLD
    embed = make_embed(title, text, colour, footer=footer, picture=upload)
    return Page(None, [embed], table_rows(table), [upload] if upload else [])


def with_opening_ping(page: Page, table: TableView, starter: int) -> Page:
    """Make a table's first message ping its players, except the user who started it."""
    people = [seat.member for seat in table.seats if not (seat.member.is_bot or table.over)]
    users = [each.user for each in people if each.user != starter and not each.forgotten]
    players = " ".join(map(mention, users))
    ping = say("{players}, your game is ready.", players=players)
    return page._replace(content=lines(ping, page.content), pings=users) if users else page
