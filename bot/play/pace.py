"""Standing orders: the moves that need no person."""

from bot.engine.battle import Battle
from bot.engine.strategy import autoplay
from bot.model.table import Order, Recap, Table
from bot.play.budget import BATTLES_A_BREATH, breathe

FIRST_FRAME = 12
"""Battles. Each frame doubles the last, so that even 20,000 battles take eleven."""
UNTIL_WAR_FRAME = 200
_BREATHS_A_FRAME = 400
"""Its own and other games'. This bounds how long a frame holds its table when many play at once."""


def give_order(table: Table, seat: int, order: Order) -> None:
    """Giving the same order again takes the seat back."""
    own = table.seats[seat]
    own.order = Order.HAND if own.order is order else order
    own.wars_seen = table.game.wars


def runs_alone(table: Table) -> bool:
    seats = table.seats
    return not table.over and all(seats[n].order is not Order.HAND for n in table.game.still_in)


async def catch_up(table: Table, *, may_run: bool) -> None:
    """Play until a person is needed. Where none is, play one frame if `may_run`."""
    _end_finished_orders(table)
    if may_run and runs_alone(table):
        await _run_frame(table)
    while not (table.over or runs_alone(table)) and _move(table):
        pass
    if not runs_alone(table):
        table.frames = 0


def _move(table: Table) -> bool:
    """Make one automatic move, if any is due."""
    for seat in table.game.due:
        if table.seats[seat].order is not Order.HAND:
            autoplay(table.game, seat)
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
    game, size = table.game, FIRST_FRAME * 2**table.frames
    if any(seat.order is Order.UNTIL_WAR for seat in table.seats):
        size = max(size, UNTIL_WAR_FRAME)
    frame, breaths = _Frame(len(table.seats)), 0
    while frame.battles < size and breaths < _BREATHS_A_FRAME and runs_alone(table):
        last = game.last
        _move(table)
        if game.last is not None and game.last is not last:
            frame.add(game.last)
            if frame.battles % BATTLES_A_BREATH == 0:
                breaths += await breathe()
    table.frames += 1
    table.recap = frame.recap(game.battles) if frame.battles > 1 else None


class _Frame:
    """Sums up battles as they are played, since a frame can hold thousands."""

    def __init__(self, seats: int) -> None:
        self.battles = self._wars = 0
        self._taken, self._stolen = [0] * seats, [0] * seats
        self._best_war: Battle | None = None

    def add(self, battle: Battle) -> None:
        self.battles += 1
        self._wars += battle.wars
        if battle.winner is not None:
            self._taken[battle.winner] += 1
        for theft in battle.thefts:
            self._stolen[theft.seat] += theft.taken
        if battle.wars and (self._best_war is None or battle.pot >= self._best_war.pot):
            self._best_war = battle

    def recap(self, last: int) -> Recap:
        return Recap(
            first=last - self.battles + 1,
            last=last,
            taken=tuple(self._taken),
            wars=self._wars,
            best_war=self._best_war and self._best_war.as_seen(),
            stolen=tuple(self._stolen),
        )
