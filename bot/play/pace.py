"""Standing orders: the moves that need no person."""

from bot.engine.strategy import autoplay
from bot.model.table import Order, Table
from bot.play import frames, lulls
from bot.play.budget import Job


def give_order(table: Table, seat: int, order: Order) -> None:
    """Giving the same order again takes the seat back."""
    own = table.seats[seat]
    own.order = Order.HAND if own.order is order else order
    own.wars_seen = table.game.wars


def runs_alone(table: Table) -> bool:
    for number, seat in enumerate(table.seats):
        if seat.order is Order.HAND and number not in table.game.out:
            return False
    return not table.over


async def catch_up(table: Table, *, may_run: bool) -> None:
    """Play until a person is needed. Where none is, play one frame if `may_run`."""
    _end_finished_orders(table)
    if may_run and runs_alone(table):
        await _run_frame(table)
    while not (table.over or runs_alone(table)):
        lulls.keep(table)
        if not _move(table):
            break
    if not runs_alone(table):
        table.frames, table.stops = 0, []
    table.lull = lulls.on_show(table)


def _move(table: Table) -> bool:
    """Make one automatic move, if any is due."""
    for seat in table.game.due:
        if table.seats[seat].order is not Order.HAND:
            autoplay(table.game, seat, table.seats[seat].level)
            _end_finished_orders(table)
            return True
    return False


def _end_finished_orders(table: Table) -> None:
    game = table.game
    for number, seat in enumerate(table.seats):
        if seat.order is Order.UNTIL_WAR and (
            game.wars > seat.wars_seen or (game.offered and number in game.due)
        ):
            seat.order = Order.HAND


async def _run_frame(table: Table) -> None:
    game = table.game
    if not table.stops and all(seat.order is not Order.UNTIL_WAR for seat in table.seats):
        table.stops = await frames.plan(table)
    end = table.stops[0] if table.stops else game.battles + frames.HORIZON
    frame, job = frames.Frame(game), Job()
    while game.battles < end and job.age <= frames.PATIENCE and runs_alone(table):
        last = game.last
        _move(table)
        if game.last is not None and game.last is not last:
            frame.add(game.last)
            await job.after_battle(game.battles)
    table.frames += 1
    table.stops = [stop for stop in table.stops if stop > game.battles]
    table.recap = frame.recap()
