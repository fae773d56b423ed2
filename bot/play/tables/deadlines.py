"""A table's deadlines: the game clock, the next frame, the idle timer, and a day without a move.

A frame is one update of a game that plays itself, because the bot flips for every seat (Auto).

The idle timer runs while one player waits for another. Halfway through, the absent player is nudged
with a ping. At its end, Auto takes their seat. Downtime, when the bot was not running, does not
count against the players. `game.due` is no deadline: it lists the seats whose turn it is.
"""

from bot.engine.rules import TIMED_MINUTES, Length
from bot.model.table import Closing, FlipMode, Table
from bot.play.clock import DAY, MINUTE, Clock
from bot.play.records.ranking import why_table_is_unranked
from bot.play.tables.automatic import plays_itself

FRAME_SECONDS = 3
KEPT_SECONDS = DAY  # how long a table is kept without a move, whether it is over or not


def ends_at(table: Table) -> float | None:
    """Return when a timed game's clock will run out, or None if no clock is running."""
    running = table.game.length is Length.TIMED and not (table.game.time_up or table.over)
    return table.started_at + TIMED_MINUTES * MINUTE if running else None


def call_time(table: Table, clock: Clock) -> None:
    """Give a timed game back any downtime, and tell the game if its clock has run out."""
    if ends_at(table) is not None:
        _allow_for_downtime(table, clock)
    if (end := ends_at(table)) is not None and clock.now() >= end:
        game = table.game
        # An automatic seat flips at once, so only a flip by hand shows that a battle has begun.
        flipped = (table.seats[seat] for seat in game.fighters if seat not in game.to_flip)
        game.call_time(under_way=bool(game.lays) or any(s.mode is FlipMode.HAND for s in flipped))


def _allow_for_downtime(table: Table, clock: Clock) -> None:
    """Move a timed game's start later by the downtime since the last call."""
    if table.timed_downtime is not None:
        later = table.started_at + clock.downtime_since(table.timed_downtime)
        table.started_at = min(later, clock.now())
    table.timed_downtime = clock.downtime


def note_who_waits(table: Table, now: float, *, stepped: bool, downtime: float) -> None:
    """Start or stop the idle timer. A player waits from their press until their next turn.

    `stepped` says that cards have just been played, which restarts the timer.
    """
    game = table.game
    for number in (*game.due, *game.out):
        if table.seats[number].mode is FlipMode.HAND or number in game.out:
            table.seats[number].waiting = False
    if table.over or plays_itself(table) or not any(seat.waiting for seat in table.seats):
        table.waiting_since, table.nudged = None, False
    elif stepped or table.waiting_since is None:
        table.waiting_since, table.nudged, table.downtime = now, False, downtime
    for number, seat in enumerate(table.seats):
        if stepped or number not in game.due or seat.mode is not FlipMode.HAND:
            seat.pinged = False


def idle_ends_at(table: Table, clock: Clock, fraction: float = 1) -> float | None:
    """Return when that fraction of the idle time will have passed, or None if nobody waits."""
    if table.waiting_since is None:
        return None
    paused = clock.downtime_since(table.downtime)
    return table.waiting_since + paused + fraction * table.settings.idle * MINUTE


def next_event_at(table: Table, clock: Clock) -> float:
    """Return when to play a frame, nudge, put the absent on Auto, or close the table."""
    if plays_itself(table):
        return table.changed_at + FRAME_SECONDS
    if not (table.has_idle_timer or table.over):
        # A feature, such as a tournament, times this table. This deadline is only a fallback.
        return table.changed_at + KEPT_SECONDS + clock.downtime_since(table.downtime)
    idle = None if table.over else idle_ends_at(table, clock, 1 if table.nudged else 0.5)
    return table.changed_at + KEPT_SECONDS if idle is None else idle


def due_at(table: Table, clock: Clock) -> float:
    """Return the table's earliest deadline: its next event, or the end of a timed game."""
    event = next_event_at(table, clock)
    return min(event, ends_at(table) or event)


def act_on_idleness(table: Table, clock: Clock) -> bool:
    """Take the next step against idle players: a nudge, then Auto. Return whether to nudge.

    Call this once `next_event_at` has passed. If no idle timer runs, a day has gone without a move.
    """
    if table.waiting_since is None or not table.has_idle_timer:
        _end_stale_game(table)
        return False
    if not table.nudged:
        # However late the nudge comes, half of the idle time follows it.
        table.waiting_since += clock.now() - (idle_ends_at(table, clock, 0.5) or 0)
        table.nudged = True
        return True
    for number in table.game.due:
        table.seats[number].mode, table.seats[number].waiting = FlipMode.AWAY, False
    return False


def _end_stale_game(table: Table) -> None:
    """Close a table that has had no move for a day, or have Auto finish its game."""
    seats = [table.seats[number] for number in table.game.still_in]
    all_by_hand = all(seat.mode is FlipMode.HAND for seat in seats)
    if all_by_hand or why_table_is_unranked(table) or not table.game.step:
        table.closing = Closing.RESTED
        return
    # No idle timer runs for a player who is away, so their opponent could dodge a loss by leaving.
    for seat in seats:
        if seat.mode is not FlipMode.AUTO:
            seat.mode = FlipMode.AWAY


def shift(table: Table, seconds: float) -> None:
    """Move the table's recorded times, and so its deadlines, later by `seconds`."""
    table.started_at += seconds
    table.changed_at += seconds
    if table.waiting_since is not None:
        table.waiting_since += seconds


def rewind(table: Table, now: float) -> None:
    """Count from now, if the machine's clock has gone back past the table's last change."""
    if table.changed_at > now:
        shift(table, now - table.changed_at)
