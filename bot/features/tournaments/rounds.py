"""The steps from one phase to the next. Each runs in its caller's transaction."""

import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from hashlib import blake2s

from discord.utils import time_snowflake

from bot.delivery.feature import Feature
from bot.features.tournaments import placing, posts, queries, titles
from bot.features.tournaments.bracket import DecidedBy, Decision
from bot.features.tournaments.model import ENTRANTS_FOR_A_TITLE, Phase, Tournament, TournamentTopic
from bot.model.member import Member
from bot.model.table import Closing, Table
from bot.play.clock import Clock
from bot.play.services import Services
from bot.play.tables import opening
from bot.store import notices, servers, tables
from bot.store.database import Sql


@dataclass(frozen=True, kw_only=True)
class FollowsTournaments(Feature):
    """A feature with one more hook, which runs in the transaction that crowns a champion."""

    champion_crowned: Callable[[Services, Sql, Tournament, Member], Awaitable[None]]
    """Not called if the champion's title is withheld, because one of their games is void."""


def new_id(clock: Clock) -> int:
    """Make an ID that sorts among Discord's own."""
    return time_snowflake(datetime.fromtimestamp(clock.now(), UTC)) | secrets.randbits(21)


async def deal(services: Services, sql: Sql, tournament: Tournament) -> None:
    """Draw the next round and open its tables, or end the tournament if too few are left."""
    if tournament.bracket.is_over():
        await _end_tournament(services, sql, tournament)
        return
    seed, first_table = services.new_seed(), new_id(services.clock)
    tournament.rounds = rounds = tournament.bracket.drawn(seed, first_table).rounds
    members, terms = tournament.members, (tournament.variant, tournament.options.length)
    settings, dealt = await servers.settings_of(sql, tournament.server), []
    for number, pairing in enumerate(rounds[-1].pairings, start=1):
        players = [members[player] for player in pairing.players]
        # A finished game's seed is no secret, so it must tell nothing of the other tables' seeds.
        own_seed = blake2s(number.to_bytes(2), key=seed[:32]).digest()
        table = opening.deal(settings, pairing.table, tournament.place, players, *terms, own_seed)
        table.language = tournament.language
        table.seat_group, table.has_idle_timer = tournament.id, False
        place = placing.TableInBracket(tournament.id, len(rounds), number, rounds[-1].is_final)
        placing.set_place_in_bracket(table, place)
        dealt.append(table)
    await opening.open_tables(services, sql, dealt)
    # Keep the tables in memory. Loading them all at once to post them would delay presses.
    sql.on_commit += [partial(services.live_tables.keep, table) for table in dealt]
    tournament.enter_phase(Phase.DEALING, services.clock)


async def start_clock(sql: Sql, tournament: Tournament, clock: Clock) -> None:
    """Start the round's clock, and ping everyone whose pairing is undecided."""
    tournament.enter_phase(Phase.PLAYING, clock)
    tournament.reminded = False
    players = tournament.rounds[-1].contenders
    await posts.ping(sql, tournament, TournamentTopic.ROUND, players, clock)


async def remind(sql: Sql, tournament: Tournament, clock: Clock) -> None:
    """Ping the players who will be out unless they press before the round ends."""
    tournament.reminded = True
    absent = await _yet_to_play(sql, tournament)
    await posts.ping(sql, tournament, TournamentTopic.REMINDER, absent, clock)


async def _yet_to_play(sql: Sql, tournament: Tournament) -> list[int]:
    players = [each.claimant for each in tournament.rounds[-1].undecided if each.claimant]
    for table in await tables.load_all(sql, list(tournament.in_play)):
        seats = (table.seats[number] for number in table.game.still_in)
        players += [seat.member.id for seat in seats if not seat.pressed]
    return players


async def table_ended(services: Services, sql: Sql, table_id: int, table: Table | None) -> None:
    """Decide who goes on from a tournament's table that has ended or cannot be read."""
    place = table and placing.place_in_bracket(table)
    if table and not place:
        return
    tournament = await queries.in_channel_of(sql, table_id)
    if tournament is None or tournament.over or table_id not in tournament.in_play:
        return
    if table and place:
        decision = placing.decision_at(table, tournament.dropped_out)
        placing.set_place_in_bracket(table, place._replace(decision=decision))
    else:
        decision = placing.by_lot(tournament.in_play[table_id], tournament.bracket)
    tournament.decide(table_id, decision)
    if table and table.closing is Closing.THREAD_GONE and tournament.bracket.is_over():
        # Pause to learn whether the thread's channel was deleted too. If so, nobody is crowned.
        tournament.enter_phase(Phase.PAUSE, services.clock)
    else:
        await end_if_decided(services, sql, tournament)
    await queries.save(sql, tournament, services.clock)


async def drop_out(services: Services, sql: Sql, tournament: Tournament, entrant: Member) -> None:
    """Take an entrant out after the start. `games.unseat_dropouts` then ends their game."""
    tournament.dropped_out += (entrant.id,)
    for pairing in tournament.rounds[-1].undecided:
        if pairing.claimant == entrant.id:
            tournament.decide(pairing.table, Decision(DecidedBy.NOBODY, gave_up=pairing.players))
            await end_if_decided(services, sql, tournament)


async def end_if_decided(services: Services, sql: Sql, tournament: Tournament) -> None:
    """End the round if all its pairings are decided, and with the last round the tournament."""
    if tournament.bracket.is_over():
        await _end_tournament(services, sql, tournament)
    elif not tournament.rounds[-1].undecided:
        await _leave_phase(sql, tournament, Phase.PAUSE, services.clock)


async def _leave_phase(sql: Sql, tournament: Tournament, next_phase: Phase, clock: Clock) -> None:
    """Withdraw the pings of the sign-up or round that is ending, and enter the next phase."""
    await notices.withdraw_pings(sql, tournament.id)
    tournament.enter_phase(next_phase, clock)


async def call_off(
    sql: Sql, tournament: Tournament, phase: Phase, clock: Clock, by: Member | None = None
) -> None:
    """End the tournament early, and ping those who are still in.

    `phase` says why it ends, and `by` is the member who cancelled it, if one did.
    """
    await _leave_phase(sql, tournament, phase, clock)
    if tournament.in_play:
        tournament.deadline = clock.now()  # so that `deadlines.tick` closes the tables at once
    players = [each for each in tournament.bracket.still_in() if not by or each != by.id]
    await posts.announce(sql, tournament, TournamentTopic.CALLED_OFF, players, clock, by)


def _last_to_be_in(tournament: Tournament) -> list[int]:
    """List whom to tell that there is no champion: any survivor, and each table with no winner."""
    unwon = (each for each in tournament.rounds[-1].pairings if each.winner is None)
    return [*tournament.bracket.survivors(), *(player for each in unwon for player in each.players)]


async def _end_tournament(services: Services, sql: Sql, tournament: Tournament) -> None:
    """End the tournament and announce the result. Any champion gets a title and a trophy."""
    clock, winner = services.clock, tournament.bracket.champion()
    await _leave_phase(sql, tournament, Phase.WON if winner else Phase.DESERTED, clock)
    called = [winner] if winner else _last_to_be_in(tournament)
    await posts.announce(sql, tournament, TournamentTopic.CHAMPION, called, clock)
    if not winner:
        return
    champion = tournament.champion = tournament.members[winner]
    if len(tournament.entrants) >= ENTRANTS_FOR_A_TITLE:
        await titles.award(services, sql, tournament, champion)
    if await titles.has_void_game(sql, tournament.server, tournament.id):
        return
    for feature in services.features:
        if isinstance(feature, FollowsTournaments):
            await feature.champion_crowned(services, sql, tournament, champion)
