"""Who is asking, and where."""

from typing import NamedTuple

from bot.store.copies import Copy
from bot.store.members import Person


class Request(NamedTuple):
    id: int
    """The interaction's, which is unique."""
    server: int
    channel: int
    person: Person
    copy: Copy | None = None
    """The public message that was pressed, if any."""
