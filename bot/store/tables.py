"""Storing each `Table`, which is a game with its players, until a day after the game ends.

In this module, "table" means such a game, and never an SQL table.

A member can have one seat in each seat group, which is usually the channel. `seats.taken_in` is the
table's seat group while the seat's member is playing, and otherwise NULL.
"""

from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from typing import Any

from bot.model.member import Member
from bot.model.place import Place
from bot.model.storage import Change
from bot.model.table import UNPLACED, Recap, Result, Seat, Table
from bot.store.database import Database, Sql, insert, placeholders
from bot.store.members import MEMBER, MEMBER_COLUMNS, fill_in, read_member
from bot.store.servers import SETTINGS_COLUMNS, read_settings
from bot.store.state import codec
from bot.store.state.codec import POSTED_MESSAGE, VARIANT, Layout, Part, Unreadable
from bot.store.state.positions import GAME

_SEAT = Layout(Seat, without=["member"], stored_as={"mode": "order"})
_TABLE = Layout(
    Table,
    without=["id", "server", "channel", "settings", "version", "changed_at", "shelved", "moved_to"],
    stored_as={"between_battles": "lull"},
    variant=VARIANT,
    game=GAME,
    between_battles=GAME,
    # `load` unpacks the seats, since their members are in rows of their own.
    seats=Part(lambda seats: list(map(_SEAT.pack, seats)), lambda each: codec.checked(each, list)),
    recap=Layout(Recap),
    posted=POSTED_MESSAGE,
    result=Layout(Result),
    closed_by=MEMBER,
)
_UPDATE = """
    UPDATE tables SET state = ?, version = ?, changed_at = ?, thread = ?, due_at = ? WHERE id = ?
"""
_LOAD = f"""
    SELECT tables.id, tables.server, channel, version, changed_at, shelved, thread, state,
        {SETTINGS_COLUMNS}, {MEMBER_COLUMNS}
    FROM tables JOIN servers ON servers.id = tables.server
    JOIN seats ON table_id = tables.id JOIN members ON members.id = member
"""
_SEATS_HERE = """
    FROM members JOIN seats ON members.id = member JOIN tables ON tables.id = table_id
    WHERE members.server = ? AND ? IN (channel, thread) AND "user" = ?
"""
_IS_LIVE = "EXISTS (SELECT 1 FROM seats WHERE table_id = tables.id AND taken_in IS NOT NULL)"


async def create_all(sql: Sql, deadlines: Sequence[tuple[Table, float]]) -> None:
    """Store new tables, each with its deadline."""
    columns = "id", "server", "channel", "state", "version", "changed_at", "due_at"
    rows = [
        (table.id, *table.place, _state(table), table.version, table.changed_at, due_at)
        for table, due_at in deadlines
    ]
    await sql.each(insert("tables", columns), rows)
    seats = [
        (table.id, number, seat.member.id, None if seat.member.is_bot else _seat_group(table))
        for table, _ in deadlines
        for number, seat in enumerate(table.seats)
    ]
    await sql.each(insert("seats", ("table_id", "seat", "member", "taken_in")), seats)


async def save_all(sql: Sql, deadlines: Sequence[tuple[Table, float]]) -> None:
    """Save many tables, each with its deadline. If a player is out or a game over, use `save`."""
    await sql.each(_UPDATE, [_update_values(table, due_at) for table, due_at in deadlines])


async def save_move(db: Database, table: Table, due_at: float, change: Change | None) -> None:
    """Save a table in a commit that other moves can share. Unlike `save`, this frees no seat."""
    await db.write(_UPDATE, *_update_values(table, due_at), change=change)


async def save(sql: Sql, table: Table, due_at: float) -> None:
    """Save a table, and free the seats of players who are out, or all seats if the game is over."""
    await sql.run(_UPDATE, *_update_values(table, due_at))
    freed = range(len(table.seats)) if table.over else table.game.out
    query = "UPDATE seats SET taken_in = NULL WHERE table_id = ? AND seat = ?"
    await sql.each(query, [(table.id, seat) for seat in freed])


async def delete(db: Database, table_id: int) -> None:
    await db.write("DELETE FROM tables WHERE id = ?", table_id)


async def delete_if_shown(db: Database, table_id: int, *, else_at: float) -> None:
    """Delete the table if its last version has been shown, or else move its deadline."""
    await db.flush()
    async with db.transaction() as sql:
        await sql.run("DELETE FROM tables WHERE id = ? AND shown >= version", table_id)
        await sql.run("UPDATE tables SET due_at = ? WHERE id = ?", else_at, table_id)


async def shelve(sql: Sql, table_id: int) -> None:
    """Free an unreadable table's seats and stop its timer. The row stays, for whoever mends it."""
    await sql.run("UPDATE tables SET due_at = NULL, shelved = 1 WHERE id = ?", table_id)
    await sql.run("UPDATE seats SET taken_in = NULL WHERE table_id = ?", table_id)
    # If the table is ever mended, no feature will still be looking for a place for it.
    await sql.run("UPDATE tables SET thread = 0 WHERE id = ? AND thread = ?", table_id, UNPLACED)


async def is_shelved(sql: Sql, table_id: int) -> bool:
    return bool(await sql.value("SELECT shelved FROM tables WHERE id = ?", table_id))


async def unshelve(sql: Sql, table: Table) -> None:
    """Seat a mended table's members again, except any who have since sat down elsewhere."""
    await sql.run("UPDATE tables SET shelved = 0 WHERE id = ?", table.id)
    await sql.each(
        "UPDATE seats SET taken_in = ?1 WHERE table_id = ?2 AND member = ?3"
        " AND NOT EXISTS (SELECT 1 FROM seats WHERE member = ?3 AND taken_in = ?1)",
        [(_seat_group(table), table.id, s.member.id) for s in table.seats if not s.member.is_bot],
    )


async def load(sql: Sql, table_id: int) -> Table | None:
    """Return the table, or None if it is gone. Raise `Unreadable` if it is damaged."""
    rows = await sql.run(f"{_LOAD} WHERE tables.id = ? ORDER BY seat", table_id)
    return await _read(sql, rows) if rows else None


async def load_all(sql: Sql, table_ids: Sequence[int]) -> list[Table]:
    """Return those of the tables that exist and can be read."""
    if not table_ids:
        return []
    query = f"{_LOAD} WHERE tables.id IN ({placeholders(table_ids)}) ORDER BY tables.id, seat"
    found = []
    for _, rows in groupby(await sql.run(query, *table_ids), itemgetter(0)):
        with suppress(Unreadable):
            found.append(await _read(sql, list(rows)))
    return found


async def _read(sql: Sql, rows: Sequence[Any]) -> Table:
    """Unpack a table from its rows of `_LOAD`, one for each seat."""
    table_id, server, channel, version, changed_at, shelved, moved_to, text, *settings = rows[0][
        :-4
    ]
    table = _TABLE.unpack(
        _upgraded(codec.read(text)),
        id=table_id,
        server=server,
        channel=channel,
        settings=read_settings(settings),
        version=version,
        changed_at=changed_at,
        shelved=bool(shelved),
        moved_to=moved_to,
    )
    if not len(rows) == len(table.seats) == len(table.game.hands):
        raise Unreadable("its seats and its hands do not match")
    table.seats = [
        _SEAT.unpack(seat, member=read_member(row[-4:]))
        for seat, row in zip(table.seats, rows, strict=True)
    ]
    if table.closed_by:
        (table.closed_by,) = await fill_in(sql, [table.closed_by])
    return table


def _upgraded(state: dict[str, Any]) -> dict[str, Any]:
    """Turn format 2's `fixture`, of a tournament's table, into the fields that have replaced it."""
    if not (fixture := codec.checked(state.get("fixture"), dict | None)):
        return state
    return state | {
        "seat_group": fixture.get("tournament"),
        "has_idle_timer": False,
        "locked_on_auto": fixture.get("time_up", False),
        "extras": {"tournament": codec.write(fixture)},
    }


async def playing_at(sql: Sql, place: Place, user: int) -> list[int]:
    """Return the tables here at which the user is playing, the channel's own seat group last."""
    query = f"SELECT table_id {_SEATS_HERE} AND taken_in IS NOT NULL ORDER BY taken_in = channel"
    return await sql.column(query, *place, user)


async def seated_at(sql: Sql, server: int, channel: int, user: int) -> int | None:
    """Return the table at which the user is playing, in the channel's own seat group."""
    query = f"SELECT table_id {_SEATS_HERE} AND taken_in = channel"
    table_id: int | None = await sql.value(query, server, channel, user)
    return table_id


async def current_or_last_table(
    sql: Sql, server: int, channel: int, user: int
) -> tuple[int | None, bool]:
    """Return the table where the user plays or last played, and whether they still do."""
    query = (
        f"SELECT table_id, taken_in {_SEATS_HERE} AND shelved = 0"
        " ORDER BY taken_in IS NULL, taken_in = channel, table_id DESC LIMIT 1"
    )
    rows = await sql.run(query, server, channel, user)
    return (rows[0][0], rows[0][1] is not None) if rows else (None, False)


async def of_member(sql: Sql, member: Member) -> list[int]:
    """Return the live tables at which the member has, or had, a seat."""
    theirs = "SELECT id FROM tables WHERE id IN (SELECT table_id FROM seats WHERE member = ?)"
    return await sql.column(f"{theirs} AND {_IS_LIVE}", member.id)


async def live_in(sql: Sql, place: Place) -> list[int]:
    """Return the channel's live tables, newest first."""
    here = "SELECT id FROM tables WHERE server = ? AND ? IN (channel, thread)"
    return await sql.column(f"{here} AND {_IS_LIVE} ORDER BY id DESC", *place)


async def moved_to(sql: Sql, place: Place) -> list[int]:
    """Return the tables that are shown in this channel, but belong to another."""
    return await sql.column("SELECT id FROM tables WHERE server = ? AND thread = ?", *place)


async def in_channel(sql: Sql, server: int, channel: int) -> list[int]:
    """Return all the tables that belong to this channel, live or ended."""
    query = "SELECT id FROM tables WHERE server = ? AND channel = ?"
    return await sql.column(query, server, channel)


def _seat_group(table: Table) -> int:
    return table.seat_group or table.channel


def _update_values(table: Table, due_at: float) -> tuple[object, ...]:
    return _state(table), table.version, table.changed_at, table.moved_to, due_at, table.id


def _state(table: Table) -> str:
    return codec.write(_TABLE.pack(table))
