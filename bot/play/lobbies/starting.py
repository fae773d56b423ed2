"""The last step of a change to a lobby: deal its game if everyone is ready, or else save it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from bot.model.lobby import Lobby, Stage
from bot.play.lobbies import lobby_rules, open_lobbies
from bot.play.request import Request
from bot.play.tables import opening
from bot.store import servers
from bot.store.database import Sql

if TYPE_CHECKING:
    from bot.play.services import Services


@dataclass(slots=True)
class LobbyOutcome:
    """What a request did to a lobby, from which the command or button chooses its reply."""

    lobby: Lobby
    changed: bool = True
    is_new: bool = False  # whether the lobby has no message yet
    started: bool = False  # whether the game has begun, at a table with the lobby's ID
    seated_at: int | None = None  # the ID of a game that the member must first leave


async def save_or_start(
    services: "Services", sql: Sql, request: Request, lobby: Lobby
) -> LobbyOutcome:
    if lobby_rules.is_ready(lobby) and lobby.stage is Stage.WAITING and not lobby.draft:
        await start_game(services, sql, request, lobby)
        return LobbyOutcome(lobby, started=True)
    await open_lobbies.save_with_deadline(sql, lobby, services.clock)
    return LobbyOutcome(lobby)


async def start_game(services: "Services", sql: Sql, request: Request, lobby: Lobby) -> None:
    """Deal to those who accepted, and take them out of their other lobbies in the channel."""
    await open_lobbies.close(sql, lobby, Stage.STARTED)
    players, seed = lobby.players, services.new_seed()
    settings = await servers.settings_of(sql, lobby.server)
    table = opening.deal(
        settings, lobby.id, lobby.place, players, lobby.variant, lobby.length, seed, lobby.level
    )
    table.language, table.posted = lobby.language, request.response
    table.starter = table.seat_of(request.person.user)
    await opening.open_table(services, sql, table)
    for player in players:
        if not player.is_bot:
            await open_lobbies.withdraw(sql, lobby.server, player, lobby.channel)
