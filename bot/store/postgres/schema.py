"""Creating and upgrading PostgreSQL's tables from the migrations, which are written for SQLite.

The migrations up to format 2 use functions that only SQLite has. So they are run on an in-memory
SQLite database, and the resulting tables are translated. Each later migration is translated
directly, and must use only SQL that both databases understand.
"""

import sqlite3
from collections.abc import Sequence
from contextlib import closing

from bot.store.database import MIGRATIONS, UnusableDatabase, check_version, placeholders
from bot.store.postgres import dialect, peers
from bot.store.postgres.connection import Connection
from bot.store.postgres.url import Url

FIRST_FORMAT = 2
TABLES = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
"""Lists SQLite's tables in the order of their making, so each follows those that it refers to."""
SPACE = "(SELECT oid::int FROM pg_namespace WHERE nspname = current_schema())"
"""The first key of every advisory lock, so that bots in different schemas never meet."""

_OWN_TABLES = f"""
    CREATE TABLE warbot_format AS SELECT {FIRST_FORMAT} AS version;
    CREATE TABLE warbot_owners (first INT PRIMARY KEY, last INT, total INT, run TEXT);
    {peers.TABLES}
"""
# The schemas of all tables and views, but for those of PostgreSQL, its extensions and Heroku.
_SCHEMAS_IN_USE = """
    SELECT nspname FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
    WHERE relkind IN ('r', 'p', 'f', 'v', 'm')
    AND nspname !~ '^(pg_.*|information_schema|_heroku)$'
    AND pg_class.oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e')
"""


async def lock(link: Connection) -> None:
    """Keep other processes from migrating or claiming shards, until the transaction ends."""
    await link.execute(f"SELECT pg_advisory_xact_lock({SPACE}, -1)")


async def version_of(link: Connection, url: Url) -> int:
    """Return the format's version, or 0 if the database is empty. Refuse a foreign or newer one."""
    rows = await link.fetch("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
    is_ours = "warbot_format" in [name for (name,) in rows]
    if not is_ours and url.may_hold_other_data and await link.fetch(f"{_SCHEMAS_IN_USE} LIMIT 1"):
        raise UnusableDatabase(
            f"DATABASE_URL names {url}, which holds another program's tables and was left"
            " untouched. Create an empty database for Warbot, and set WARBOT_DATABASE to its URL."
            " Or, if your host keeps the bot's files from one deploy to the next, set"
            " WARBOT_DATABASE=data/war.db"
        )
    if not rows:
        await _check_can_create(link, url)
        return 0
    if not is_ours:
        raise UnusableDatabase(
            f"{url} holds another program's tables and was left untouched."
            " Give Warbot an empty database of its own."
        )
    version: int = await link.fetchval("SELECT version FROM warbot_format")
    check_version(url, version, len(MIGRATIONS))
    return version


async def _check_can_create(link: Connection, url: Url) -> None:
    if not await link.fetchval("SELECT has_schema_privilege(current_schema(), 'CREATE')"):
        raise UnusableDatabase(
            f"The user in the URL may not create tables in {url}. Make it the database's owner."
        )
    if (encoding := await link.fetchval("SHOW server_encoding")) != "UTF8":
        raise UnusableDatabase(
            f"The database {url} is encoded as {encoding}, which cannot hold every name."
            " Create it with ENCODING 'UTF8'."
        )


async def migrate(link: Connection, version: int, migrations: Sequence[str] = MIGRATIONS) -> None:
    """Create the tables or bring them up to date. Call this in a transaction, after `lock`."""
    if version == len(migrations):
        return
    if not version:
        await _create(link, migrations[:FIRST_FORMAT])
    for migration in migrations[version or FIRST_FORMAT :]:
        await link.execute(dialect.script(migration))
    await link.execute("UPDATE warbot_format SET version = $1", len(migrations))


async def _create(link: Connection, migrations: Sequence[str]) -> None:
    with closing(sqlite3.connect(":memory:")) as model:
        model.executescript("".join(migrations))
        made = model.execute("SELECT sql FROM sqlite_schema WHERE name NOT LIKE 'sqlite%'")
        await link.execute(_OWN_TABLES + dialect.script("\n;".join(sql for (sql,) in made)))
        for (table,) in model.execute(TABLES):
            for row in model.execute(f"SELECT * FROM {table}"):
                query = f"INSERT INTO {table} VALUES ({placeholders(row)})"
                await link.execute(dialect.query(query), *row)
