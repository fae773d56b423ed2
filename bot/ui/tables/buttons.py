"""The buttons and menus under a table."""

from bot.engine.cards import rank_of
from bot.play.tables.view import TableView
from bot.ui.cards import rank_word
from bot.ui.controls import GOOD, PLAIN, PRIMARY, Action, Option, Row, button, icon_button, menu
from bot.ui.languages import cached_by_language
from bot.ui.tables import hands, invitations
from bot.ui.tables.shown import plain_names_at
from bot.ui.wording import say

WHITE_FLAG = "🏳️"  # for Surrender: with that word, the four buttons overflow a phone's row


def table_rows(table: TableView) -> list[Row]:
    """Make the rows of buttons and menus under a table."""
    # The cards and Flip keep their places to the end, disabled, so that one tap too many never
    # lands on Rematch.
    rows = _rows_at_the_end(table) if table.over else _rows_in_play(table)
    return [cards, *rows] if (cards := hands.card_row(table)) else rows


def _rows_in_play(table: TableView) -> list[Row]:
    moves = list(_move_buttons(table.id))
    if table.game.choosing and not table.running:
        moves[0] = moves[0] | {"style": PLAIN}  # the cards are the thing to press
    stealing = table.game.rules.stealing
    return [moves, decision_row(table), _top_menu(table)] if stealing else [moves]


def _rows_at_the_end(table: TableView) -> list[Row]:
    flip = _move_buttons(table.id)[0] | {"disabled": True}
    if table.result:
        rematch = button(say("Rematch"), Action.REMATCH, table.result.game, style=GOOD)
        again = [flip, rematch, button(say("Replay"), Action.REPLAY, table.result.game)]
        return [again, more] if (more := invitations.after_result(table)) else [again]
    return [[flip]]


@cached_by_language
def _move_buttons(table_id: int) -> Row:
    return [
        button(say("Flip"), Action.FLIP, table_id, style=PRIMARY),
        button(say("Until war"), Action.UNTIL_WAR, table_id),
        button(say("Auto"), Action.AUTO, table_id),
        icon_button(WHITE_FLAG, Action.ASK_SURRENDER, table_id),
    ]


def decision_row(table: TableView) -> Row:
    """Make Steal War's buttons, Steal and Play, which are enabled while a card can steal."""
    at, offered = (table.id, table.game.step), table.game.offer is not None and not table.over
    return [
        button(say("Steal"), Action.STEAL, *at, style=GOOD, enabled=offered),
        button(say("Play"), Action.PLAY, *at, enabled=offered),
    ]


def can_choose_top(table: TableView) -> bool:
    return len(table.game.top_ranks) > 1 and not (table.running or table.over)


def _top_menu(table: TableView) -> Row:
    """Make Steal War's menu, in which a battle's winner picks the top card of their won pile."""
    game, at = table.game, (table.id, table.game.step)
    if not can_choose_top(table):
        prompt = say("No top card to pick yet")
        return menu(prompt, [Option(prompt, "0")], Action.TOP, *at, enabled=False)
    chooser = game.top_chooser or 0
    name, top = plain_names_at(table)[chooser], game.hands[chooser].won_top or 0
    options = [
        Option(
            say("Top of {name}'s won pile: {rank}", name=name, rank=rank_word(rank)),
            str(rank),
            say("Whoever flips this rank can steal the pile."),
        )
        for rank in game.top_ranks
    ]
    return menu(
        say("Optional: pick your top card"), options, Action.TOP, *at, chosen=str(rank_of(top))
    )
