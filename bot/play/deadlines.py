"""What time does to a table."""

from bot.engine.rules import TIMED_MINUTES, Length
from bot.play.clock import DAY, MINUTE, Clock
from bot.play.pace import runs_alone
from bot.store.members import Member
from bot.store.tables import Closing, Order, Table

FRAME_SECONDS = 3
REST_SECONDS = DAY
RETELL_SECONDS = 15
"""A result that has not been shown by then is sent again."""


def ends_at(table: Table) -> float | None:
    """When a timed game's clock runs out, until it has."""
    running = table.game.length is Length.TIMED and not (table.game.time_up or table.over)
    return table.started_at + TIMED_MINUTES * MINUTE if running else None


def call_time(table: Table, now: float) -> None:
    """An automatic seat's card is down at once, so it alone does not begin a battle."""
    if (end := ends_at(table)) is not None and now >= end:
        game = table.game
        flipped = (table.seats[seat] for seat in game.fighters if seat not in game.to_flip)
        game.call_time(under_way=bool(game.lays) or any(s.order is Order.HAND for s in flipped))


def note_who_waits(table: Table, now: float, *, stepped: bool) -> None:
    """A person waits from their own press until the game next needs them."""
    game = table.game
    for number in (*game.due, *game.out):
        if table.seats[number].order is Order.HAND or number in game.out:
            table.seats[number].waiting = False
    if table.over or runs_alone(table) or not any(seat.waiting for seat in table.seats):
        table.waiting_since, table.nudged = None, False
    elif stepped or table.waiting_since is None:
        table.waiting_since, table.nudged = now, False


def idle_ends_at(table: Table, clock: Clock, share: float = 1) -> float | None:
    if table.waiting_since is None:
        return None
    return max(table.waiting_since, clock.up_since) + share * table.settings.idle * MINUTE


def next_event_at(table: Table, clock: Clock) -> float:
    """When to play a frame, nudge, step in for the absent, or close: whichever applies."""
    if runs_alone(table):
        return table.changed_at + FRAME_SECONDS
    idle = idle_ends_at(table, clock, 1 if table.nudged else 0.5)
    return table.changed_at + REST_SECONDS if idle is None else idle


def due_at(table: Table, clock: Clock) -> float:
    if table.over and clock.now() < table.changed_at + RETELL_SECONDS:
        return table.changed_at + RETELL_SECONDS
    event = next_event_at(table, clock)
    return min(event, ends_at(table) or event)


def lose_patience(table: Table, clock: Clock) -> list[Member]:
    """Act on a deadline that has passed, and return whom to nudge."""
    if table.waiting_since is None:
        table.closing = Closing.RESTED
        return []
    absent = [table.seats[seat] for seat in table.game.due]
    if clock.now() < (idle_ends_at(table, clock) or 0):
        table.nudged = True
        return [seat.member for seat in absent]
    for seat in absent:
        seat.order, seat.waiting = Order.AWAY, False
    return []
