"""What members ask of a tournament: to enter, leave or start it, and to find their table."""

from enum import Enum

from bot.features.tournaments import games, model, queries, rounds, signups
from bot.features.tournaments.bracket import DecidedBy, Pairing
from bot.features.tournaments.controls import TournamentReason
from bot.features.tournaments.model import Phase, Tournament
from bot.features.tournaments.schedule import nights
from bot.features.tournaments.schedule.nights import Night
from bot.model.member import Member
from bot.model.messages import newest
from bot.play import hooks
from bot.play.batching import batched
from bot.play.refusals import Refusal
from bot.play.request import Request
from bot.play.services import Services
from bot.store import members
from bot.store.database import Sql


async def join(services: Services, request: Request, tournament_id: int) -> None:
    if reason := (await _join_together(services, tournament_id, request)).get(request.id):
        raise Refusal(reason)


@batched
async def _join_together(
    services: Services, tournament_id: int, joins: list[Request]
) -> dict[int, Enum]:
    """Enter members in one transaction. Return why any were refused, by their request's ID."""
    async with services.db.transaction() as sql:
        tournament = _require_sign_up(await queries.load(sql, tournament_id))
        refused: dict[int, Enum] = {}
        admitted, asking = [], [request.person.user for request in joins]
        barred = await hooks.barred(services, sql, tournament.server, asking)
        users = {member.user for member in tournament.entrants}
        for request in joins:
            if request.server != tournament.server:
                refused[request.id] = TournamentReason.NO_TOURNAMENT
            elif request.person.user in barred:
                refused[request.id] = barred[request.person.user]
            elif request.person.user in users:
                refused[request.id] = TournamentReason.ENTERED_ALREADY
            elif len(users) >= model.MAX_ENTRANTS:
                refused[request.id] = TournamentReason.TOURNAMENT_FULL
            else:
                users.add(request.person.user)
                admitted.append(request.person)
                _note_press(tournament, request)
        if admitted:
            tournament.entrants += await members.remember_all(sql, tournament.server, admitted)
            await queries.save(sql, tournament, services.clock)
        return refused


async def leave(
    services: Services, request: Request, tournament_id: int, *, sure: bool
) -> Tournament:
    """Take the member out of the tournament. A host who leaves is still the host.

    After the start, leaving cannot be undone. So nothing changes then unless the member is `sure`,
    and the caller should ask them.
    """
    async with services.db.transaction() as sql:
        tournament = await load(sql, request, tournament_id)
        if tournament.over:
            raise Refusal(TournamentReason.NO_TOURNAMENT)
        entrant = tournament.entrant(request.person.user)
        if tournament.phase is Phase.SIGN_UP:
            if entrant is None:
                raise Refusal(TournamentReason.NOT_ENTERED)
            tournament.entrants.remove(entrant)
            _note_press(tournament, request)
        elif entrant is None or entrant.id not in tournament.bracket.still_in():
            raise Refusal(TournamentReason.NOT_STILL_IN)
        elif sure:
            await rounds.drop_out(services, sql, tournament, entrant)
        else:
            return tournament
        await queries.save(sql, tournament, services.clock)
    await games.unseat_dropouts(services, tournament)
    return tournament


async def start(
    services: Services, request: Request, tournament_id: int, *, moderator: bool = False
) -> Tournament:
    async with services.db.transaction() as sql:
        tournament = _require_sign_up(await load(sql, request, tournament_id))
        if not moderator:
            require_host(request, tournament.host, TournamentReason.NOT_TOURNAMENT_HOST)
        if len(tournament.entrants) < model.MIN_ENTRANTS:
            raise Refusal(TournamentReason.TOO_FEW_ENTRANTS)
        await signups.start(services, sql, tournament)
        _note_press(tournament, request)
        await queries.save(sql, tournament, services.clock)
        return tournament


def require_host(request: Request, host: Member, reason: TournamentReason) -> None:
    if host.forgotten:
        raise Refusal(TournamentReason.MODERATORS_ONLY)
    if request.person.user != host.user:
        raise Refusal(reason, name=host.name)


async def load(sql: Sql, request: Request, tournament_id: int) -> Tournament:
    """Return the tournament, or refuse if it is gone or is another server's."""
    tournament = await queries.load(sql, tournament_id)
    if tournament is None or tournament.server != request.server:
        raise Refusal(TournamentReason.NO_TOURNAMENT)
    return tournament


async def here(sql: Sql, request: Request) -> tuple[Tournament | None, Night | None]:
    """Return the channel's latest tournament and its weekly night.

    In a table's thread, these are the parent channel's, unless the thread has one of its own.
    """
    place = request.place
    found = await queries.latest_in(sql, place), await nights.in_channel(sql, place)
    if not any(found) and (parent := await queries.parent_of(sql, place)):
        return await queries.latest_in(sql, parent), await nights.in_channel(sql, parent)
    return found


async def check_in(services: Services, request: Request, tournament_id: int) -> Tournament:
    """Return the tournament, after claiming any walkover that is waiting for this member."""
    tournament = await load(services.db.live, request, tournament_id)
    if _walkover_for(tournament, request):  # most presses need no transaction
        async with services.db.transaction() as sql:
            tournament = await load(sql, request, tournament_id)
            if pairing := _walkover_for(tournament, request):
                assert pairing.decision
                decision = pairing.decision._replace(decided_by=DecidedBy.WALKOVER, absent=())
                tournament.decide(pairing.table, decision)
                await rounds.end_if_decided(services, sql, tournament)
                await queries.save(sql, tournament, services.clock)
    return tournament


def _note_press(tournament: Tournament, request: Request) -> None:
    """Store the press's token with this change. The outbox would need a second commit to do so."""
    tournament.posted = newest(tournament.posted, request.pressed)


def _require_sign_up(tournament: Tournament | None) -> Tournament:
    """Return the tournament, or refuse if its sign-up is not open."""
    if tournament is None or tournament.over:
        raise Refusal(TournamentReason.NO_TOURNAMENT)
    if tournament.phase is not Phase.SIGN_UP:
        raise Refusal(TournamentReason.TOURNAMENT_STARTED)
    return tournament


def _walkover_for(tournament: Tournament, request: Request) -> Pairing | None:
    """Return the pairing in which this member has a walkover to claim."""
    entrant = tournament.entrant(request.person.user)
    if entrant is None or tournament.phase not in (Phase.DEALING, Phase.PLAYING):
        return None
    return next((p for p in tournament.rounds[-1].pairings if p.claimant == entrant.id), None)
