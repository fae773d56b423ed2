"""What every part of a table's message starts from: the battle to show, and the players' names."""

from bot.engine.battle import Battle
from bot.play.tables.view import TableView
from bot.ui.names import names_by_id, names_of
from bot.ui.text import plain


def names_at(table: TableView) -> list[str]:
    return names_of(seat.member for seat in table.seats)


def battle_shown(table: TableView) -> Battle:
    """Return the battle to show. A finished battle stays up until the next has a card to show."""
    game = table.shown
    return game.battle if game.battle.lays or game.last is None else game.last


def plain_names_at(table: TableView) -> list[str]:
    """Return the players' names for a footer or a menu, where Discord reads no markup."""
    names = names_by_id((seat.member for seat in table.seats), plain)
    return [names[seat.member.id] for seat in table.seats]
