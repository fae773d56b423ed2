"""Finding, saving and closing lobbies that are waiting for players, and pinging guests."""

from bot.engine.rules import MAX_SEATS
from bot.model.lobby import Lobby, LobbyKind, Stage
from bot.model.member import Member
from bot.model.messages import PostedMessage
from bot.model.notice import Notice, Topic
from bot.model.place import Place
from bot.model.storage import Change
from bot.play import limits
from bot.play.clock import Clock
from bot.play.lobbies.lobby_rules import has_expired, is_listed, vacate
from bot.play.refusals import Reason, Refusal
from bot.store import lobbies, members, notices
from bot.store.database import Sql


async def find(sql: Sql, place: Place, lobby_id: int, clock: Clock) -> Lobby:
    """Return a lobby that is still waiting in that channel, or refuse the request."""
    lobby = await lobbies.load(sql, lobby_id)
    if lobby is None or lobby.place != place or has_expired(lobby, clock):
        raise Refusal(Reason.LOBBY_OVER)
    return lobby


async def of_user(sql: Sql, place: Place, user: int, clock: Clock) -> list[Lobby]:
    """Return the user's lobbies in a channel, oldest first, including any that they declined."""
    member = await members.find(sql, place.server, user)
    theirs = await lobbies.with_guest(sql, place.server, member) if member else []
    return [each for each in theirs if each.place == place and is_listed(each, clock)]


async def with_a_seat(sql: Sql, place: Place, user: int, clock: Clock) -> list[Lobby]:
    """Return the channel's lobbies that are open to all, and that the user is in or could join.

    Lobbies that the user shares with another person come first, and those where the user waits
    alone come last. Within each group the oldest is first.
    """

    def has_seat(lobby: Lobby) -> bool:
        is_open = lobby.kind is LobbyKind.OPEN and lobby.place == place and is_listed(lobby, clock)
        return is_open and (lobby.guest(user) is not None or len(lobby.guests) < MAX_SEATS)

    def preference(lobby: Lobby) -> tuple[bool, bool]:
        people = [player.user for player in lobby.players if not player.is_bot]
        return people == [user], user not in people

    seats = filter(has_seat, await lobbies.open_in(sql, place.server))
    return sorted(seats, key=preference)


async def save(sql: Sql, lobby: Lobby) -> None:
    """Store the lobby as a new version, and have it shown."""
    lobby.version += 1
    await lobbies.save(sql, lobby)
    sql.changes.append(Change(lobby.message_key, lobby.version))
    if lobby.stage is not Stage.WAITING or len(lobby.guests) < 2:
        await notices.withdraw_pings(sql, lobby.id)


async def save_with_deadline(sql: Sql, lobby: Lobby, clock: Clock) -> None:
    """Save the lobby, and have the bot's timers wake when it expires."""
    await save(sql, lobby)
    sql.on_commit.append(lambda: clock.wake_by(lobby.expires_at))


async def ping(
    sql: Sql,
    post: PostedMessage | None,
    lobby: Lobby,
    topic: Topic,
    pinged: list[Member],
    now: float,
) -> None:
    """Ping members about a lobby, and take down its earlier pings.

    `post` carries an interaction token, with which the ping can be sent as a follow-up.
    """
    await notices.withdraw_pings(sql, lobby.id)
    notice = Notice(lobby.place, topic, lobby.id, now, post, pinged)
    notice.is_ping, notice.language = True, lobby.language
    await notices.add(sql, notice)


async def close(sql: Sql, lobby: Lobby, stage: Stage) -> None:
    lobby.stage = stage
    await save(sql, lobby)


async def withdraw(sql: Sql, server: int, member: Member, channel: int | None = None) -> None:
    """Take a member out of all the server's lobbies.

    With `channel`, take the member out of only the lobbies that they have accepted in that channel.
    """
    for lobby in await lobbies.with_guest(sql, server, member):
        guest = lobby.guest(member.user)
        if guest and (channel is None or (lobby.channel == channel and guest.accepted)):
            vacate(lobby, guest)
            await save(sql, lobby)
        elif channel is None:
            lobby.declined = [other for other in lobby.declined if other.id != member.id]
            await save(sql, lobby)


async def make_room(sql: Sql, new: Lobby) -> None:
    """Close the host's lobbies that the new one repeats, and refuse if they host too many."""

    def invited(lobby: Lobby) -> set[int]:
        return set() if lobby.kind is LobbyKind.OPEN else {member.id for member in lobby.everyone}

    hosted = await lobbies.with_guest(sql, new.server, new.host)
    hosted = [old for old in hosted if old.host.id == new.host.id and old.id != new.id]
    repeated = [
        old
        for old in hosted
        if old.channel == new.channel and (old.draft or invited(old) == invited(new))
    ]
    if len(hosted) - len(repeated) >= limits.OPEN_LOBBIES:
        raise Refusal(Reason.TOO_MANY_LOBBIES)
    for old in repeated:
        await close(sql, old, Stage.REPLACED)
