"""Short messages beside the table: private lines and questions, and the nudge."""

from collections.abc import Sequence

from bot.model.lobby import Lobby
from bot.model.member import Member
from bot.model.table import Order
from bot.play.dealer import Ticked
from bot.play.view import TableView
from bot.ui.controls import GRAVE, PRIMARY, Action, button
from bot.ui.page import Page
from bot.ui.table import decision_row, names_at, waiting_for
from bot.ui.text import link, mention, when

NOTHING_CHANGED = Page("Nothing was changed.")
CANNOT_SHOW = Page(
    "That is saved, but Discord will not let me show it here: the thread is locked, or I lack"
    " View Channel, Send Messages or Embed Links. Ask a moderator, then use `/table`."
)
_ORDERS = {
    Order.UNTIL_WAR: "You are on **Until war**. Give the order again, or flip, to take over.",
    Order.AUTO: "You are on **Auto**. Give the order again, or flip, to take over.",
}


def after_move(table: TableView, seat: int) -> Page:
    """Where the player stands now, for one who cannot see the table change."""
    game = table.game
    if game.offer and game.offer.seat == seat and not table.over:
        return Page(_linked(waiting_for(game, names_at(table)), table), rows=[decision_row(table)])
    return Page(_linked(_standing(table, seat), table))


def _standing(table: TableView, seat: int) -> str:
    game = table.game
    if exit_ := game.hands[seat].exit:
        return "You surrendered." if exit_.surrendered else "You are out of cards."
    if table.over:
        return "The game is over."
    if order := _ORDERS.get(table.seats[seat].order):
        return order
    if seat in game.due:
        return "The table is waiting for your flip."
    if seat in game.to_flip:
        own = "It is not your turn yet."
    else:
        own = "Your card is down." if seat in game.fighters else "You sit this war out."
    return f"{own} {waiting_for(game, names_at(table))}"


def _linked(text: str, table: TableView) -> str:
    if not (table.copy and table.copy.message):
        return text
    return f"{text} {link('Go to the table', table.server, table.channel, table.copy.message)}"


def surrender_question(table: TableView) -> Page:
    # A card can be shown between this question and its answer.
    cost = "It counts as a loss" + ("." if table.game.step else ", once any card has been shown.")
    yes = button("Surrender", Action.SURRENDER, table.id, style=GRAVE)
    return Page(
        f"Give up this game? {cost} If you only have to go, **Auto** plays the rest for you.",
        rows=[[yes, button("Keep playing", Action.NEVER_MIND)]],
    )


def already_seated(table_id: int, lobby: Lobby) -> Page:
    return Page(
        "You are already at a table in this channel. Leaving a game against people is a"
        " surrender; leaving one against only the bot records nothing.",
        rows=[
            [
                button("Resume", Action.RESUME, table_id, style=PRIMARY),
                button("Leave and play", Action.SWITCH, table_id, lobby.id, lobby.terms),
            ]
        ],
    )


def ended_by_moderator(table: TableView) -> Page:
    return Page(_linked("That game is closed, with no result.", table))


def calling(members: Sequence[Member], text: str, table: TableView) -> Page:
    users = [member.user for member in members if not member.forgotten]
    return Page(" ".join((*map(mention, users), _linked(text, table))), pings=users)


def nudge_line(until: float) -> str:
    return f"Your game of War is waiting for you. Auto takes over your seat {when(until)}."


def nudge(ticked: Ticked) -> Page:
    return calling(ticked.nudge, nudge_line(ticked.idle_ends_at or 0), ticked.table)
