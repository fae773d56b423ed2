"""Who is asking, and where."""

from typing import NamedTuple

from bot.model.handle import Handle
from bot.model.language import ENGLISH
from bot.model.member import Person
from bot.model.place import Place


class Request(NamedTuple):
    id: int
    """The interaction's, which is unique."""
    server: int
    channel: int
    person: Person
    copy: Handle | None = None
    """The public message that was pressed, if any."""
    response: Handle | None = None
    """The hold that the request gives on a message that answers it."""
    copy_is_old: bool = False
    """Whether Discord will soon limit edits of the pressed message."""
    language: str = ENGLISH
    """The member's own."""

    @property
    def place(self) -> Place:
        return Place(self.server, self.channel)

    @property
    def new_post(self) -> Handle | None:
        """The hold that it gives on a post beside its answer."""
        return self.response and self.response.for_a_new_post()
