"""Running a weekly night: setting it up, and opening each week's sign-up."""

from bot.engine.rules import Length
from bot.features.tournaments import posts, queries, rounds, signups
from bot.features.tournaments.controls import TournamentReason
from bot.features.tournaments.model import (
    LAST_CALL_SECONDS,
    LATEST_START_SECONDS,
    Phase,
    Tournament,
    TournamentOptions,
    TournamentTopic,
)
from bot.features.tournaments.schedule import nights, zones
from bot.features.tournaments.schedule.nights import Night
from bot.features.tournaments.schedule.times import Start
from bot.model.member import Member
from bot.play.clock import DAY, HOUR, MINUTE, Clock
from bot.play.refusals import Refusal
from bot.play.request import Request
from bot.play.services import Services
from bot.store import servers
from bot.store.database import Sql

# So long before a weekly start, a tournament that still waits for its host is cancelled to free the
# channel. That leaves the weekly sign-up a full hour.
_MAKE_WAY_SECONDS = HOUR + 5 * MINUTE


async def create_night(
    services: Services,
    request: Request,
    options: TournamentOptions,
    rules: str | None,
    length: Length | None,
    start: Start,
) -> Night:
    """Set up the channel's weekly night. Its timer opens each sign-up, the first one too."""
    async with services.db.transaction() as sql:
        if await nights.in_channel(sql, request.place):
            raise Refusal(TournamentReason.NIGHT_EXISTS)
        host, options, variant = await signups.prepare(
            services, sql, request, options, rules, length
        )
        language, now = request.language, services.clock.now()
        night = Night(request.id, *request.place, host, options, variant, language, start, now)
        await nights.save(sql, night, services.clock)
        return night


async def tick(services: Services, night_id: int) -> None:
    """Open the week's sign-up if it is due. Calling this early, or twice, does no harm."""
    clock = services.clock
    async with services.db.transaction() as sql:
        if (night := await nights.load(sql, night_id)) is None:
            await nights.delete(sql, night_id)  # a damaged row would stay due for ever
            return
        now = clock.now()
        if night.set_at > now + DAY:  # the date was chosen by a clock that was far ahead
            night.start, night.set_at = night.start.next_after(now), now
        if now >= night.opens_at and not clock.is_down:
            await _open_or_skip(sql, night, clock)
        # If the sign-up is due but could not open, this is when to try again.
        again_in = signups.RECHECK_SECONDS if clock.is_down else MINUTE
        await nights.save(sql, night, clock, not_before=now + again_in)


async def _open_or_skip(sql: Sql, night: Night, clock: Clock) -> None:
    """Open or skip this week's tournament, or leave it to wait until the channel is free."""
    time_left = night.start.moment - clock.now()
    other = await queries.latest_in(sql, night.place)
    is_missed = time_left < -LATEST_START_SECONDS
    if other and other.waits_for_its_host and time_left <= _MAKE_WAY_SECONDS and not is_missed:
        await rounds.call_off(sql, other, Phase.DISPLACED, clock)
        await queries.save(sql, other, clock)
    if is_missed:
        await posts.about_night(sql, night, TournamentTopic.NIGHT_MISSED, clock)
    elif other is None or other.over:
        await _open(sql, night, other, clock)
    elif time_left < LAST_CALL_SECONDS:
        await posts.about_night(sql, night, TournamentTopic.NIGHT_BLOCKED, clock)
    else:
        return
    night.advance(clock.now())


async def _open(sql: Sql, night: Night, last: Tournament | None, clock: Clock) -> None:
    """Open this week's sign-up. `last` is the channel's previous tournament."""
    options = night.options._replace(starts_at=night.start.moment, zone=night.start.zone)
    key = rounds.new_id(clock)
    tournament = Tournament(key, *night.place, night.host, options, night.variant, entrants=[])
    tournament.night, tournament.by_a_manager = night.id, True
    await signups.begin(sql, tournament, clock, night.language, last)


async def set_zone(services: Services, request: Request, typed: str, sql: Sql) -> None:
    """Save the server's time zone. Its weekly nights keep their day and time, in the new zone."""
    zone, now = zones.find(typed), services.clock.now()
    await servers.save_setting(sql, request.server, "timezone", zone)
    for night in await nights.in_server(sql, request.server):
        night.start = night.start._replace(zone=zone)
        if night.start.moment <= now:
            night.advance(now)
        await nights.save(sql, night, services.clock)


async def after_forget(services: Services, sql: Sql, server: int, forgotten: Member) -> None:
    """Erase the name that a forgotten host gave to each of their nights. The nights go on."""
    for night in await nights.hosted_by(sql, server, forgotten):
        night.options = night.options._replace(name="")
        await nights.save(sql, night, services.clock)
