"""A server's row, with its settings and house rules, and which shard the server is on.

A conversation (a DM, or a channel in a server that lacks the bot) has a row here too, under a
negative ID, so that it can hold games and leaderboards as a server does.
"""

from typing import Any

from bot.engine.rules import parse_rules
from bot.engine.variants import Variant
from bot.model.settings import Settings
from bot.model.shards import TIME_SHIFT, ShardRange
from bot.store.database import Database, Sql

SETTINGS_COLUMNS = ", ".join(Settings._fields)
_SETTINGS_KINDS = tuple(map(type, Settings()))


def read_settings(row: Any) -> Settings:
    return Settings(*(kind(value) for kind, value in zip(_SETTINGS_KINDS, row, strict=True)))


def read_variant(name: str, duel: str, crowd: str) -> Variant:
    """Read stored rules: `duel` for two players, and `crowd` for three or four."""
    return Variant(name, parse_rules(duel), parse_rules(crowd))


async def save_in_use(
    sql: Sql, server: int, purge_at: float | None = None, downtime: float | None = None
) -> None:
    """Store a server that is in use, and set when to purge its data (None for never).

    `downtime` is the bot's total so far, for a purge that later downtime should postpone.
    """
    row: dict[str, object] = {"id": server, "due_at": purge_at, "downtime": downtime}
    await sql.add("servers", row, replacing=["id"])


async def settings_of(sql: Sql, server: int) -> Settings:
    rows = await sql.run(f"SELECT {SETTINGS_COLUMNS} FROM servers WHERE id = ?", server)
    return read_settings(rows[0]) if rows else Settings()


async def save_settings(sql: Sql, server: int, settings: Settings) -> None:
    await sql.add("servers", {"id": server, **settings._asdict()}, replacing=["id"])


async def setting(sql: Sql, server: int, column: str) -> Any:
    """Return a feature's own setting, or None for a server that is not stored."""
    return await sql.value(f"SELECT {column} FROM servers WHERE id = ?", server)


async def save_setting(sql: Sql, server: int, column: str, value: object) -> None:
    await sql.add("servers", {"id": server, column: value}, replacing=["id"])


async def house_rules(sql: Sql, server: int) -> list[Variant]:
    query = "SELECT name, duel, crowd FROM house_rules WHERE server = ? ORDER BY folded"
    return [read_variant(*row) for row in await sql.run(query, server)]


async def save_house_rules(sql: Sql, server: int, variant: Variant) -> None:
    await save_in_use(sql, server)
    name, duel, crowd = variant.name, str(variant.duel), str(variant.crowd)
    row = {"server": server, "folded": name.casefold(), "name": name, "duel": duel, "crowd": crowd}
    await sql.add("house_rules", row, replacing=["server", "folded"])


async def delete_house_rules(sql: Sql, server: int, name: str) -> None:
    query = "DELETE FROM house_rules WHERE server = ? AND folded = ?"
    await sql.run(query, server, name.casefold())


def on_shards(shards: ShardRange, table: str) -> str:
    """Build the SQL condition that a row belongs to a server on these shards.

    `table` is the SQL table: `servers`, or any that has a `server` column.
    """
    if shards.is_all:
        return "TRUE"
    server = "servers.id" if table == "servers" else f"{table}.server"
    home = f"SELECT own.home FROM servers AS own WHERE own.id = {server}"
    routed_as = f"CASE WHEN {server} > 0 THEN {server} ELSE coalesce(({home}), 0) END"
    shard = f"(({routed_as}) >> {TIME_SHIFT}) % {shards.total}"
    return f"{shard} BETWEEN {shards.first} AND {shards.last}"


async def home_of(sql: Sql, conversation: int) -> int | None:
    """Return the ID of the server on whose shard a conversation's interactions arrive.

    Return 0 if they arrive on shard 0, or None if the conversation is not stored.
    """
    home: int | None = await sql.value("SELECT home FROM servers WHERE id = ?", conversation)
    return home


async def save_home(db: Database, conversation: int, home: int) -> None:
    await db.write("UPDATE servers SET home = ? WHERE id = ?", home, conversation)


async def count_live_tables(sql: Sql, shards: ShardRange) -> int:
    """Count the games under way. A seat has a `taken_in` only while its player is still in."""
    query = (
        "SELECT count(DISTINCT table_id) FROM seats JOIN tables ON tables.id = table_id"
        f" WHERE taken_in IS NOT NULL AND {on_shards(shards, 'tables')}"
    )
    return int(await sql.value(query))
