"""A season's standings, as a CSV file that Excel opens correctly."""

import asyncio
import csv
import io
import re
from typing import NamedTuple

from bot.features.moderation.controls import ModerationReason
from bot.model.member import Member
from bot.play.refusals import Reason, Refusal
from bot.play.services import Services
from bot.store import servers
from bot.store.records import boards
from bot.store.records.boards import Totals
from bot.ui.text import cleaned
from bot.ui.wording import say

# Where Excel would see a formula begin in a name. A `'` is put there, which makes it text. That is
# also after a semicolon, where Excel starts a new cell in many countries, even inside quotes.
_FORMULA_START = re.compile(r'(?:^|(?<=;))(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])')


class Spreadsheet(NamedTuple):
    season: int
    members: int  # how many it lists
    contents: bytes


async def of_season(services: Services, server: int, season: int | None) -> Spreadsheet:
    """Export that season's standings, or with None the current season's."""
    sql = services.db.records
    current = (await servers.settings_of(sql, server)).season
    if (season := season or current) > current:
        raise Refusal(Reason.UNKNOWN_SEASON, name=current)
    if not (standings := await boards.everyone(sql, server, season)):
        raise Refusal(ModerationReason.NOTHING_TO_EXPORT, name=season)
    return Spreadsheet(season, len(standings), await asyncio.to_thread(as_csv, standings))


def as_csv(standings: list[tuple[Member, Totals]]) -> bytes:
    text = io.StringIO()
    file = csv.writer(text)
    file.writerow(_headings())
    ranks: dict[int, int] = {}
    for position, (member, totals) in enumerate(standings, start=1):
        rank = ranks.setdefault(totals.wins, position) if totals.wins else ""
        # Excel rounds a number to 15 digits, unless it is written as a formula that gives text.
        who = _FORMULA_START.sub("'", cleaned(member.name)), f'="{member.user}"'
        rate = f"{totals.wins / totals.games:.0%}"
        bests = totals.best_streak, totals.wars_won, totals.biggest_pot
        file.writerow([rank, *who, totals.wins, totals.games, rate, *bests])
    return text.getvalue().encode("utf-8-sig")  # without a BOM, Excel garbles accents


def _headings() -> list[str]:
    who = [say("Rank"), say("Name"), say("Discord ID")]
    scores = [say("Wins"), say("Games"), say("Win rate")]
    return [*who, *scores, say("Best streak"), say("Wars won"), say("Most cards in one battle")]
