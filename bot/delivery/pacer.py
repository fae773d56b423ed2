"""Keeps the calls that are made as the bot within Discord's rate limits.

It never makes a caller wait. One that comes too soon is turned away, to come back with whatever
is newest by then.
"""

from collections import deque
from math import inf

from cachetools import TTLCache

from bot.delivery.errors import TooSoon
from bot.play.clock import HOUR, steady

_EVERYWHERE = 45, 1  # calls, seconds. Discord allows 50, and start-up needs a few.
_A_CHANNEL = 5, 5  # unpublished, but as reported


class _Window:
    """A call counts from its start until so long after its end: Discord saw it in between."""

    def __init__(self, calls: int, seconds: float) -> None:
        self._calls, self._seconds = calls, seconds
        self._frees_at: deque[float] = deque()
        self._flying = 0
        self._shut_until = -inf

    @property
    def is_shut(self) -> bool:
        return steady() < self._shut_until

    @property
    def room(self) -> int:
        while self._frees_at and self._frees_at[0] < steady():
            self._frees_at.popleft()
        return 0 if self.is_shut else self._calls - self._flying - len(self._frees_at)

    def shut(self, seconds: float) -> None:
        self._shut_until = max(self._shut_until, steady() + seconds)

    def enter(self) -> None:
        self._flying += 1

    def leave(self) -> None:
        self._flying -= 1
        self._frees_at.append(steady() + self._seconds)


class Turn:
    """Leave to make one call."""

    def __init__(self, everywhere: _Window, channel: _Window | None) -> None:
        self._everywhere, self._channel = everywhere, channel
        self._entered = [everywhere, channel] if channel else []
        for window in self._entered:
            window.enter()

    def check(self) -> None:
        if self._everywhere.is_shut:
            raise TooSoon

    def obey(self, limit: TooSoon) -> None:
        if window := self._everywhere if limit.everywhere else self._channel:
            window.shut(limit.retry_after)

    def end(self) -> None:
        while self._entered:
            self._entered.pop().leave()


class Pacer:
    def __init__(self) -> None:
        self._everywhere = _Window(*_EVERYWHERE)
        self._channels: TTLCache[int, _Window] = TTLCache(100_000, HOUR, steady)

    @property
    def is_shut(self) -> bool:
        """Whether Discord has asked for no calls at all."""
        return self._everywhere.is_shut

    @property
    def room(self) -> int:
        return self._everywhere.room

    def has_room_in(self, channel: int) -> bool:
        return channel not in self._channels or self._channels[channel].room > 0

    def turn(self, channel: int) -> Turn:
        if not (self.room and self.has_room_in(channel)):
            raise TooSoon
        window = self._channels[channel] = self._channels.get(channel) or _Window(*_A_CHANNEL)
        return Turn(self._everywhere, window)

    def token_turn(self) -> Turn:
        """A call through an interaction's token counts against neither limit."""
        turn = Turn(self._everywhere, None)
        turn.check()
        return turn
