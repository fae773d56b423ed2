"""What a tournament does to its games in play.

The async functions open their own transactions. The others are changes to pass to `change_each`.
"""

from collections.abc import Callable

from bot.engine.choices import left_before_a_card
from bot.features.tournaments import placing
from bot.features.tournaments.model import Tournament
from bot.model.table import Closing, FlipMode, Table
from bot.play.refusals import Refusal
from bot.play.services import Services
from bot.play.tables import moves


async def unseat_dropouts(services: Services, tournament: Tournament) -> None:
    """Have those who have dropped out surrender their games."""
    for table_id, pairing in tournament.in_play.items():
        for player in set(pairing.players).intersection(tournament.dropped_out):
            await services.dealer.unseat(table_id, tournament.members[player].user)


async def change_each(
    services: Services, tournament: Tournament, change: Callable[[Table], None]
) -> list[int]:
    """Apply a change to each table in play. Return the IDs of those that cannot be read."""
    unreadable = []
    for table_id in tournament.in_play:
        try:
            await services.dealer.instruct(table_id, change)
        except Refusal:  # the dealer refuses a saved game that it cannot load
            unreadable.append(table_id)
    return unreadable


def set_deadline(deadline: float, table: Table) -> None:
    if (place := placing.place_in_bracket(table)) and place.deadline != deadline:
        placing.set_place_in_bracket(table, place._replace(deadline=deadline))
        # A table that nobody has touched is spared an edit. Its first press shows the deadline.
        if any(seat.pressed for seat in table.seats):
            table.version += 1  # which redraws the message


def lock_on_auto(table: Table) -> None:
    table.locked_on_auto = True
    for seat in table.seats:
        seat.mode = FlipMode.AUTO


def close_cancelled(cancelled_by: int | None, table: Table) -> None:
    """Close the table with no result, unless play there has begun with the canceller in it.

    In that case they surrender, so that cancelling spares them no loss. The others finish on Auto.
    """
    game = table.game
    own = next((n for n, seat in enumerate(table.seats) if seat.member.id == cancelled_by), None)
    if own is None or game.step == 0 or own in left_before_a_card(game.log):
        table.closing = Closing.CALLED_OFF
        return
    if own not in game.out:
        moves.surrender(table, own)
    if not table.over:  # the loss is only recorded once the others have finished
        lock_on_auto(table)
