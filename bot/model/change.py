"""What the store announces after a commit, and what it raises when there was none."""

from enum import StrEnum
from typing import NamedTuple


class SubjectKind(StrEnum):
    """Each value names an SQL table with the columns `version` and `shown`."""

    TABLE = "tables"
    LOBBY = "lobbies"
    NOTICE = "notices"
    TOURNAMENT = "tournaments"
    LINE = "lines"


class Subject(NamedTuple):
    """Something that a message shows."""

    kind: SubjectKind
    id: int

    def __str__(self) -> str:
        return f"{self.kind.name.lower()} {self.id}"


class Change(NamedTuple):
    """It holds no state, so that whoever hears of it can only read the newest."""

    subject: Subject
    version: int


class NotSaved(Exception):
    """The database is locked, full or failing. Trying again may work.

    Nothing changed, unless a server's answer to the commit was lost: see `Database.after_outage`.
    """
