"""`warbot stats`: how much the bot is played."""

import time
from collections.abc import Mapping
from datetime import UTC, date, datetime

from bot.play.clock import DAY
from bot.runtime.config import Config
from bot.store.reading import read_store
from bot.store.records import usage

_DAYS, _WEEKS = 14, 8
_HEADINGS = ("Servers", "DMs", "Games", "Players", "Came back")
_KEY = """\
Only finished games are counted, without the daily deal. Days are in UTC.
Servers and DMs are those in which a game ended. Group DMs count as DMs.
"Came back" is how many of the players had also played before that day or week."""


async def stats(config: Config) -> None:
    today = int(time.time() // DAY)
    monday = today - _date_of(today).weekday()
    async with read_store(config.database) as db:
        days = await usage.by_period(db.records, range(today - _DAYS + 1, today + 1))
        weeks = await usage.by_period(db.records, range(monday - 7 * (_WEEKS - 1), monday + 1, 7))
        total = await usage.in_all(db.records)
    _print_table("Day", days)
    _print_table("Week of", weeks)
    print(_row("All time", total[:-1]))
    share = f" ({total.came_back / total.players:.0%})" if total.players else ""
    print(f"Players who came back on a later day: {total.came_back:,}{share}\n\n{_KEY}")


def _print_table(title: str, periods: Mapping[int, usage.Usage]) -> None:
    print(f"{title:10}", *(f"{heading:>10}" for heading in _HEADINGS))
    for day, counts in periods.items():
        print(_row(str(_date_of(day)), counts))
    print()


def _row(label: str, counts: tuple[int, ...]) -> str:
    return " ".join([f"{label:10}", *(f"{count:10,}" for count in counts)])


def _date_of(day: int) -> date:
    return datetime.fromtimestamp(day * DAY, UTC).date()
