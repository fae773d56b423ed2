"""What happens at a tournament's deadlines. Each step can be repeated, so a kill loses nothing."""

from functools import partial

from bot.delivery.services import BotServices
from bot.features.tournaments import games, placing, queries, repairs, rounds, signups
from bot.features.tournaments.bracket import DecidedBy
from bot.features.tournaments.model import LAST_CALL_SECONDS, TOURNAMENT_ROWS, Phase, Tournament
from bot.model.messages import MessageKey
from bot.play.clock import Clock
from bot.play.services import Services
from bot.store import messages, notices, tables
from bot.store.database import Sql

_FINISHING = Phase.TIME_UP, Phase.CANCELLED  # these stay due until `_finish_games` has run


async def tick(services: BotServices, tournament_id: int) -> None:
    """Act on whatever is due. Calling this early, or twice, does no harm."""
    clock = services.clock
    await services.db.flush()  # so that the database knows which tables have been shown
    async with services.db.transaction() as sql:
        tournament = await queries.load(sql, tournament_id)
        if tournament is None or await _can_be_deleted(sql, tournament, clock):
            await notices.withdraw_pings(sql, tournament_id)
            await messages.delete(sql, MessageKey(TOURNAMENT_ROWS, tournament_id))
            return
        if tournament.awaits_a_set_start and clock.is_down:  # nobody could join, or play
            await queries.postpone(sql, tournament_id, clock.now() + signups.RECHECK_SECONDS)
            return
        is_due = await _advance(services, sql, tournament)
    if not tournament.over:
        await games.unseat_dropouts(services, tournament)  # in case a kill cut that short
    if tournament.phase is Phase.PLAYING:
        set_deadline = partial(games.set_deadline, tournament.deadline)
        await games.change_each(services, tournament, set_deadline)
    elif is_due and tournament.phase in _FINISHING:
        await _finish_games(services, tournament)


async def _advance(services: BotServices, sql: Sql, tournament: Tournament) -> bool:
    """Take any step that is due, and save. Return whether the phase's deadline had come."""
    clock, old_phase, old_deadline = services.clock, tournament.phase, tournament.deadline
    _correct_deadline(tournament, clock)
    if is_due := clock.now() >= tournament.deadline:
        await _end_phase(services, sql, tournament)
    elif clock.now() >= tournament.remind_at:
        remind = signups.remind if tournament.phase is Phase.SIGN_UP else rounds.remind
        await remind(sql, tournament, clock)
    if 0 < tournament.repair_at <= clock.now():
        await repairs.try_again(services, sql, tournament)
    is_new_phase = tournament.phase is not old_phase
    # A phase that is only waiting keeps setting itself new deadlines, which members never see.
    is_waiting = tournament.over or (is_due and old_phase is not Phase.SIGN_UP)
    moved = tournament.deadline != old_deadline and not (is_new_phase or is_waiting)
    if moved:
        await notices.renew_pings(sql, tournament.id)  # they show the deadline
    await queries.save(sql, tournament, clock, redraw=moved or is_new_phase)
    return is_due


async def _can_be_deleted(sql: Sql, tournament: Tournament, clock: Clock) -> bool:
    if not tournament.over or clock.now() < tournament.changed_at + tournament.phase_seconds:
        return False
    # After a long outage, a cancelled tournament may still have tables to close.
    return tournament.in_play.keys().isdisjoint(await tables.live_in(sql, tournament.place))


def _correct_deadline(tournament: Tournament, clock: Clock) -> None:
    """Allow for an outage, or a clock that went back. Neither moves a set start."""
    if tournament.has_countdown:
        tournament.deadline += clock.downtime_since(tournament.downtime)
        tournament.downtime = clock.downtime
    latest = clock.now() + tournament.phase_seconds
    if tournament.awaits_a_set_start:
        latest = max(tournament.options.starts_at, clock.now() + LAST_CALL_SECONDS)
    tournament.deadline = min(tournament.deadline, latest)


async def _end_phase(services: Services, sql: Sql, tournament: Tournament) -> None:
    """Go on to the next phase, or set a new deadline if this phase must wait."""
    clock = services.clock
    match tournament.phase:
        case Phase.SIGN_UP:
            await signups.close(services, sql, tournament)
        case _ if tournament.awaits_its_result and not await queries.is_shown(sql, tournament.id):
            # Showing the bracket first finds out whether the channel has been deleted.
            tournament.enter_phase(Phase.PAUSE, clock)
        case Phase.PAUSE:
            await rounds.deal(services, sql, tournament)
        case Phase.DEALING if await queries.are_tables_shown(sql, list(tournament.in_play)):
            await rounds.start_clock(sql, tournament, clock)
        case Phase.PLAYING:
            tournament.phase = Phase.TIME_UP
            await notices.renew_pings(sql, tournament.id)  # they now say that time is up
        case phase if phase not in _FINISHING:
            tournament.enter_phase(phase, clock)  # nothing to do yet, so check again later


async def _finish_games(services: Services, before: Tournament) -> None:
    """Close a cancelled tournament's games, or put a round's games on Auto when time is up."""
    close = partial(games.close_cancelled, before.cancelled_by)
    change = close if before.over else games.lock_on_auto
    unreadable = await games.change_each(services, before, change)
    async with services.db.transaction() as sql:
        tournament = await queries.load(sql, before.id)
        if tournament is None or tournament.phase is not before.phase:
            return
        tournament.enter_phase(tournament.phase, services.clock)
        decided = not tournament.over and _decide_stuck_pairings(tournament, unreadable)
        if decided:
            await rounds.end_if_decided(services, sql, tournament)
        await queries.save(sql, tournament, services.clock, redraw=decided)


def _decide_stuck_pairings(tournament: Tournament, unreadable: list[int]) -> bool:
    """Decide unclaimed walkovers and damaged tables. Return whether there were any."""
    undecided = tournament.rounds[-1].undecided
    for pairing in undecided:
        if walkover := pairing.decision:  # an undecided pairing has no other kind of decision
            lapsed = walkover._replace(decided_by=DecidedBy.NOBODY, winner=None)
            tournament.decide(pairing.table, lapsed)
        elif pairing.table in unreadable:
            tournament.decide(pairing.table, placing.by_lot(pairing, tournament.bracket))
    return tournament.rounds[-1].undecided != undecided
