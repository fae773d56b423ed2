"""The moments of finished games that have been posted."""

from bot.store.database import Sql


async def claim(sql: Sql, game: int, battle: int) -> bool:
    """Whether this is the first time."""
    query = "INSERT INTO shares (game, battle) VALUES (?, ?) ON CONFLICT DO NOTHING RETURNING game"
    return bool(await sql.run(query, game, battle))
