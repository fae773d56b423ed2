"""Finished games: all that it takes to list one, or to play it again."""

from typing import Any

import orjson

from bot.engine.position import read_log
from bot.engine.rules import Length
from bot.model.member import Member
from bot.model.records import PastGame, Unranked
from bot.store import members
from bot.store.database import Sql, to_json
from bot.store.servers import read_variant, variant_row

_COLUMNS = "ended_at, variant, duel, crowd, length, seed, log, players, places, battles, unranked"
_SELECT = f"SELECT id, {_COLUMNS} FROM games"


async def add(sql: Sql, game: PastGame, *, table_id: int, server: int, season: int) -> int:
    """Store a game under the next free number, and return that."""
    variant, duel, crowd = variant_row(game.variant)
    row = {
        "table_id": table_id,
        "server": server,
        "season": season,
        "ended_at": game.ended_at,
        "variant": variant,
        "duel": duel,
        "crowd": crowd,
        "length": game.length,
        "seed": game.seed,
        "log": to_json(game.log),
        "players": to_json([player.id for player in game.players]),
        "places": to_json(game.places),
        "battles": game.battles,
        "unranked": game.unranked,
    }
    return await sql.add_numbered("games", row)


async def load(sql: Sql, server: int, number: int) -> PastGame | None:
    found = await _games(sql, f"{_SELECT} WHERE id = ? AND server = ?", number, server)
    return found[0] if found else None


async def latest(sql: Sql, server: int, count: int) -> list[PastGame]:
    return await _games(sql, f"{_SELECT} WHERE server = ? ORDER BY id DESC LIMIT ?", server, count)


async def of_member(sql: Sql, member: Member, count: int, skip: int = 0) -> list[PastGame]:
    """Newest first."""
    numbers = "SELECT game FROM results WHERE member = ? ORDER BY game DESC LIMIT ? OFFSET ?"
    query = f"{_SELECT} WHERE id IN ({numbers}) ORDER BY id DESC"
    return await _games(sql, query, member.id, count, skip)


async def _games(sql: Sql, query: str, *values: object) -> list[PastGame]:
    rows = await sql.run(query, *values)
    known = await members.by_id(sql, [key for row in rows for key in orjson.loads(row[8])])
    return [_game(row, known) for row in rows]


def _game(row: Any, known: dict[int, Member]) -> PastGame:
    number, ended_at, name, duel, crowd, length, seed, log, players, places, battles, why = row
    return PastGame(
        id=number,
        ended_at=ended_at,
        variant=read_variant(name, duel, crowd),
        length=Length(length),
        seed=seed,
        log=read_log(orjson.loads(log)),
        players=[known[key] for key in orjson.loads(players)],
        places=tuple(orjson.loads(places)),
        battles=battles,
        unranked=why and Unranked(why),
    )
