"""Finished games: all that it takes to list one, or to play it again."""

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec

from bot.engine.choices import Choice, left_before_a_card
from bot.engine.level import Level
from bot.engine.rules import MAX_SEATS, MIN_SEATS, Length
from bot.model.member import Member
from bot.model.records import PastGame, Unranked
from bot.store import members
from bot.store.database import Sql, placeholders
from bot.store.records import voids
from bot.store.servers import read_variant
from bot.store.state.codec import to_json

log = logging.getLogger(__name__)

_CHOICES, _NUMBERS = msgspec.json.Decoder(list[Choice]), msgspec.json.Decoder(list[int])
_END_OF_TIME = 2**36  # seconds since 1970; a much later `ended_at` could not be shown as a date
_COLUMNS = "ended_at, variant, duel, crowd, length, seed, log, players, places, battles, unranked"
_SELECT = f"SELECT id, {_COLUMNS}, level FROM games"


async def add(sql: Sql, game: PastGame, *, table_id: int, server: int, season: int) -> int:
    """Store a game under the next free number, and return the number."""
    row = game._asdict() | {
        "table_id": table_id,
        "server": server,
        "season": season,
        "variant": game.variant.name,
        "duel": str(game.variant.duel),
        "crowd": str(game.variant.crowd),
        "log": to_json(game.log),
        "players": to_json([player.id for player in game.players]),
        "places": to_json(game.places),
    }
    del row["id"], row["voided_by"]
    return await sql.add_numbered("games", row)


async def load(sql: Sql, server: int, number: int) -> PastGame | None:
    rows = await sql.run(f"{_SELECT} WHERE id = ? AND server = ?", number, server)
    return next(iter(await _readable(sql, rows)), None)


async def origin_of(sql: Sql, number: int) -> tuple[int, int]:
    """Return the ID of the table that a game was played at, and the season that it ended in."""
    ((table_id, season),) = await sql.run("SELECT table_id, season FROM games WHERE id = ?", number)
    return table_id, season


async def latest(sql: Sql, server: int, count: int) -> list[PastGame]:
    rows = await sql.run(f"{_SELECT} WHERE server = ? ORDER BY id DESC LIMIT ?", server, count)
    return await _readable(sql, rows)


async def of_member(sql: Sql, member: Member, count: int, skip: int = 0) -> list[PastGame]:
    """Return a page of the member's games, newest first. Skip a page that is wholly damaged."""
    numbers = "SELECT game FROM results WHERE member = ? ORDER BY game DESC LIMIT ? OFFSET ?"
    query = f"{_SELECT} WHERE id IN ({numbers}) ORDER BY id DESC"
    while rows := await sql.run(query, member.id, count, skip):
        if found := await _readable(sql, rows, member):
            return found
        skip += count
    return []


async def played_by(sql: Sql, member: Member, numbers: Sequence[int]) -> dict[int, PastGame]:
    """Return those of the member's games that have these numbers, by number."""
    rows = await sql.run(f"{_SELECT} WHERE id IN ({placeholders(numbers)})", *numbers)
    return {game.id: game for game in await _readable(sql, rows, member)}


async def _readable(sql: Sql, rows: list[Any], player: Member | None = None) -> list[PastGame]:
    """Read the rows' games. Skip a damaged game, so that it does not hide the others."""
    player_ids = {}
    for row in rows:
        with _skipped_if_damaged(row):
            player_ids[row] = _NUMBERS.decode(row[8])
    known = await members.by_id(sql, [key for keys in player_ids.values() for key in keys])
    games, voided_by = [], await voids.among(sql, [row[0] for row in rows])
    for row, keys in player_ids.items():
        with _skipped_if_damaged(row):
            if player and player.id not in keys:
                raise ValueError("a player is missing")
            game = _game(row, [known[key] for key in keys])
            games.append(game._replace(voided_by=voided_by.get(game.id)))
    return games


@contextmanager
def _skipped_if_damaged(row: Any) -> Iterator[None]:
    try:
        yield
    except (ValueError, KeyError, msgspec.DecodeError):
        log.warning("Finished game %s is skipped, since its record is damaged", row[0])


def _game(row: Any, players: list[Member]) -> PastGame:
    number, ended_at, name, duel, crowd, length, seed, choices, _, places, battles, why, level = row
    game = PastGame(
        id=number,
        ended_at=ended_at,
        variant=read_variant(name, duel, crowd),
        length=Length(length),
        seed=seed,
        log=_CHOICES.decode(choices),
        players=players,
        places=tuple(_NUMBERS.decode(places)),
        battles=battles,
        unranked=why and Unranked(why),
        level=Level(level),
    )
    seats = len(players)
    if not (
        MIN_SEATS <= seats == len(game.places) <= MAX_SEATS
        and all(1 <= place <= seats for place in game.places)
        and all(0 <= choice.seat < seats for choice in game.log)
        and len(left_before_a_card(game.log)) <= seats - MIN_SEATS
        and 0 <= game.ended_at < _END_OF_TIME
    ):
        raise ValueError("its parts do not fit together")
    return game


async def claim_share(sql: Sql, game: int, battle: int) -> bool:
    """Record that a battle has been shared, and return whether this is the first time."""
    query = "INSERT INTO shares (game, battle) VALUES (?, ?) ON CONFLICT DO NOTHING RETURNING game"
    return bool(await sql.run(query, game, battle))
