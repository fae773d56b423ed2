"""What is owed to Discord: each row whose newest version is not known to have been shown."""

from bot.model.change import Change, Subject, SubjectKind
from bot.model.share import WHOLE, Share
from bot.store.database import Database
from bot.store.sharding import within


async def owed(db: Database, share: Share = WHOLE) -> list[Change]:
    await db.flush()
    every = " UNION ALL ".join(
        f"SELECT '{kind}', id, version FROM {kind} WHERE shown < version AND {within(share, kind)}"
        for kind in SubjectKind
    )
    rows = await db.live.run(f"{every} ORDER BY id")
    return [Change(Subject(SubjectKind(kind), key), version) for kind, key, version in rows]


def settle(db: Database, subject: Subject, version: int) -> None:
    """This costs no commit. If it is lost, the worst is one needless edit after a restart."""
    query = f"UPDATE {subject.kind} SET shown = ?1 WHERE id = ?2 AND shown < ?1"
    db.write_later(query, version, subject.id)


async def discard(db: Database, subject: Subject) -> None:
    """Delete a row that was kept only to be shown."""
    await db.write(f"DELETE FROM {subject.kind} WHERE id = ?", subject.id)
