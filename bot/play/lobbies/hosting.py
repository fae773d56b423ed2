"""What only a lobby's host, or a moderator, can do with it. Each function is one transaction."""

from bot.engine.rules import MIN_SEATS, Length
from bot.model.lobby import Lobby, Stage
from bot.model.member import Person
from bot.model.notice import Topic
from bot.play.lobbies import lobby_rules, open_lobbies
from bot.play.lobbies.starting import LobbyOutcome, save_or_start, start_game
from bot.play.refusals import Reason, Refusal
from bot.play.request import Request
from bot.play.servers.settings import choose_terms, find_variant
from bot.play.services import Services
from bot.store import members, tables
from bot.store.database import Sql


async def add_bot(services: Services, request: Request, lobby_id: int, bot: Person) -> LobbyOutcome:
    async with services.db.transaction() as sql:
        lobby = await _own_lobby(services, sql, request, lobby_id)
        lobby_rules.add_bot(lobby, await members.remember(sql, request.server, bot))
        if lobby.awaits_host:
            lobby_rules.restart_countdown(lobby, services.clock)
        return await save_or_start(services, sql, request, lobby)


async def start(services: Services, request: Request, lobby_id: int) -> LobbyOutcome:
    """Start the game with those who have accepted so far."""
    async with services.db.transaction() as sql:
        lobby = await _own_lobby(services, sql, request, lobby_id)
        if len(lobby.players) < MIN_SEATS:
            raise Refusal(Reason.TOO_FEW)
        await start_game(services, sql, request, lobby)
        return LobbyOutcome(lobby, started=True)


async def set_terms(
    services: Services, request: Request, lobby_id: int, rules: str | None, length: Length | None
) -> LobbyOutcome:
    """Change the lobby's rules or length, and ask those who had accepted to accept again."""
    async with services.db.transaction() as sql:
        lobby = await _own_lobby(services, sql, request, lobby_id)
        variant = await find_variant(sql, lobby.server, rules) if rules else lobby.variant
        lobby.length_chosen |= length is not None
        # Games with a hand have a default length of their own, used unless the host chose one.
        if not lobby.length_chosen and variant.duel.hand_size != lobby.variant.duel.hand_size:
            _, length = await choose_terms(sql, lobby.server, rules)
        terms = variant, length or lobby.length
        if terms == (lobby.variant, lobby.length):
            return LobbyOutcome(lobby, changed=False)
        asked = lobby_rules.set_terms(lobby, *terms)
        lobby_rules.restart_countdown(lobby, services.clock)
        outcome = await save_or_start(services, sql, request, lobby)
        if asked:
            now = services.clock.now()
            await open_lobbies.ping(sql, request.new_post, lobby, Topic.ASKED_AGAIN, asked, now)
        return outcome


async def cancel(
    services: Services, request: Request, lobby_id: int, *, moderator: bool = False
) -> LobbyOutcome:
    """End a lobby. It shows as cancelled if its host did that, and as closed if a moderator did."""
    async with services.db.transaction() as sql:
        lobby = await open_lobbies.find(sql, request.place, lobby_id, services.clock)
        if not moderator:
            lobby_rules.check_host(lobby, request.person)
        stage = Stage.CANCELLED if request.person.user == lobby.host.user else Stage.CLOSED
        await open_lobbies.close(sql, lobby, stage)
        return LobbyOutcome(lobby)


async def close_lobbies_of(services: Services, request: Request, person: Person) -> bool:
    """For a moderator, close the lobbies that a person hosts in this channel.

    If they host none, close those in which they are a guest. Close nothing while they are playing
    a game here. Return whether any lobby was closed.
    """
    async with services.db.transaction() as sql:
        if await tables.seated_at(sql, *request.place, person.user):
            return False
        theirs = await open_lobbies.of_user(sql, request.place, person.user, services.clock)
        hosted = [lobby for lobby in theirs if lobby.host.user == person.user]
        chosen = hosted or [lobby for lobby in theirs if lobby.guest(person.user)]
        for lobby in chosen:
            await open_lobbies.close(sql, lobby, Stage.CLOSED)
        return bool(chosen)


async def _own_lobby(services: Services, sql: Sql, request: Request, lobby_id: int) -> Lobby:
    lobby = await open_lobbies.find(sql, request.place, lobby_id, services.clock)
    lobby_rules.check_host(lobby, request.person)
    return lobby
