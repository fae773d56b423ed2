"""Cancelling a tournament, one week of a weekly night, or the whole night."""

from typing import NamedTuple

from bot.features.tournaments import posts, queries, requests, rounds
from bot.features.tournaments.controls import TournamentReason
from bot.features.tournaments.model import Phase, Tournament, TournamentTopic
from bot.features.tournaments.schedule import nights
from bot.features.tournaments.schedule.nights import Night
from bot.model.member import Member
from bot.play.clock import Clock
from bot.play.refusals import Refusal
from bot.play.request import Request
from bot.play.services import Services
from bot.store import members
from bot.store.database import Sql


class Question(NamedTuple):
    """What the member must confirm cancelling: a tournament under way, a weekly night, or both."""

    tournament: Tournament | None
    night: Night | None


async def cancel(
    services: Services, request: Request, tournament_id: int | None, *, moderator: bool, sure: bool
) -> Tournament | Question:
    """Cancel a tournament, by default the channel's, unless the member must be asked first."""
    async with services.db.transaction() as sql:
        if tournament_id is None:
            tournament, night = await requests.here(sql, request)
        else:
            tournament, night = await requests.load(sql, request, tournament_id), None
        if tournament is None or tournament.over:
            if night is None:
                raise Refusal(TournamentReason.NO_TOURNAMENT)
            _require_may_cancel(request, night.host, moderator=moderator)
            return Question(None, night)
        _require_may_cancel(request, tournament.host, moderator=moderator)
        night = await nights.load(sql, tournament.night)
        has_others = any(each.user != request.person.user for each in tournament.entrants)
        if (night or has_others) and not sure:
            return Question(tournament, night)
        by = await members.remember(sql, request.server, request.person)
        await _cancel(sql, tournament, services.clock, by)
        return tournament


async def skip_week(
    services: Services, request: Request, night_id: int, day: int, *, moderator: bool
) -> None:
    """Cancel a weekly night's next tournament, before its sign-up has opened.

    `day` is the ordinal of the date that the member was asked about. It keeps a second press from
    cancelling the week after.
    """
    clock = services.clock
    async with services.db.transaction() as sql:
        night = await _load_night(sql, request, night_id, moderator=moderator)
        if night.start.day.toordinal() != day:
            raise Refusal(TournamentReason.WEEK_GONE)
        by = await members.remember(sql, request.server, request.person)
        await posts.about_night(sql, night, TournamentTopic.NIGHT_SKIPPED, clock, by)
        night.advance(clock.now())
        await nights.save(sql, night, clock)


async def stop_night(
    services: Services, request: Request, night_id: int, *, moderator: bool
) -> None:
    """Stop a weekly night for good, and cancel any tournament of its own that is under way."""
    async with services.db.transaction() as sql:
        night = await _load_night(sql, request, night_id, moderator=moderator)
        await nights.delete(sql, night.id)
        by = await members.remember(sql, request.server, request.person)
        tournament = await queries.latest_in(sql, night.place)
        if tournament and tournament.night == night.id and not tournament.over:
            await _cancel(sql, tournament, services.clock, by)
        await posts.about_night(sql, night, TournamentTopic.NIGHT_STOPPED, services.clock, by)


async def _cancel(sql: Sql, tournament: Tournament, clock: Clock, by: Member) -> None:
    tournament.cancelled_by = by.id if by.id in tournament.members else None
    await rounds.call_off(sql, tournament, Phase.CANCELLED, clock, by)
    await queries.save(sql, tournament, clock)


async def _load_night(sql: Sql, request: Request, night_id: int, *, moderator: bool) -> Night:
    night = await nights.load(sql, night_id)
    if night is None or night.server != request.server:
        raise Refusal(TournamentReason.NO_NIGHT)
    _require_may_cancel(request, night.host, moderator=moderator)
    return night


def _require_may_cancel(request: Request, host: Member, *, moderator: bool) -> None:
    if not moderator:
        requests.require_host(request, host, TournamentReason.NOT_YOURS_TO_CANCEL)
