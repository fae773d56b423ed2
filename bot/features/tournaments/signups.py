"""A sign-up's life: how it opens, how it keeps to a set start, and how it closes."""

from bot.engine.rules import MAX_SEATS, MIN_SEATS, Length
from bot.engine.variants import Variant
from bot.features.tournaments import model, posts, queries, rounds
from bot.features.tournaments.controls import TournamentReason
from bot.features.tournaments.model import (
    LAST_CALL_SECONDS,
    Phase,
    Tournament,
    TournamentOptions,
    TournamentTopic,
)
from bot.features.tournaments.schedule import nights
from bot.model.member import Member
from bot.play import hooks
from bot.play.clock import MINUTE, Clock
from bot.play.refusals import Refusal
from bot.play.request import Request
from bot.play.servers import retention
from bot.play.servers.settings import choose_terms
from bot.play.services import Services
from bot.store import members, notices, servers
from bot.store.database import Sql

RECHECK_SECONDS = 5  # how often a set start or a weekly night checks whether an outage is over
_ON_TIME_SECONDS = 30  # a timer that is later than this was held up by an outage


async def create(
    services: Services,
    request: Request,
    options: TournamentOptions,
    rules: str | None,
    length: Length | None = None,
    *,
    by_a_manager: bool,
) -> Tournament:
    """Open a tournament for sign-up, with its host as the first entrant."""
    async with services.db.transaction() as sql:
        host, options, variant = await prepare(services, sql, request, options, rules, length)
        if (last := await queries.latest_in(sql, request.place)) and not last.over:
            raise Refusal(TournamentReason.TOURNAMENT_UNDER_WAY)
        starts_at = options.starts_at or services.clock.now() + (options.starts or 0) * MINUTE
        if (night := await nights.in_channel(sql, request.place)) and starts_at >= night.opens_at:
            raise Refusal(TournamentReason.NIGHT_IN_THE_WAY)
        tournament = Tournament(request.id, *request.place, host, options, variant, entrants=[host])
        tournament.posted, tournament.by_a_manager = request.response, by_a_manager
        await begin(sql, tournament, services.clock, request.language, last)
        return tournament


async def prepare(
    services: Services,
    sql: Sql,
    request: Request,
    options: TournamentOptions,
    rules: str | None,
    length: Length | None,
) -> tuple[Member, TournamentOptions, Variant]:
    """Check the options, store the host, and choose the rules and length.

    `options.length` applies only if neither the host, as `length`, nor the server has chosen one.
    """
    _check_options(options)
    await hooks.check_entry(services, sql, request.server, request.person.user)
    await retention.store_server(sql, request.server, services.clock)
    host = await members.remember(sql, request.server, request.person)
    variant, length = await choose_terms(sql, request.server, rules, length, options.length)
    return host, options._replace(length=length), variant


async def begin(
    sql: Sql, tournament: Tournament, clock: Clock, hosts_language: str, last: Tournament | None
) -> None:
    """Store a new sign-up, and ping its role. `last` is the channel's previous tournament."""
    # `queries.latest_in` takes the highest ID. But a command's ID comes from Discord's clock and a
    # weekly tournament's from the bot's, and the two clocks may disagree.
    if last:
        tournament.id = max(tournament.id, last.id + 1)
    settings = await servers.settings_of(sql, tournament.server)
    tournament.language = settings.language_for(hosts_language)
    now, options = clock.now(), tournament.options
    tournament.enter_phase(Phase.SIGN_UP, clock)
    if options.starts_at:
        is_late = options.starts_at <= now
        tournament.deadline = now + LAST_CALL_SECONDS if is_late else options.starts_at
    tournament.reminded = tournament.deadline <= now + LAST_CALL_SECONDS  # too soon to need one
    if options.ping and not await queries.claim_ping(sql, tournament.server, options.ping, now):
        tournament.options = options._replace(ping=0)  # the role was pinged within the last hour
    await queries.save(sql, tournament, clock)
    if tournament.options.ping:
        await posts.announce(sql, tournament, TournamentTopic.OPENED, [], clock)


async def remind(sql: Sql, tournament: Tournament, clock: Clock) -> None:
    """Ping the entrants that the start is near, in place of any earlier reminder."""
    tournament.reminded = True
    await notices.withdraw_pings(sql, tournament.id)
    await posts.ping(sql, tournament, TournamentTopic.STARTING, list(tournament.members), clock)


async def close(services: Services, sql: Sql, tournament: Tournament) -> None:
    """Act on a sign-up whose deadline has come."""
    clock = services.clock
    if tournament.waits_for_its_host:
        await rounds.call_off(sql, tournament, Phase.EXPIRED, clock)
    elif _missed_its_start(tournament, clock):
        await _start_late_or_skip(sql, tournament, clock)
    elif len(tournament.entrants) < model.MIN_ENTRANTS:
        await rounds.call_off(sql, tournament, Phase.TOO_FEW, clock)
        await _count_turnout(sql, tournament, clock)
    else:
        await start(services, sql, tournament)


async def start(services: Services, sql: Sql, tournament: Tournament) -> None:
    """Close the sign-up, take down its reminder, and deal the first round."""
    if tournament.reminded:
        await notices.withdraw_pings(sql, tournament.id)
    await _count_turnout(sql, tournament, services.clock)
    await rounds.deal(services, sql, tournament)


def _missed_its_start(tournament: Tournament, clock: Clock) -> bool:
    """Whether the bot was down at a set start, or for so long before it that none were reminded."""
    is_late = clock.now() > tournament.deadline + _ON_TIME_SECONDS
    return tournament.awaits_a_set_start and (is_late or not tournament.reminded)


async def _start_late_or_skip(sql: Sql, tournament: Tournament, clock: Clock) -> None:
    """After an outage, give latecomers a few more minutes, or call it off if it is too late."""
    now = clock.now()
    if now > tournament.options.starts_at + model.LATEST_START_SECONDS:
        await rounds.call_off(sql, tournament, Phase.MISSED, clock)
        return
    # After a long wait the entrants have stopped watching, so they are called again.
    if not tournament.reminded or now > tournament.deadline + LAST_CALL_SECONDS:
        await remind(sql, tournament, clock)
    tournament.deadline = now + LAST_CALL_SECONDS


async def _count_turnout(sql: Sql, tournament: Tournament, clock: Clock) -> None:
    """Count a weekly night's empty weeks, and stop the night after too many in a row."""
    if not (tournament.night and (night := await nights.load(sql, tournament.night))):
        return
    night.empty_weeks = 0 if tournament.entrants else night.empty_weeks + 1
    if night.empty_weeks < nights.MAX_EMPTY_WEEKS:
        await nights.save(sql, night, clock)
    else:
        await nights.delete(sql, night.id)
        await posts.about_night(sql, night, TournamentTopic.NIGHT_LAPSED, clock)


def _check_options(options: TournamentOptions) -> None:
    if len(options.name) > model.MAX_NAME:
        raise Refusal(TournamentReason.LONG_TOURNAMENT_NAME)
    starts, minutes = (1, model.MAX_STARTS), (1, model.MAX_ROUND)
    ranges = {"starts": starts, "seats": (MIN_SEATS, MAX_SEATS), "round": minutes}
    for option, (least, most) in ranges.items():
        if (value := getattr(options, option)) is not None and not least <= value <= most:
            raise Refusal(TournamentReason.OUT_OF_RANGE, name=option, least=least, most=most)
