"""Lobbies, which are stored only while they are open."""

from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import orjson

from bot.engine.rules import Length
from bot.engine.variants import Variant
from bot.store import members
from bot.store.copies import Copy
from bot.store.database import Sql, to_json
from bot.store.members import Member
from bot.store.servers import read_variant, variant_row

_PLAIN = ("terms", "version", "draft", "rematch_of")
_SELECT = "SELECT id, server, channel, due_at, state FROM lobbies"


class Kind(StrEnum):
    DUEL = "duel"
    PARTY = "party"  # two or three were invited
    OPEN = "open"


class Stage(StrEnum):
    WAITING = "waiting"
    STARTED = "started"
    CANCELLED = "cancelled"
    DECLINED = "declined"
    DESERTED = "deserted"
    EXPIRED = "expired"
    REPLACED = "replaced"


@dataclass(slots=True)
class Guest:
    member: Member
    accepted: bool = False


@dataclass(slots=True)
class Lobby:
    id: int
    server: int
    channel: int
    expires_at: float
    kind: Kind
    variant: Variant
    length: Length
    guests: list[Guest]
    """The host first."""
    terms: int = 0
    """Counts changes of rules or length, so that nobody accepts what they have not seen."""
    version: int = 0
    draft: bool = False
    """Held back until its host leaves another table."""
    rematch_of: int | None = None
    copy: Copy | None = None
    stage: Stage = Stage.WAITING
    left: Member | None = None
    """Whose going closed the lobby."""

    @property
    def host(self) -> Member:
        return self.guests[0].member

    @property
    def players(self) -> list[Member]:
        return [guest.member for guest in self.guests if guest.accepted]

    def guest(self, user: int) -> Guest | None:
        return next((guest for guest in self.guests if guest.member.user == user), None)


async def save(sql: Sql, lobby: Lobby) -> None:
    if lobby.stage is not Stage.WAITING:
        await delete(sql, lobby.id)
        return
    state = {name: getattr(lobby, name) for name in (*_PLAIN, "kind", "length", "copy")} | {
        "variant": variant_row(lobby.variant),
        "guests": [(guest.member.id, guest.accepted) for guest in lobby.guests],
    }
    await sql.run(
        "REPLACE INTO lobbies VALUES (?, ?, ?, ?, ?)",
        *(lobby.id, lobby.server, lobby.channel, to_json(state), lobby.expires_at),
    )


async def delete(sql: Sql, lobby_id: int) -> None:
    await sql.run("DELETE FROM lobbies WHERE id = ?", lobby_id)


async def load(sql: Sql, lobby_id: int) -> Lobby | None:
    found = await _read(sql, await sql.run(f"{_SELECT} WHERE id = ?", lobby_id))
    return found[0] if found else None


async def with_guest(sql: Sql, server: int, member: Member) -> list[Lobby]:
    rows = await sql.run(
        f"{_SELECT} WHERE server = ? AND json_valid(state)"
        " AND EXISTS (SELECT 1 FROM json_each(state, '$.guests')"
        " WHERE json_extract(value, '$[0]') = ?)",
        *(server, member.id),
    )
    return await _read(sql, rows)


async def delete_in_channel(sql: Sql, server: int, channel: int) -> None:
    await sql.run("DELETE FROM lobbies WHERE server = ? AND channel = ?", server, channel)


async def _read(sql: Sql, rows: list[Any]) -> list[Lobby]:
    """A lobby that cannot be read counts as gone: it holds nothing that is hard to redo."""
    lobbies = []
    for *columns, text in rows:
        with suppress(LookupError, TypeError, ValueError):
            lobbies.append(await _lobby(sql, columns, orjson.loads(text)))
    return lobbies


async def _lobby(sql: Sql, columns: list[Any], state: dict[str, Any]) -> Lobby:
    lobby_id, server, channel, expires_at = columns
    known = await members.by_id(sql, [member for member, _ in state["guests"]])
    return Lobby(
        *(lobby_id, server, channel, expires_at),
        kind=Kind(state["kind"]),
        variant=read_variant(*state["variant"]),
        length=Length(state["length"]),
        guests=[Guest(known[member], accepted) for member, accepted in state["guests"]],
        copy=state["copy"] and Copy(*state["copy"]),
        **{name: state[name] for name in _PLAIN},
    )
