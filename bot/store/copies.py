"""Where a lobby or a table is on show."""

from typing import NamedTuple


class Copy(NamedTuple):
    """A message, and the means to change it. Of two, the greater is the newer."""

    message: int
    token_at: float
    token: str
    """That of the newest interaction which can edit the message, if any can."""
    permissions: int
    """The bot's in that channel, as last reported."""
    original: bool = True
    """Whether the message is the token's response, rather than a follow-up."""
    picture: str = ""
    """The name of the attached file, where that is known."""


def newest(known: Copy | None, other: Copy | None) -> Copy | None:
    """Between two accounts of the same message and token, `other` is the later."""
    return other if known is None or (other is not None and other[:2] >= known[:2]) else known
