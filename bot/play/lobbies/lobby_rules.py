"""Who may do what in a lobby, and until when.

A lobby's first guest is its host. Its "terms" are its rules and length. A "draft" is a lobby
that is held back until its host leaves another game.
"""

from collections.abc import Sequence

from bot.engine.rules import MAX_SEATS, MIN_SEATS, Length
from bot.engine.variants import Variant
from bot.model.lobby import Guest, Lobby, LobbyKind, Stage
from bot.model.member import Member, Person
from bot.play.clock import MINUTE, Clock
from bot.play.refusals import Reason, Refusal

LOBBY_MINUTES = 10
ANSWER_MINUTES = 2  # for a host who used "Find an opponent" to press Start, once someone joins


def restart_countdown(lobby: Lobby, clock: Clock) -> None:
    lobby.expires_at, lobby.downtime = clock.now() + _seconds_for(lobby), clock.downtime


def seconds_left(lobby: Lobby, clock: Clock) -> float:
    """Return what is left of the lobby's countdown, which stops while the bot is offline."""
    left = lobby.expires_at + clock.downtime_since(lobby.downtime) - clock.now()
    return min(left, _seconds_for(lobby))


def has_expired(lobby: Lobby, clock: Clock) -> bool:
    return seconds_left(lobby, clock) <= 0 and not lobby.awaits_host


def is_listed(lobby: Lobby, clock: Clock) -> bool:
    """Whether searches should find the lobby: it is neither a draft nor expired."""
    return not (lobby.draft or has_expired(lobby, clock))


def _seconds_for(lobby: Lobby) -> float:
    return (ANSWER_MINUTES if lobby.awaits_host else LOBBY_MINUTES) * MINUTE


def check_opponents(host: Person, opponents: Sequence[Person], bot: Person) -> None:
    """Refuse a challenge that names the host, another bot, or the same person twice."""
    users = [opponent.user for opponent in opponents]
    if host.user in users:
        raise Refusal(Reason.SELF_CHALLENGE)
    for opponent in opponents:
        if opponent.is_bot and opponent.user != bot.user:
            raise Refusal(Reason.OTHER_BOT, name=opponent.name)
        if users.count(opponent.user) > 1:
            raise Refusal(Reason.NAMED_TWICE, name=opponent.name)


def check_host(lobby: Lobby, person: Person) -> None:
    if lobby.draft:
        raise Refusal(Reason.LOBBY_OVER)
    if person.user != lobby.host.user:
        raise Refusal(Reason.NOT_HOST, name=lobby.host.name)


def is_ready(lobby: Lobby) -> bool:
    """Whether enough players have accepted for the game to start without a press of Start."""
    wanted = MAX_SEATS if lobby.kind is LobbyKind.OPEN else max(len(lobby.guests), MIN_SEATS)
    return len(lobby.players) == wanted


def admit(lobby: Lobby, member: Member, terms: int) -> Guest:
    """Return the member as a guest of the lobby, adding them if they may join.

    `terms` is the version of the rules and length that the member saw. An old version is refused.
    """
    guest = lobby.guest(member.user)
    if guest is lobby.guests[0]:
        raise Refusal(Reason.OWN_LOBBY)
    is_open = lobby.kind is LobbyKind.OPEN and not lobby.draft
    if not (guest or is_open or lobby.has_declined(member.user)):
        raise Refusal(Reason.NOT_INVITED)
    if terms != lobby.terms:
        raise Refusal(Reason.TERMS_CHANGED)
    lobby.declined = [other for other in lobby.declined if other.id != member.id]
    return guest or _add(lobby, Guest(member))


def add_bot(lobby: Lobby, bot: Member) -> None:
    if any(guest.member.is_bot for guest in lobby.guests):
        raise Refusal(Reason.BOT_SEATED)
    _add(lobby, Guest(bot, accepted=True))


def leave(lobby: Lobby, person: Person) -> None:
    guest = lobby.guest(person.user)
    if guest is None:
        raise Refusal(Reason.NOT_IN_LOBBY if lobby.kind is LobbyKind.OPEN else Reason.NOT_INVITED)
    if guest is lobby.guests[0] and lobby.kind is not LobbyKind.OPEN:
        raise Refusal(Reason.OWN_LOBBY)
    vacate(lobby, guest)


def vacate(lobby: Lobby, guest: Guest) -> None:
    """Free one seat. Hosting passes to someone who has accepted, or else the lobby closes."""
    was_host, awaited_host = guest is lobby.guests[0], lobby.awaits_host
    rest = [other for other in lobby.guests if other is not guest]
    could_host = [other for other in rest if other.accepted and not other.member.is_bot]
    if not could_host or (len(rest) < 2 and lobby.kind is not LobbyKind.OPEN):
        lobby.stage = Stage.DESERTED if was_host or guest.member.forgotten else Stage.DECLINED
        lobby.left = guest.member
    else:
        lobby.guests = sorted(rest, key=lambda other: other is not could_host[0])
        if lobby.kind is not LobbyKind.OPEN and not guest.member.forgotten:
            lobby.declined.append(guest.member)
        if was_host:
            lobby.called_by, lobby.passed_on = [], False
        if awaited_host and not lobby.awaits_host:  # the lobby has its usual time again
            lobby.expires_at += (LOBBY_MINUTES - ANSWER_MINUTES) * MINUTE
        elif awaited_host and was_host:  # the new host must not be dropped for the old one's delay
            lobby.expires_at += ANSWER_MINUTES * MINUTE


def set_terms(lobby: Lobby, variant: Variant, length: Length) -> list[Member]:
    """Change the rules and length. Return the members who must now accept again."""
    lobby.variant, lobby.length = variant, length
    lobby.terms += 1
    asked = [guest for guest in lobby.guests[1:] if guest.accepted and not guest.member.is_bot]
    for guest in asked:
        guest.accepted = False
    return [guest.member for guest in asked]


def _add(lobby: Lobby, guest: Guest) -> Guest:
    if len(lobby.guests) == MAX_SEATS:
        raise Refusal(Reason.LOBBY_FULL)
    lobby.guests.append(guest)
    return guest
