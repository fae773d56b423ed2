"""Queries that work on any SQL table whose rows are shown as Discord messages.

Each such row has a `version`, and in `shown` the latest version that has reached Discord.
"""

from collections.abc import Iterable
from contextlib import suppress

from bot.model.messages import MessageKey, PostedMessage, newest
from bot.model.place import Place
from bot.model.shards import ShardRange
from bot.model.storage import Change
from bot.store.database import Database, Sql
from bot.store.servers import on_shards
from bot.store.state import codec
from bot.store.state.codec import POSTED_KEY, POSTED_MESSAGE, Unreadable


async def unshown(db: Database, kinds: Iterable[str], shards: ShardRange) -> list[Change]:
    """Return the newest version of every row that is not known to have been shown."""
    await db.flush()
    every = " UNION ALL ".join(
        f"SELECT '{kind}', id, version FROM {kind}"
        f" WHERE shown < version AND {on_shards(shards, kind)}"
        for kind in kinds
    )
    rows = await db.live.run(f"{every} ORDER BY id")
    return [Change(MessageKey(kind, row_id), version) for kind, row_id, version in rows]


def save_shown(db: Database, key: MessageKey, version: int) -> None:
    """Record, with some later commit, that this version has been shown."""
    query = f"UPDATE {key.kind} SET shown = ?1 WHERE id = ?2 AND shown < ?1"
    db.write_later(key, query, version, key.id)  # if lost, it costs one edit after a restart


async def renew(sql: Sql, key: MessageKey) -> None:
    """Give the row a new version, if it exists, so that its message is drawn again."""
    query = f"UPDATE {key.kind} SET version = version + 1 WHERE id = ? RETURNING version"
    sql.changes += [Change(key, version) for version in await sql.column(query, key.id)]


async def save_posted(sql: Sql, key: MessageKey, posted: PostedMessage) -> None:
    """Store where the row's message is posted, unless a newer post is already stored."""
    for text in await sql.column(f"SELECT state FROM {key.kind} WHERE id = ?", key.id):
        state, known = {}, None
        with suppress(Unreadable):
            state = codec.read(text)
            known = state.get(POSTED_KEY) and POSTED_MESSAGE.unpack(state[POSTED_KEY])
        state[POSTED_KEY] = POSTED_MESSAGE.pack(newest(known, posted) or posted)
        await sql.run(f"UPDATE {key.kind} SET state = ? WHERE id = ?", codec.write(state), key.id)


async def delete(sql: Sql, key: MessageKey) -> None:
    await sql.run(f"DELETE FROM {key.kind} WHERE id = ?", key.id)


async def delete_in(sql: Sql, kind: str, place: Place) -> None:
    await sql.run(f"DELETE FROM {kind} WHERE server = ? AND channel = ?", *place)
