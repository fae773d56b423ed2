"""What a player can do to a table from their seat.

A move's `step` is the game's count of moves when its button was drawn. It catches a stale press.
"""

from collections.abc import Collection

from bot.engine.cards import Card, Rank
from bot.engine.choices import IllegalMove
from bot.model.table import Closing, FlipMode, Table
from bot.play.refusals import Reason, Refusal
from bot.play.tables.automatic import keep_last_battle
from bot.play.tables.endings import counted_seats


def flip(table: Table, seat: int) -> None:
    """Go back to flipping by hand, and flip if the game is waiting for this seat.

    A seat that has a choice to make does not flip, since that would choose for its player.
    """
    table.seats[seat].mode = FlipMode.HAND
    if seat in table.game.due and not (table.game.offered or table.game.choosing):
        keep_last_battle(table)
        table.game.flip(seat)


def play_card(table: Table, seat: int, *, step: int, card: Card) -> None:
    """Play a card from the hand, unless the game has moved on from the `step` that offered it.

    Like an early flip, a press out of turn plays nothing, but shows that its player is waiting.
    """
    game = table.game
    if step != game.step or not game.choosing:
        raise IllegalMove("That choice is past.")
    if seat in game.due:
        keep_last_battle(table)
        game.play_card(seat, card)
        table.seats[seat].mode = FlipMode.HAND


def play_typed_card(table: Table, seat: int, *, typed: str, meant: Collection[Card]) -> None:
    """Play a card from the hand, if it holds one of those that the `typed` name can mean."""
    game = table.game
    if not game.choosing:
        raise Refusal(Reason.BLIND_WAR if game.rules.hand_size else Reason.NO_HAND)
    card = next((card for card in game.hands[seat].open_cards if card in meant), None)
    if card is None:
        raise Refusal(Reason.CARD_NOT_HELD, name=typed)
    play_card(table, seat, step=game.step, card=card)


def decide(table: Table, seat: int, *, step: int, steal: bool) -> None:
    """Make the choice that Steal War gives when a flipped card matches a rival's won pile.

    The player can `steal` that pile and flip again, or else play the card as usual.
    """
    offer = table.game.offer
    _check_choice(table, seat, step, offer and offer.seat)
    table.game.decide(seat, steal=steal)


def choose_top(table: Table, seat: int, *, step: int, rank: Rank) -> None:
    """In Steal War, choose which rank of the cards just won lies on top of the won pile.

    A rival who flips that rank can steal the pile.
    """
    _check_choice(table, seat, step, table.game.top_chooser)
    table.game.choose_top(seat, rank)


def come_back(table: Table, seat: int) -> None:
    """Give a seat back to its player, after Auto took it because they were away."""
    if table.seats[seat].mode is not FlipMode.AWAY:
        raise IllegalMove("The seat was not away.")
    table.seats[seat].mode = FlipMode.HAND


def surrender(table: Table, seat: int) -> None:
    """Give up the game. If that ends it before any card was shown, it has no result."""
    table.game.surrender(seat)
    table.stops = []  # Auto's planned updates assumed that this seat would stay in the game
    if table.game.outcome and table.game.step == 0:
        table.closing = Closing.UNPLAYED


def leave(table: Table, seat: int) -> None:
    """Surrender, or close the table with no result if the only opponent is the bot."""
    if all(table.seats[other].member.is_bot for other in counted_seats(table) if other != seat):
        table.closing = Closing.LEFT
    else:
        surrender(table, seat)


def _check_choice(table: Table, seat: int, step: int, chooser: int | None) -> None:
    """Raise an error unless the choice is still open, and is this seat's to make."""
    if step != table.game.step or chooser is None:
        raise IllegalMove("That choice is past.")
    if seat != chooser:
        raise Refusal(Reason.NOT_YOUR_CHOICE, name=table.seats[chooser].member.name)
