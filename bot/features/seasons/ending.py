"""Ending a season, by `/newseason` or on the first of the month."""

from datetime import UTC, datetime
from enum import Enum, StrEnum

from bot.features.seasons import schedules
from bot.features.seasons.schedules import Schedule
from bot.model.notice import Notice
from bot.model.place import Place
from bot.model.records import Trophy
from bot.model.settings import Settings
from bot.play import hooks
from bot.play.messages import announce
from bot.play.refusals import Refusal
from bot.play.request import Request
from bot.play.services import Services
from bot.store import notices, retention, servers
from bot.store.database import Sql
from bot.store.records import results
from bot.store.records.boards import Ranking
from bot.ui.wording import later

WINNERS = "season"  # the stored topic of the notice that announces a season's winners


class SeasonMode(StrEnum):
    MANUAL = "manual"
    MONTHLY = "monthly"


class SeasonReason(Enum):
    SEASON_OVER = later("That season has already ended. Use `/leaderboard` to see its results.")


def next_first(now: float) -> float:
    """Return the start of the next month, in UTC."""
    today = datetime.fromtimestamp(now, UTC)
    years, month = divmod(today.month, 12)
    return datetime(today.year + years, month + 1, 1, tzinfo=UTC).timestamp()


async def end_now(services: Services, request: Request, season: int) -> None:
    """End that season, and announce its winners where the request was made."""
    now = services.clock.now()
    async with services.db.transaction() as sql:
        settings = await servers.settings_of(sql, request.server)
        if settings.season != season:  # a second press must not end the next season
            raise Refusal(SeasonReason.SEASON_OVER)
        await _end(services, sql, request.server, settings, now)
        await announce(sql, request, WINNERS, season, now)


async def choose(services: Services, request: Request, chosen: str, sql: Sql) -> None:
    """Save whether seasons end manually or monthly.

    Choosing monthly again keeps the end date, and moves the announcement to the request's channel.
    """
    if chosen == SeasonMode.MANUAL:
        await schedules.delete(sql, request.server)
        return
    earlier = await schedules.of_server(sql, request.server)
    due_at = earlier.due_at if earlier else next_first(services.clock.now())
    await schedules.save(sql, Schedule(request.server, request.channel, request.language, due_at))


async def end_if_due(services: Services, schedule_id: int) -> None:
    """End a monthly season. The next date counts from now, so a long outage ends only one."""
    now = services.clock.now()
    async with services.db.transaction() as sql:
        if due := await schedules.move_on(sql, schedule_id, now, next_first(now)):
            settings = await servers.settings_of(sql, due.server)
            await _end(services, sql, due.server, settings, now)
            if await retention.is_kept_for_good(sql, due.server):  # else the bot has left it
                notice = Notice(Place(due.server, due.channel), WINNERS, settings.season, now)
                notice.language = settings.language_for(due.language)
                await notices.add(sql, notice)


async def _end(services: Services, sql: Sql, server: int, settings: Settings, now: float) -> None:
    """Start the next season, and give the trophy to the leaders of the season that has ended."""
    await servers.save_settings(sql, server, settings._replace(season=settings.season + 1))
    await hooks.boards_changed(services, sql, server)
    for member in await Ranking(sql, server, settings.season).leaders():
        await results.add_trophy(sql, member, Trophy.SEASON, now)


async def rewind(services: Services, sql: Sql) -> None:
    """Correct the seasons' end dates after the machine's clock has been set back.

    A date that was set while the clock was far ahead moves to the first of next month.
    """
    first = next_first(services.clock.now())
    # Leave a date that is only one month too late. Otherwise a small step back across midnight on
    # the 1st would end a second season.
    await schedules.bring_forward(sql, services.shards, after=next_first(first), to=first)
