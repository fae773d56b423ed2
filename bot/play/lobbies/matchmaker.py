"""Opening a lobby, joining it and leaving it. Each change is one transaction.

A lobby is where members gather before a game. Its host is the member who opened it, and its "terms"
are its rules and length. A "draft" is a lobby that is held back until its host leaves another game.
"""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import TYPE_CHECKING

from bot.engine.level import Level
from bot.engine.rules import Length
from bot.engine.variants import Variant
from bot.model.lobby import Guest, Lobby, LobbyKind, Stage
from bot.model.member import Member, Person
from bot.model.messages import PostedMessage
from bot.model.notice import Topic
from bot.model.place import Place
from bot.play import hooks, limits
from bot.play.clock import MINUTE, monotonic
from bot.play.lobbies import lobby_rules, open_lobbies
from bot.play.lobbies.pings import PingLimits
from bot.play.lobbies.starting import LobbyOutcome, save_or_start, start_game
from bot.play.refusals import Reason, Refusal
from bot.play.request import Request
from bot.play.servers.retention import store_server
from bot.play.servers.settings import choose_terms, variants
from bot.store import lobbies, members, servers, tables
from bot.store.database import Sql
from bot.store.records import games

if TYPE_CHECKING:
    from bot.play.services import Services


class Matchmaker:
    def __init__(self, services: "Services") -> None:
        self._services, self._db, self._clock = services, services.db, services.clock
        self._challenges = limits.Meter(MINUTE, monotonic)
        self._pings = PingLimits()

    async def challenge(
        self,
        request: Request,
        opponents: Sequence[Person],
        bot: Person,
        rules: str | None = None,
        length: Length | None = None,
        level: Level = Level.CASUAL,
        usual_length: Length = Length.FULL,
    ) -> LobbyOutcome:
        """Open a lobby, or accept the opponent's challenge if they have already made one."""
        lobby_rules.check_opponents(request.person, opponents, bot)
        async with self._begin_challenge(request) as (sql, host):
            await store_server(sql, request.server, self._clock)
            variant, chosen = await choose_terms(sql, request.server, rules, length, usual_length)
            invited = [await members.remember(sql, request.server, each) for each in opponents]
            for theirs in await self._own_lobbies(sql, request):
                if theirs.kind is LobbyKind.DUEL and invited == [theirs.host]:
                    if (rules and variant != theirs.variant) or length not in (None, theirs.length):
                        raise Refusal(Reason.CROSSED, name=theirs.host.name)
                    return await self._accept(sql, request, theirs, host, theirs.terms)
            lobby = _new_lobby(request, host, invited, variant, chosen)
            lobby.level, lobby.length_chosen = level, length is not None
            return await self._open(sql, request, lobby)

    async def find_opponent(self, request: Request) -> LobbyOutcome:
        """Join an open lobby here, or else open one on the server's usual terms."""
        async with self._begin_challenge(request) as (sql, member):
            lobby = await self._lobby_to_join(sql, request.place, member)
            if lobby and lobby.host.id == member.id:
                if lobby.awaits_host:  # the host is here after all, so give them longer to start
                    lobby_rules.restart_countdown(lobby, self._clock)
                    await open_lobbies.save_with_deadline(sql, lobby, self._clock)
                return LobbyOutcome(lobby, changed=False)
            if lobby:
                return await self._accept(sql, request, lobby, member, lobby.terms)
            await store_server(sql, request.server, self._clock)
            variant, length = await choose_terms(sql, request.server, None)
            lobby = _new_lobby(request, member, [], variant, length)
            lobby.host_waits = True
            return await self._open(sql, request, lobby)

    async def rematch(self, request: Request, number: int) -> LobbyOutcome:
        """Open a rematch of a game, or accept the rematch if another player has opened it."""
        async with self._begin_challenge(request) as (sql, host):
            game = await games.load(sql, request.server, number)
            if game is None or host.id not in [player.id for player in game.players]:
                raise Refusal(Reason.NOT_YOUR_REMATCH)
            for theirs in await self._own_lobbies(sql, request):
                if theirs.rematch_of == number:
                    return await self._accept(sql, request, theirs, host, terms=0)
            invited = [p for p in game.players if p.id != host.id and not p.forgotten]
            if not invited:
                raise Refusal(Reason.NOBODY_TO_REMATCH)
            lobby = _new_lobby(request, host, invited, game.variant, game.length)
            lobby.rematch_of, lobby.level = number, game.level
            return await self._open(sql, request, lobby)

    async def accept(self, request: Request, lobby_id: int, terms: int) -> LobbyOutcome:
        """Accept an invitation, or join an open lobby. For a draft's host, open the draft."""
        async with self._db.transaction() as sql:
            lobby = await open_lobbies.find(sql, request.place, lobby_id, self._clock)
            member = await members.remember(sql, request.server, request.person)
            if lobby.draft and member.id == lobby.host.id:
                return await self._open(sql, request, lobby)
            return await self._accept(sql, request, lobby, member, terms)

    async def leave(self, request: Request, lobby_id: int) -> LobbyOutcome:
        async with self._db.transaction() as sql:
            lobby = await open_lobbies.find(sql, request.place, lobby_id, self._clock)
            if lobby.has_declined(request.person.user):
                return LobbyOutcome(lobby, changed=False)
            host, guest = lobby.host, lobby.guest(request.person.user)
            lobby_rules.leave(lobby, request.person)
            if guest and guest.member != host and lobby.kind is not LobbyKind.OPEN:
                self._pings.note_declined(lobby, guest.member)
            if lobby.awaits_host and lobby.host != host:
                lobby_rules.restart_countdown(lobby, self._clock)
                await self._ping_host(sql, request.new_post, lobby)
            return await save_or_start(self._services, sql, request, lobby)

    async def find(self, request: Request, lobby_id: int) -> Lobby:
        """Return a lobby that is still waiting in the request's channel, or refuse the request."""
        return await open_lobbies.find(self._db.live, request.place, lobby_id, self._clock)

    async def waiting(self, lobby_id: int) -> Lobby | None:
        """Return the lobby, unless it has closed."""
        return await lobbies.load(self._db.live, lobby_id)

    async def expire(self, lobby_id: int) -> None:
        """Act on the end of a lobby's countdown, or move that end later if the bot was offline."""
        clock = self._clock
        async with self._db.transaction() as sql:
            lobby = await lobbies.load(sql, lobby_id)
            if lobby is None:
                await lobbies.delete_if_open(sql, lobby_id)  # any such row is unreadable
            elif lobby.expires_at > clock.now():
                return
            elif (left := lobby_rules.seconds_left(lobby, clock)) > 0:
                lobby.expires_at, lobby.downtime = clock.now() + left, clock.downtime
                await open_lobbies.save_with_deadline(sql, lobby, self._clock)
            elif lobby.awaits_host:
                await self._replace_host(sql, lobby)
            else:
                lobby.expires_at = clock.now()  # the message's edit is retried for a day from now
                await open_lobbies.close(sql, lobby, Stage.EXPIRED)

    @asynccontextmanager
    async def _begin_challenge(self, request: Request) -> AsyncIterator[tuple[Sql, Member]]:
        """Begin a transaction to open a lobby, and yield it with the member who asked.

        Refuse a member who has made too many challenges in the last minute.
        """
        if self._challenges.count(request.person.user) > limits.CHALLENGES_A_MINUTE:
            raise Refusal(Reason.TOO_MANY_CHALLENGES)
        async with self._db.transaction() as sql:
            yield sql, await members.remember(sql, request.server, request.person)

    async def _own_lobbies(self, sql: Sql, request: Request) -> list[Lobby]:
        return await open_lobbies.of_user(sql, request.place, request.person.user, self._clock)

    async def _open(self, sql: Sql, request: Request, lobby: Lobby) -> LobbyOutcome:
        """Check a new lobby and save it, or start its game at once if nobody has to accept."""
        invited = [guest.member for guest in lobby.guests[1:]]
        await hooks.check_players(self._services, sql, lobby.server, lobby.host, invited)
        self._pings.check(lobby)  # for a draft too, so that nobody leaves a game in vain
        await open_lobbies.make_room(sql, lobby)
        lobby_rules.restart_countdown(lobby, self._clock)
        settings = await servers.settings_of(sql, lobby.server)
        lobby.language = settings.language_for(request.language)
        seated_at = await tables.seated_at(sql, lobby.server, lobby.channel, lobby.host.user)
        lobby.draft = seated_at is not None
        # If the house rules have since been changed or deleted, show the lobby before starting.
        outdated = lobby.variant not in await variants(sql, lobby.server)
        if lobby_rules.is_ready(lobby) and not (lobby.draft or outdated):
            await start_game(self._services, sql, request, lobby)
            return LobbyOutcome(lobby, is_new=True, started=True)
        if not lobby.draft:
            lobby.posted = request.response
            self._pings.choose(sql, lobby)
        await open_lobbies.save_with_deadline(sql, lobby, self._clock)
        return LobbyOutcome(lobby, is_new=True, seated_at=seated_at)

    async def _lobby_to_join(self, sql: Sql, place: Place, member: Member) -> Lobby | None:
        """Return the best open lobby here that the member is in, or is allowed to join."""
        for lobby in await open_lobbies.with_a_seat(sql, place, member.user, self._clock):
            with suppress(Refusal):  # a ban or a block keeps the member out of this one
                if member.id not in [player.id for player in lobby.players]:
                    await hooks.check_players(
                        self._services, sql, lobby.server, member, lobby.players
                    )
                return lobby
        return None

    async def _ping_host(self, sql: Sql, post: PostedMessage | None, lobby: Lobby) -> None:
        """Ping the host, to say that the lobby is waiting for them to press Start."""
        await open_lobbies.ping(sql, post, lobby, Topic.JOINED, [lobby.host], self._clock.now())

    async def _replace_host(self, sql: Sql, lobby: Lobby) -> None:
        """Drop a host who has not answered, and tell the next member that the lobby is theirs."""
        lobby_rules.vacate(lobby, lobby.guests[0])
        lobby_rules.restart_countdown(lobby, self._clock)
        lobby.passed_on = True
        await open_lobbies.save_with_deadline(sql, lobby, self._clock)
        await self._ping_host(sql, lobby.posted and lobby.posted.for_a_new_post(), lobby)

    async def _accept(
        self, sql: Sql, request: Request, lobby: Lobby, member: Member, terms: int
    ) -> LobbyOutcome:
        """Record that the member will play, and start the game if the lobby is then ready."""
        guest = lobby_rules.admit(lobby, member, terms)
        if guest.accepted:
            return LobbyOutcome(lobby, changed=False)
        await hooks.check_players(self._services, sql, lobby.server, member, lobby.players)
        if seated_at := await tables.seated_at(sql, lobby.server, lobby.channel, member.user):
            return LobbyOutcome(lobby, changed=False, seated_at=seated_at)
        awaited_host, lobby.passed_on = lobby.awaits_host, False
        guest.member, guest.accepted, guest.spared = member, True, False
        self._pings.note_accepted(lobby, member)
        if lobby.awaits_host and not awaited_host:
            lobby_rules.restart_countdown(lobby, self._clock)
            if member.id not in lobby.called_by:  # or rejoining could pester the host with pings
                lobby.called_by.append(member.id)
                await self._ping_host(sql, request.new_post, lobby)
        return await save_or_start(self._services, sql, request, lobby)


def _new_lobby(
    request: Request, host: Member, invited: list[Member], rules: Variant, length: Length
) -> Lobby:
    kind = {0: LobbyKind.OPEN, 1: LobbyKind.DUEL}.get(len(invited), LobbyKind.PARTY)
    guests = [Guest(host, accepted=True), *(Guest(each, each.is_bot) for each in invited)]
    return Lobby(request.id, request.server, request.channel, 0, kind, rules, length, guests)
