"""The time, and when a deadline next needs a look."""

from collections.abc import Callable
from math import inf

MINUTE, DAY = 60, 86_400


class Clock:
    def __init__(self, now: Callable[[], float]) -> None:
        self.now = now
        self.up_since = now()
        """Nobody could press before this, so idle time counts from here at the earliest."""
        self.alarm = -inf
        """No stored deadline is earlier. This spares the database a query every second."""

    def wake_by(self, deadline: float) -> None:
        self.alarm = min(self.alarm, deadline)
