"""The pages that the bot's host has published."""

from typing import NamedTuple


class Links(NamedTuple):
    """URLs. One that the host has not set is empty."""

    privacy: str = ""
    terms: str = ""
    support: str = ""


NO_LINKS = Links()
