"""Lobbies, from the challenge to the deal. Each use case is one transaction."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from cachetools import TTLCache

from bot.engine.rules import Length
from bot.engine.variants import Variant
from bot.model.handle import Handle, newest
from bot.model.lobby import Guest, Kind, Lobby, Stage
from bot.model.member import Member, Person
from bot.model.notice import Notice, Topic
from bot.play import limits, lobby_rules, seating
from bot.play.clock import MINUTE, Clock, steady
from bot.play.house import find_variant
from bot.play.refusals import Refusal, Why
from bot.play.request import Request
from bot.play.view import TableView, table_view
from bot.store import games, lobbies, members, notices, servers, tables
from bot.store.database import Database, Sql

LOBBY_MINUTES = 10
QUIET_MINUTES = 30
"""How long a host's unanswered challenge keeps their next from pinging the same member."""


@dataclass(slots=True)
class Arranged:
    """What came of a request in a lobby."""

    lobby: Lobby
    changed: bool = True
    fresh: bool = False
    """Whether the lobby has no message yet."""
    pings: list[Member] = field(default_factory=list)
    table: TableView | None = None
    others: list[Lobby] = field(default_factory=list)
    """Lobbies that changed on the way."""
    seated_at: int | None = None
    """The table that the member must leave first. The request has had no effect."""


class Matchmaker:
    def __init__(self, db: Database, clock: Clock, new_seed: Callable[[], bytes]) -> None:
        self._db, self._clock, self._new_seed = db, clock, new_seed
        self._challenges = limits.Meter(MINUTE, steady)
        self._pinged: TTLCache[tuple[int, int], bool] = TTLCache(
            100_000, QUIET_MINUTES * MINUTE, steady
        )

    async def challenge(
        self,
        request: Request,
        opponents: Sequence[Person],
        bot: Person,
        rules: str | None = None,
        length: Length | None = None,
    ) -> Arranged:
        lobby_rules.check_opponents(request.person, opponents, bot)
        async with self._opening(request) as (sql, host):
            variant = await find_variant(sql, request.server, rules)
            invited = [await members.remember(sql, request.server, each) for each in opponents]
            for theirs in await self._lobbies_of(sql, request, host):
                if theirs.kind is Kind.DUEL and invited == [theirs.host]:
                    if (rules and variant != theirs.variant) or length not in (None, theirs.length):
                        raise Refusal(Why.CROSSED, name=theirs.host.name)
                    return await self._accept(sql, request, theirs, host, theirs.terms)
            length = length or (await servers.settings_of(sql, request.server)).length
            arranged = await self._open(
                sql, request, self._lobby(request, host, invited, variant, length)
            )
        return self._hush(arranged)

    async def rematch(self, request: Request, number: int) -> Arranged:
        """The first player to ask hosts it. For any other, asking is accepting."""
        async with self._opening(request) as (sql, host):
            game = await games.load(sql, request.server, number)
            if game is None or host.id not in [player.id for player in game.players]:
                raise Refusal(Why.NOT_YOUR_REMATCH)
            for theirs in await self._lobbies_of(sql, request, host):
                if theirs.rematch_of == number:
                    return await self._accept(sql, request, theirs, host, terms=0)
            invited = [p for p in game.players if p.id != host.id and not p.forgotten]
            if not invited:
                raise Refusal(Why.NOBODY_TO_REMATCH)
            lobby = self._lobby(request, host, invited, game.variant, game.length)
            lobby.rematch_of = number
            arranged = await self._open(sql, request, lobby)
        return self._hush(arranged)

    async def accept(self, request: Request, lobby_id: int, terms: int) -> Arranged:
        """Accept or join. From the host of a draft, it means "open it now"."""
        async with self._hold(request, lobby_id) as (sql, lobby):
            member = await members.remember(sql, request.server, request.person)
            if not (lobby.draft and member.id == lobby.host.id):
                return await self._accept(sql, request, lobby, member, terms)
            arranged = await self._open(sql, request, lobby)
        return self._hush(arranged)

    async def leave(self, request: Request, lobby_id: int) -> Arranged:
        async with self._hold(request, lobby_id) as (sql, lobby):
            lobby_rules.leave(lobby, request.person)
            return await self._settle(sql, request, lobby)

    async def add_bot(self, request: Request, lobby_id: int, bot: Person) -> Arranged:
        async with self._hold(request, lobby_id, as_host=True) as (sql, lobby):
            lobby_rules.add_bot(lobby, await members.remember(sql, request.server, bot))
            return await self._settle(sql, request, lobby)

    async def start(self, request: Request, lobby_id: int) -> Arranged:
        async with self._hold(request, lobby_id, as_host=True) as (sql, lobby):
            lobby_rules.check_start(lobby)
            return await self._settle(sql, request, lobby, start=True)

    async def cancel(self, request: Request, lobby_id: int) -> Arranged:
        async with self._hold(request, lobby_id, as_host=True) as (sql, lobby):
            return Arranged(await _close(sql, lobby, Stage.CANCELLED))

    async def set_terms(
        self, request: Request, lobby_id: int, rules: str | None, length: Length | None
    ) -> Arranged:
        async with self._hold(request, lobby_id, as_host=True) as (sql, lobby):
            variant = await find_variant(sql, lobby.server, rules) if rules else lobby.variant
            terms = variant, length or lobby.length
            if terms == (lobby.variant, lobby.length):
                return Arranged(lobby, changed=False)
            asked_again = lobby_rules.set_terms(lobby, *terms)
            arranged = await self._settle(sql, request, lobby)
            arranged.pings = asked_again
            if asked_again:
                await self._ask_again(sql, request, lobby, asked_again)
            return arranged

    async def look(self, request: Request, lobby_id: int) -> Lobby:
        return self._checked(request, await lobbies.load(self._db.live, lobby_id))

    async def expire(self, lobby_id: int) -> Lobby | None:
        async with self._db.transaction() as sql:
            lobby = await lobbies.load(sql, lobby_id)
            if lobby is None:
                await lobbies.delete_if_open(sql, lobby_id)  # then it is there, but unreadable
            elif lobby.expires_at <= self._clock.now():
                lobby.expires_at = self._clock.now()  # a day of tries to show it starts now
                return await _close(sql, lobby, Stage.EXPIRED)
        return None

    async def note_copy(self, lobby_id: int, copy: Handle) -> None:
        async with self._db.transaction() as sql:
            if lobby := await lobbies.load(sql, lobby_id, even_closed=True):
                lobby.copy = newest(lobby.copy, copy)
                await lobbies.save(sql, lobby)

    @asynccontextmanager
    async def _opening(self, request: Request) -> AsyncIterator[tuple[Sql, Member]]:
        if self._challenges.count(request.person.user) > limits.CHALLENGES_A_MINUTE:
            raise Refusal(Why.TOO_MANY_CHALLENGES)
        async with self._db.transaction() as sql:
            await servers.enter(sql, request.server)
            yield sql, await members.remember(sql, request.server, request.person)

    @asynccontextmanager
    async def _hold(
        self, request: Request, lobby_id: int, *, as_host: bool = False
    ) -> AsyncIterator[tuple[Sql, Lobby]]:
        async with self._db.transaction() as sql:
            lobby = self._checked(request, await lobbies.load(sql, lobby_id))
            if as_host and lobby.draft:
                raise Refusal(Why.LOBBY_OVER)
            if as_host:
                lobby_rules.check_host(lobby, request.person)
            yield sql, lobby

    def _checked(self, request: Request, lobby: Lobby | None) -> Lobby:
        here = lobby and lobby.place == request.place
        if lobby is None or not here or lobby.expires_at <= self._clock.now():
            raise Refusal(Why.LOBBY_OVER)
        return lobby

    async def _lobbies_of(self, sql: Sql, request: Request, member: Member) -> list[Lobby]:
        return [
            lobby
            for lobby in await lobbies.with_guest(sql, request.server, member)
            if lobby.channel == request.channel and not lobby.draft
            if lobby.expires_at > self._clock.now()
        ]

    def _lobby(
        self, request: Request, host: Member, invited: list[Member], rules: Variant, length: Length
    ) -> Lobby:
        kind = {0: Kind.OPEN, 1: Kind.DUEL}.get(len(invited), Kind.PARTY)
        guests = [Guest(host, accepted=True), *(Guest(each, each.is_bot) for each in invited)]
        return Lobby(request.id, request.server, request.channel, 0, kind, rules, length, guests)

    async def _open(self, sql: Sql, request: Request, lobby: Lobby) -> Arranged:
        replaced = await _make_room(sql, lobby)
        lobby.expires_at = self._clock.now() + LOBBY_MINUTES * MINUTE
        seated_at = await tables.seated_at(sql, lobby.server, lobby.channel, lobby.host.user)
        lobby.draft = seated_at is not None
        if not (lobby.draft or lobby_rules.is_ready(lobby)):  # the answer is then this lobby
            lobby.copy = request.response
            invited = (guest.member.id for guest in lobby.guests if not guest.accepted)
            lobby.to_ping = [key for key in invited if (lobby.host.id, key) not in self._pinged]
        arranged = await self._settle(sql, request, lobby)
        arranged.fresh, arranged.seated_at = True, seated_at
        arranged.others += replaced
        return arranged

    def _hush(self, arranged: Arranged) -> Arranged:
        """Keep the host from pinging the same members again, until they say yes."""
        lobby = arranged.lobby
        arranged.pings = [g.member for g in lobby.guests if g.member.id in lobby.to_ping]
        self._pinged.update({(lobby.host.id, key): True for key in lobby.to_ping})
        return arranged

    async def _ask_again(
        self, sql: Sql, request: Request, lobby: Lobby, asked: list[Member]
    ) -> None:
        copy = request.response and request.response.for_a_new_post()
        notice = Notice(lobby.place, Topic.ASKED_AGAIN, lobby.id, self._clock.now(), copy, asked)
        await notices.withdraw_pings(sql, lobby.id)
        await notices.add(sql, notice)

    async def _accept(
        self, sql: Sql, request: Request, lobby: Lobby, member: Member, terms: int
    ) -> Arranged:
        guest = lobby_rules.admit(lobby, member, terms)
        if guest.accepted:
            return Arranged(lobby, changed=False)
        if seated_at := await tables.seated_at(sql, lobby.server, lobby.channel, member.user):
            return Arranged(lobby, changed=False, seated_at=seated_at)
        guest.member, guest.accepted = member, True
        self._pinged.pop((lobby.host.id, member.id), None)
        return await self._settle(sql, request, lobby)

    async def _settle(
        self, sql: Sql, request: Request, lobby: Lobby, *, start: bool = False
    ) -> Arranged:
        """Save the lobby, or start its game if it is ready."""
        waiting = lobby.stage is Stage.WAITING and not lobby.draft
        if not (waiting and (start or lobby_rules.is_ready(lobby))):
            sql.afterwards.append(lambda: self._clock.wake_by(lobby.expires_at))
            return Arranged(await seating.keep(sql, lobby))
        await _close(sql, lobby, Stage.STARTED)
        table = await seating.deal(sql, lobby, self._new_seed(), self._clock, request)
        arranged = Arranged(lobby, table=table_view(table))
        for player in lobby.players:
            if not player.is_bot:
                arranged.others += await seating.withdraw(sql, lobby.server, player, lobby.channel)
        return arranged


async def _close(sql: Sql, lobby: Lobby, stage: Stage) -> Lobby:
    lobby.stage = stage
    return await seating.keep(sql, lobby)


async def _make_room(sql: Sql, new: Lobby) -> list[Lobby]:
    """Close the host's lobbies that the new one repeats, and hold them to their limit."""

    def invited(lobby: Lobby) -> set[int]:
        return set() if lobby.kind is Kind.OPEN else {guest.member.id for guest in lobby.guests}

    hosted = await lobbies.with_guest(sql, new.server, new.host)
    hosted = [old for old in hosted if old.host.id == new.host.id and old.id != new.id]
    repeated = [
        old
        for old in hosted
        if old.channel == new.channel and (old.draft or invited(old) == invited(new))
    ]
    if len(hosted) - len(repeated) >= limits.OPEN_LOBBIES:
        raise Refusal(Why.TOO_MANY_LOBBIES)
    return [await _close(sql, old, Stage.REPLACED) for old in repeated]
