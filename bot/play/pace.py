"""Standing orders: the moves that need no person."""

import asyncio

from bot.engine.battle import Battle
from bot.engine.strategy import autoplay
from bot.store.tables import Order, Recap, Table

FIRST_FRAME = 12
"""Battles. Each frame doubles the last, so that even 20,000 battles take eleven."""
UNTIL_WAR_FRAME = 200
BATTLES_A_BREATH = 50
"""How many to play before letting other work have a turn: about a millisecond."""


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
    battles: list[Battle] = []
    while len(battles) < size and runs_alone(table):
        last = game.last
        _move(table)
        if game.last is not None and game.last is not last:
            battles.append(game.last)
            if len(battles) % BATTLES_A_BREATH == 0:
                await asyncio.sleep(0)
    table.frames += 1
    table.recap = _recap(battles, len(table.seats)) if len(battles) > 1 else None


def _recap(battles: list[Battle], seats: int) -> Recap:
    winners = [battle.winner for battle in battles]
    wars = [battle for battle in battles if battle.wars]
    best = max(wars, key=lambda war: (war.pot, war.number), default=None)
    return Recap(
        first=battles[0].number,
        last=battles[-1].number,
        taken=tuple(map(winners.count, range(seats))),
        wars=sum(war.wars for war in wars),
        best_war=best and best.as_seen(),
    )
