"""From a lobby to a table."""

from bot.engine.game import Game
from bot.play import pace
from bot.play.clock import Clock
from bot.play.deadlines import due_at
from bot.store import lobbies, servers, tables
from bot.store.database import Sql
from bot.store.lobbies import Guest, Kind, Lobby, Stage
from bot.store.members import Member
from bot.store.tables import Order, Seat, Table


async def deal(sql: Sql, lobby: Lobby, seed: bytes, clock: Clock) -> Table:
    """Seat those who accepted."""
    players, now = lobby.players, clock.now()
    table = Table(
        *(lobby.id, lobby.server, lobby.channel),
        settings=await servers.settings_of(sql, lobby.server),
        variant=lobby.variant,
        game=Game.deal(lobby.variant.rules_for(len(players)), len(players), seed, lobby.length),
        seats=[Seat(player, Order.AUTO if player.is_bot else Order.HAND) for player in players],
        started_at=now,
        changed_at=now,
    )
    await pace.catch_up(table, may_run=False)
    await tables.create(sql, table, due_at(table, clock))
    return table


def vacate(lobby: Lobby, guest: Guest) -> None:
    """Free one seat. Hosting passes to someone who has accepted, or else the lobby closes."""
    was_host = guest is lobby.guests[0]
    rest = [other for other in lobby.guests if other is not guest]
    heirs = [other for other in rest if other.accepted and not other.member.is_bot]
    if not heirs or (len(rest) < 2 and lobby.kind is not Kind.OPEN):
        lobby.stage = Stage.DESERTED if was_host else Stage.DECLINED
        lobby.left = guest.member
    else:
        lobby.guests = sorted(rest, key=lambda other: other is not heirs[0])


async def withdraw(
    sql: Sql, server: int, member: Member, channel: int | None = None
) -> list[Lobby]:
    """Take a member out of all the server's lobbies, or only those accepted in one channel."""
    changed = []
    for lobby in await lobbies.with_guest(sql, server, member):
        guest = lobby.guest(member.user)
        if guest and (channel is None or (lobby.channel == channel and guest.accepted)):
            vacate(lobby, guest)
            lobby.version += 1
            await lobbies.save(sql, lobby)
            changed.append(lobby)
    return changed
