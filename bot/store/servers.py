"""A server's settings and house rules, and the end of its data."""

from collections.abc import Iterable
from enum import StrEnum
from typing import Any, NamedTuple

from bot.engine.rules import Length, parse_rules
from bot.engine.variants import CLASSIC, Variant
from bot.store.database import Database, Sql, to_json

_GAMES_A_COMMIT = 500


class Feed(StrEnum):
    COMPACT = "compact"
    EVERY = "every"


class Settings(NamedTuple):
    rules: str = CLASSIC.name
    length: Length = Length.FULL
    feed: Feed = Feed.COMPACT
    pictures: bool = True
    idle: int = 5
    """Minutes."""
    season: int = 1


SETTINGS_COLUMNS = ", ".join(Settings._fields)


def read_settings(row: Any) -> Settings:
    rules, length, feed, pictures, idle, season = row
    return Settings(rules, Length(length), Feed(feed), bool(pictures), idle, season)


def read_variant(name: str, duel: str, crowd: str) -> Variant:
    return Variant(name, parse_rules(duel), parse_rules(crowd))


def variant_row(variant: Variant) -> tuple[str, str, str]:
    return variant.name, str(variant.duel), str(variant.crowd)


async def enter(sql: Sql, server: int) -> None:
    """Note a server in use. Play there shows that the bot has not been removed."""
    await sql.run(
        "INSERT INTO servers (id) VALUES (?) ON CONFLICT DO UPDATE SET due_at = NULL", server
    )


async def settings_of(sql: Sql, server: int) -> Settings:
    rows = await sql.run(f"SELECT {SETTINGS_COLUMNS} FROM servers WHERE id = ?", server)
    return read_settings(rows[0]) if rows else Settings()


async def save_settings(sql: Sql, server: int, settings: Settings) -> None:
    await sql.run(
        f"REPLACE INTO servers (id, {SETTINGS_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)",
        *(server, *settings),
    )


async def house_rules(sql: Sql, server: int) -> list[Variant]:
    rows = await sql.run(
        "SELECT name, duel, crowd FROM house_rules WHERE server = ? ORDER BY folded", server
    )
    return [read_variant(*row) for row in rows]


async def save_house_rules(sql: Sql, server: int, variant: Variant) -> None:
    await enter(sql, server)
    await sql.run(
        "REPLACE INTO house_rules VALUES (?, ?, ?, ?, ?)",
        *(server, variant.name.casefold(), *variant_row(variant)),
    )


async def delete_house_rules(sql: Sql, server: int, name: str) -> None:
    await sql.run(
        "DELETE FROM house_rules WHERE server = ? AND folded = ?", server, name.casefold()
    )


async def mark_present(sql: Sql, servers: Iterable[int]) -> None:
    await sql.run(
        "UPDATE servers SET due_at = NULL"
        " WHERE due_at IS NOT NULL AND id IN (SELECT value FROM json_each(?))",
        to_json(list(servers)),
    )


async def mark_removed(sql: Sql, servers: Iterable[int], purge_at: float) -> None:
    await sql.run(
        "UPDATE servers SET due_at = ?"
        " WHERE due_at IS NULL AND id IN (SELECT value FROM json_each(?))",
        *(purge_at, to_json(list(servers))),
    )


async def known(sql: Sql) -> set[int]:
    return set(await sql.column("SELECT id FROM servers"))


async def purge(db: Database, server: int, now: float) -> None:
    """Delete a removed server's data, in small commits so that play elsewhere goes on."""
    while True:
        async with db.transaction() as sql:
            if not await sql.value("SELECT due_at <= ? FROM servers WHERE id = ?", now, server):
                return
            if not await _delete_some_games(sql, server):
                for table in ("standings", "tables", "lobbies", "members", "house_rules"):
                    await sql.run(f"DELETE FROM {table} WHERE server = ?", server)
                await sql.run("DELETE FROM servers WHERE id = ?", server)


async def _delete_some_games(sql: Sql, server: int) -> bool:
    some = f"SELECT id FROM games WHERE server = ? LIMIT {_GAMES_A_COMMIT}"
    await sql.run(
        "DELETE FROM results WHERE (member, game) IN"
        f" (SELECT value, games.id FROM games, json_each(players) WHERE games.id IN ({some}))",
        server,
    )
    return bool(await sql.run(f"DELETE FROM games WHERE id IN ({some}) RETURNING id", server))
