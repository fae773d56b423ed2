"""Seasons that end by themselves."""

from typing import NamedTuple


class Schedule(NamedTuple):
    """When a server's season next ends, and where that is announced."""

    server: int
    channel: int
    language: str
    """That of whoever set it."""
    due_at: float
