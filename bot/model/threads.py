"""A table's own thread, and the line that it leaves in its channel."""

from dataclasses import dataclass

from bot.model.change import Subject, SubjectKind
from bot.model.handle import Handle
from bot.model.place import Place

AWAITED = -1
"""In place of a thread's ID, until Discord has started or refused it. The table is not shown."""


@dataclass(slots=True)
class Line:
    """The message that a thread starts from. Discord allows it one, which takes the same ID."""

    id: int
    """That of its table."""
    place: Place
    version: int = 0
    copy: Handle | None = None

    @property
    def subject(self) -> Subject:
        return Subject(SubjectKind.LINE, self.id)

    @property
    def is_posted(self) -> bool:
        return bool(self.copy and self.copy.message)
