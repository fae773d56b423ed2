"""How many ranked games each pair of players has had today. A pair is stored only as a hash."""

import secrets
from collections import Counter
from collections.abc import Mapping, Sequence

from bot.store.database import Sql, insert, placeholders

_SECRET_BYTES = 32


async def secret_of(sql: Sql, day: int) -> bytes | None:
    """Return the key of that day's hashes, or None if the day has had no ranked game."""
    secret: bytes | None = await sql.value("SELECT secret FROM ranked_days WHERE id = ?", day)
    return secret


async def open_day(sql: Sql, day: int, ends_at: float) -> bytes:
    """Give the day a key, unless another process just has, and return the key."""
    query = insert("ranked_days", ("id", "secret", "due_at"))
    secret = secrets.token_bytes(_SECRET_BYTES)
    await sql.run(f"{query} ON CONFLICT DO NOTHING", day, secret, ends_at)
    return bytes(await sql.value("SELECT secret FROM ranked_days WHERE id = ?", day))


async def delete_day_if_over(sql: Sql, day: int, now: float) -> None:
    await sql.run("DELETE FROM ranked_days WHERE id = ? AND due_at <= ?", day, now)


async def games_of(sql: Sql, day: int, pairs: Sequence[bytes]) -> Counter[bytes]:
    """Return how many games each of these pairs has had."""
    query = f"SELECT pair FROM ranked_pairs WHERE day = ? AND pair IN ({placeholders(pairs)})"
    return Counter(await sql.column(query, day, *pairs))


async def add(sql: Sql, day: int, pairs_by_table: Mapping[int, Sequence[bytes]]) -> None:
    rows = [(day, pair, table) for table, pairs in pairs_by_table.items() for pair in pairs]
    await sql.each(insert("ranked_pairs", ("day", "pair", "table_id")), rows)


async def detach(sql: Sql, table_id: int) -> None:
    """Unlink a finished game from its pairs' rows, which still count towards the daily limit."""
    await sql.run("UPDATE ranked_pairs SET table_id = NULL WHERE table_id = ?", table_id)


async def delete(sql: Sql, table_id: int) -> None:
    """Stop a game counting towards its players' daily limit."""
    await sql.run("DELETE FROM ranked_pairs WHERE table_id = ?", table_id)
