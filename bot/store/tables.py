"""Live games. One that has ended stays here until its result has been shown."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple

import orjson

from bot.engine.battle import Battle
from bot.engine.game import Game
from bot.engine.position import from_position, read_battle, to_position
from bot.engine.variants import Variant
from bot.store.copies import Copy
from bot.store.database import Database, Sql, to_json
from bot.store.games import Unranked
from bot.store.members import MEMBER_COLUMNS, Member
from bot.store.servers import SETTINGS_COLUMNS, Settings, read_settings, read_variant, variant_row

_PLAIN = ("started_at", "changed_at", "version", "waiting_since", "nudged", "frames", "presses")
_UPDATE = "UPDATE tables SET state = ?, due_at = ? WHERE id = ?"
_LOAD = f"""
    SELECT tables.server, channel, state, {SETTINGS_COLUMNS}, {MEMBER_COLUMNS}
    FROM tables JOIN servers ON servers.id = tables.server
    JOIN seats ON table_id = tables.id JOIN members ON members.id = member
    WHERE tables.id = ? ORDER BY seat
"""


class Unreadable(Exception):
    """A table's stored state is damaged."""


class Order(StrEnum):
    """Who flips for a seat."""

    HAND = "hand"
    UNTIL_WAR = "until-war"
    AUTO = "auto"
    AWAY = "away"  # put on Auto by the idle timer


class Closing(StrEnum):
    """Why a table ended with no result."""

    UNPLAYED = "unplayed"
    RESTED = "rested"
    MODERATOR = "moderator"
    LEFT = "left"


@dataclass(slots=True)
class Seat:
    member: Member
    order: Order = Order.HAND
    wars_seen: int = 0
    """The game's wars when the order was given."""
    pressed: bool = False
    waiting: bool = False


class Recap(NamedTuple):
    """What happened in the latest frame of automatic play."""

    first: int
    last: int
    taken: tuple[int, ...]
    """Battles, by seat."""
    wars: int
    best_war: Battle | None


class Result(NamedTuple):
    game: int
    unranked: Unranked | None
    climb: tuple[int | None, int, int] | None
    """The winner's rank on the season's board before and after, and their wins."""


@dataclass(slots=True)
class Table:
    id: int
    server: int
    channel: int
    settings: Settings
    variant: Variant
    game: Game
    seats: list[Seat]
    started_at: float
    changed_at: float
    version: int = 0
    waiting_since: float | None = None
    nudged: bool = False
    frames: int = 0
    """Frames of automatic play in a row."""
    presses: list[int] = field(default_factory=list)
    """The latest interactions, so that one delivered twice counts once."""
    recap: Recap | None = None
    copy: Copy | None = None
    closing: Closing | None = None
    result: Result | None = None

    @property
    def over(self) -> bool:
        return self.closing is not None or self.game.outcome is not None

    def seat_of(self, user: int) -> int | None:
        return next((n for n, seat in enumerate(self.seats) if seat.member.user == user), None)


async def create(sql: Sql, table: Table, due_at: float) -> None:
    await sql.run(
        "INSERT INTO tables VALUES (?, ?, ?, ?, ?)",
        *(table.id, table.server, table.channel, _state(table), due_at),
    )
    await sql.each(
        "INSERT INTO seats VALUES (?, ?, ?, ?)",
        [
            (table.id, number, seat.member.id, None if seat.member.is_bot else table.channel)
            for number, seat in enumerate(table.seats)
        ],
    )


async def save_move(db: Database, table: Table, due_at: float) -> None:
    """Commit a change that frees no seat."""
    await db.write(_UPDATE, _state(table), due_at, table.id)


async def save(sql: Sql, table: Table, due_at: float) -> None:
    await sql.run(_UPDATE, _state(table), due_at, table.id)
    freed = range(len(table.seats)) if table.over else table.game.out
    await sql.each(
        "UPDATE seats SET taken_in = NULL WHERE table_id = ? AND seat = ?",
        [(table.id, seat) for seat in freed],
    )


async def delete(db: Database, table_id: int) -> None:
    await db.write("DELETE FROM tables WHERE id = ?", table_id)


async def set_aside(sql: Sql, table_id: int) -> None:
    """Free an unreadable table's seats and stop its timer. The row stays, for whoever mends it."""
    await sql.run("UPDATE tables SET due_at = NULL WHERE id = ?", table_id)
    await sql.run("UPDATE seats SET taken_in = NULL WHERE table_id = ?", table_id)


async def load(sql: Sql, table_id: int) -> Table | None:
    rows = await sql.run(_LOAD, table_id)
    try:
        return _table(table_id, rows) if rows else None
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        # The error's own text could quote the seed or the cards.
        raise Unreadable(f"table {table_id}: {type(error).__name__}") from None


async def seated_at(sql: Sql, server: int, channel: int, user: int) -> int | None:
    """The table where the user is still playing."""
    table_id: int | None = await sql.value(
        "SELECT table_id FROM seats JOIN members ON members.id = member"
        " WHERE user = ? AND server = ? AND taken_in = ?",
        *(user, server, channel),
    )
    return table_id


async def latest_of(sql: Sql, server: int, channel: int, user: int) -> int | None:
    """The table where the user is playing, else the last one still here where they played."""
    table_id: int | None = await sql.value(
        "SELECT table_id FROM members JOIN seats ON members.id = member"
        " CROSS JOIN tables ON tables.id = table_id"
        " WHERE user = ? AND members.server = ? AND channel = ? AND due_at IS NOT NULL"
        " ORDER BY taken_in IS NULL, table_id DESC LIMIT 1",
        *(user, server, channel),
    )
    return table_id


async def of_member(sql: Sql, member: Member) -> list[int]:
    return await sql.column("SELECT table_id FROM seats WHERE member = ?", member.id)


async def in_channel(sql: Sql, server: int, channel: int) -> list[int]:
    return await sql.column(
        "SELECT id FROM tables WHERE server = ? AND channel = ?", server, channel
    )


def _state(table: Table) -> str:
    state = {name: getattr(table, name) for name in (*_PLAIN, "recap", "copy", "closing", "result")}
    state["variant"] = variant_row(table.variant)
    state["game"] = to_position(table.game)
    state["seats"] = [(s.order, s.wars_seen, s.pressed, s.waiting) for s in table.seats]
    return to_json(state)


def _table(table_id: int, rows: list[Any]) -> Table:
    server, channel, text = rows[0][:3]
    state = orjson.loads(text)
    return Table(
        *(table_id, server, channel),
        settings=read_settings(rows[0][3:-4]),
        variant=read_variant(*state["variant"]),
        game=from_position(state["game"]),
        seats=[
            Seat(Member(*row[-4:]), Order(order), *rest)
            for row, (order, *rest) in zip(rows, state["seats"], strict=True)
        ],
        recap=state["recap"] and _recap(*state["recap"]),
        copy=state["copy"] and Copy(*state["copy"]),
        closing=state["closing"] and Closing(state["closing"]),
        result=state["result"] and _result(*state["result"]),
        **{name: state[name] for name in _PLAIN},
    )


def _recap(first: int, last: int, taken: list[int], wars: int, best_war: Any) -> Recap:
    return Recap(first, last, tuple(taken), wars, read_battle(best_war))


def _result(game: int, unranked: Any, climb: Any) -> Result:
    return Result(game, unranked and Unranked(unranked), climb and tuple(climb))
