"""Storing tournaments. One that has ended is kept for a day."""

import logging
from collections.abc import Sequence
from typing import Any

from bot.features.tournaments.model import Tournament, TournamentOptions
from bot.model.member import Member
from bot.model.place import Place
from bot.model.shards import ShardRange
from bot.model.storage import Change
from bot.play.clock import HOUR, Clock
from bot.store.database import Sql, placeholders
from bot.store.members import MEMBER, fill_in
from bot.store.servers import on_shards
from bot.store.state import codec

log = logging.getLogger(__name__)

_COLUMNS = ("id", "server", "channel", "version")  # the other fields are stored in `state`
_SELECT = f"SELECT state, {', '.join(_COLUMNS)} FROM tournaments"
_STATE = codec.Layout(
    Tournament,
    without=_COLUMNS,
    stored_as={"options": "programme"},
    host=MEMBER,
    options=codec.Layout(TournamentOptions),
    variant=codec.VARIANT,
    entrants=codec.list_of(MEMBER),
    champion=MEMBER,
    posted=codec.POSTED_MESSAGE,
)


async def save(sql: Sql, tournament: Tournament, clock: Clock, *, redraw: bool = True) -> None:
    """Store the tournament and set its timer. With `redraw`, have its message drawn again."""
    if redraw:
        tournament.changed_at = clock.now()
        ask_for_redraw(sql, tournament)
    row = {column: getattr(tournament, column) for column in _COLUMNS}
    row |= {"state": codec.write(_STATE.pack(tournament)), "due_at": tournament.due_at}
    await sql.add("tournaments", row, replacing=["id"])
    sql.on_commit.append(lambda: clock.wake_by(tournament.due_at))


def ask_for_redraw(sql: Sql, tournament: Tournament) -> None:
    """Give the tournament a new version. The caller then saves it."""
    tournament.version += 1
    sql.changes.append(Change(tournament.message_key, tournament.version))


async def postpone(sql: Sql, tournament_id: int, until: float) -> None:
    """Put off the tournament's timer, and leave its deadline as it is."""
    await sql.run("UPDATE tournaments SET due_at = ? WHERE id = ?", until, tournament_id)


async def load(sql: Sql, tournament_id: int) -> Tournament | None:
    return await _latest(sql, "id = ?", tournament_id)


async def latest_in(sql: Sql, place: Place) -> Tournament | None:
    return await _latest(sql, "server = ? AND channel = ?", *place)


async def in_channel_of(sql: Sql, table_id: int) -> Tournament | None:
    """Return the latest tournament in a table's channel, even if the table cannot be read."""
    where = "(server, channel) IN (SELECT server, channel FROM tables WHERE id = ?)"
    return await _latest(sql, where, table_id)


async def parent_of(sql: Sql, thread: Place) -> Place | None:
    """Return the channel that a table's thread belongs to, or None for any other place."""
    query = "SELECT channel FROM tables WHERE server = ? AND thread = ? LIMIT 1"
    channel = await sql.value(query, *thread)
    return Place(thread.server, channel) if channel else None


async def of_member(sql: Sql, server: int, member: Member) -> list[Tournament]:
    """Return the tournaments that the member hosts or has entered."""
    rows = await sql.run(f"{_SELECT} WHERE server = ? ORDER BY id", server)
    here = [await _read(sql, *row) for row in rows]
    return [each for each in here if each and member.id in (each.host.id, *each.members)]


async def is_shown(sql: Sql, tournament_id: int) -> bool:
    """Whether the newest bracket has reached Discord, or been given up."""
    query = "SELECT 1 FROM tournaments WHERE id = ? AND shown >= version"
    return bool(await sql.run(query, tournament_id))


async def are_tables_shown(sql: Sql, table_ids: Sequence[int]) -> bool:
    """Whether each of these tables has reached Discord, or been given up."""
    query = f"SELECT 1 FROM tables WHERE shown < 0 AND id IN ({placeholders(table_ids)})"
    return not (table_ids and await sql.run(query, *table_ids))


async def make_all_due(sql: Sql, shards: ShardRange) -> None:
    await sql.run(f"UPDATE tournaments SET due_at = 0 WHERE {on_shards(shards, 'tournaments')}")


async def _latest(sql: Sql, where: str, *values: object) -> Tournament | None:
    rows = await sql.run(f"{_SELECT} WHERE {where} ORDER BY id DESC LIMIT 1", *values)
    return await _read(sql, *rows[0]) if rows else None


async def _read(sql: Sql, state: str, *columns: Any) -> Tournament | None:
    """Unpack a row. A damaged tournament counts as gone, which frees its channel for another."""
    try:
        found = _STATE.unpack(codec.read(state), **dict(zip(_COLUMNS, columns, strict=True)))
        found.host, *found.entrants = await fill_in(sql, [found.host, *found.entrants])
        members = found.members
        for pairings, byes in found.rounds:
            if not set(byes).union(*(each.players for each in pairings)) <= members.keys():
                raise codec.Unreadable("its bracket names a stranger")
    except codec.Unreadable as error:
        log.warning("Tournament %s is given up, since %s", columns[0], error)
        return None
    found.champion = found.champion and members.get(found.champion.id)
    return found


_CLAIM_PING = """
    INSERT INTO role_pings (server, role, pinged_at) VALUES (?1, ?2, ?3)
    ON CONFLICT (server, role) DO UPDATE SET pinged_at = excluded.pinged_at
    WHERE abs(excluded.pinged_at - role_pings.pinged_at) >= ?4 RETURNING role
"""


async def claim_ping(sql: Sql, server: int, role: int, now: float) -> bool:
    """Record a ping of the role and return True, unless it has had one within the hour."""
    return bool(await sql.run(_CLAIM_PING, server, role, now, float(HOUR)))
