"""A table as part of a tournament: its place in the bracket, and who goes on from it."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from bot.engine.shuffle import numbered_seed, shuffled
from bot.features.tournaments.bracket import Bracket, DecidedBy, Decision, Pairing
from bot.model.table import Table
from bot.play.tables.view import TableView
from bot.store.state import codec

_KEY = "tournament"  # in `Table.extras`
_COIN = 2**63  # a game numbers its shuffles from 0, so a toss with this number repeats none


class TableInBracket(NamedTuple):
    """A table's place in its tournament, so that drawing the table needs no bracket."""

    tournament: int
    round: int  # from 1
    number: int  # of the table within its round, from 1
    final: bool
    decision: Decision | None = None
    deadline: float | None = None  # when the round ends, once its clock has started


_LAYOUT = codec.Layout(TableInBracket, stored_as={"decision": "verdict"})


def place_in_bracket(table: Table | TableView) -> TableInBracket | None:
    """Return the table's place in its tournament, or None for a casual table."""
    return _read(table.extras[_KEY]) if _KEY in table.extras else None


def set_place_in_bracket(table: Table, place: TableInBracket) -> None:
    table.extras = table.extras | {_KEY: codec.write(_LAYOUT.pack(place))}


@lru_cache(1024)
def _read(text: str) -> TableInBracket:
    return _LAYOUT.unpack(codec.read(text))


def decision_at(table: Table, withdrawn: Collection[int]) -> Decision:
    """Pick the best placed of an ended table's players who pressed a button and did not give up."""
    players = [seat.member.id for seat in table.seats]
    left = {number for number, out in table.game.out.items() if out.surrendered}
    left |= {n for n, s in enumerate(table.seats) if s.member.forgotten or s.member.id in withdrawn}
    stayed = [number for number in range(len(players)) if number not in left]
    return _choose_among(table, stayed)._replace(
        absent=tuple(players[number] for number in stayed if not table.seats[number].pressed),
        gave_up=tuple(players[number] for number in sorted(left)),
    )


def _choose_among(table: Table, stayed: list[int]) -> Decision:
    """Decide between the seats that did not give up. `stayed` holds their numbers."""
    game, seats = table.game, table.seats
    if present := [n for n in stayed if seats[n].pressed]:
        # At a table that was closed with no result, all who still had cards are tied.
        places = {n: game.outcome.places[n] if game.outcome else n in game.out for n in present}
        best = [seats[n].member.id for n in present if places[n] == min(places.values())]
        return _toss(DecidedBy.TOSS if best[1:] else DecidedBy.PLACED, best, game.seed)
    if len(stayed) == 1 and not table.locked_on_auto:
        # This player may be present, but the table ended before they could press.
        return Decision(DecidedBy.UNCLAIMED, seats[stayed[0]].member.id)
    return Decision(DecidedBy.NOBODY)


def by_lot(pairing: Pairing, bracket: Bracket) -> Decision:
    """Pick a winner at random, for a table that cannot be read."""
    players = [player for player in pairing.players if player not in bracket.withdrawn]
    seed = numbered_seed("lot", pairing.table)
    return _toss(DecidedBy.LOT, players, seed) if players else Decision(DecidedBy.NOBODY)


def _toss(decided_by: DecidedBy, players: Sequence[int], seed: bytes) -> Decision:
    winner = shuffled(players, seed, _COIN)[0]
    return Decision(decided_by, winner, tuple(player for player in players if player != winner))
