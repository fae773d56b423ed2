"""The lobby's message."""

from collections.abc import Sequence

from bot.engine.rules import MAX_SEATS, QUICK_BATTLES, TIMED_MINUTES, Length
from bot.model.lobby import Guest, Kind, Lobby, Stage
from bot.model.member import Member
from bot.play.estimates import LONGEST
from bot.play.lobby_rules import is_ready
from bot.play.lobby_view import LobbyView
from bot.ui.controls import GOOD, MENU_SIZE, PRIMARY, Action, Option, Row, button, menu
from bot.ui.endings import UNRANKED
from bot.ui.names import names_of
from bot.ui.options import LENGTHS, LOOP_WARNING, OUTDATED, gist, in_brief
from bot.ui.page import GREY, Page, panel
from bot.ui.text import bold, lines, listed, mention, paragraphs, plain, quoted, when

_SECONDS_A_BATTLE = 4  # by hand: every player's press, and a look at the cards
_CLOSED = {
    Stage.STARTED: ("Challenge started", "{players} sat down to play."),
    Stage.CANCELLED: ("Challenge cancelled", "{host} cancelled this challenge."),
    Stage.DECLINED: ("Challenge declined", "{left} declined this challenge from {host}."),
    Stage.DESERTED: ("Challenge deserted", "{left} left, so this challenge is closed."),
    Stage.EXPIRED: ("Challenge expired", "This challenge from {host} has expired."),
    Stage.REPLACED: ("Challenge replaced", "{host} made a newer challenge in place of this one."),
    Stage.CLOSED: ("Challenge closed", "A moderator closed this challenge from {host}."),
}
JOINED = Page("You are in. The game starts when the others are ready.")
CLOSED = Page("That challenge is closed.")


def lobby_page(view: LobbyView, pings: Sequence[Member] = ()) -> Page:
    lobby = view.lobby
    if lobby.stage is not Stage.WAITING:
        return _closed(lobby)
    text = paragraphs(
        quoted(_roll(lobby)),
        lines(
            f"{bold(lobby.variant.title)}. {in_brief(lobby.variant)}",
            OUTDATED if view.outdated else None,
            LOOP_WARNING if lobby.variant.duel.can_loop else None,
            f"**{LENGTHS[lobby.length]}**. {_estimate(lobby.length, view.typical_battles)}.",
        ),
        lines(
            UNRANKED[view.unranked] if view.unranked else None,
            f"{_next_step(lobby)} Expires {when(lobby.expires_at)}.",
        ),
    )
    title = "Who wants to play War?" if lobby.kind is Kind.OPEN else "A challenge to War"
    embed = panel(title, text, footer="The host can change the rules and length below.")
    rows = [*_buttons(lobby), *_rules_menus(view), _length_menu(view)]
    return Page(_invitation(lobby), [embed], rows, pings=[member.user for member in pings])


def asked_again(lobby: Lobby, members: Sequence[Member]) -> Page:
    users = [member.user for member in members]
    host = _names(lobby)[lobby.host.id]
    answer = "Join" if lobby.kind is Kind.OPEN else "Accept"
    return Page(
        f"{' '.join(map(mention, users))} {host} changed the rules or length."
        f" Press **{answer}** again if you are still in.",
        pings=users,
    )


def _names(lobby: Lobby) -> dict[int, str]:
    members = [*lobby.everyone, *filter(None, [lobby.left])]
    return {member.id: name for member, name in zip(members, names_of(members), strict=True)}


def _closed(lobby: Lobby) -> Page:
    (title, wording), names = _CLOSED[lobby.stage], _names(lobby)
    text = wording.format(
        players=listed(names[player.id] for player in lobby.players),
        host=names[lobby.host.id],
        left=lobby.left and names[lobby.left.id],
    )
    again = (
        "" if lobby.stage in (Stage.STARTED, Stage.REPLACED) else " `/challenge` starts another."
    )
    return Page(embeds=[panel(title, text + again, GREY)])


def _invitation(lobby: Lobby) -> str | None:
    invited = [mention(guest.member.user) for guest in lobby.guests if not guest.accepted]
    if lobby.kind is Kind.OPEN or not invited:
        return None
    what = "a rematch" if lobby.rematch_of else "War"
    return f"{_names(lobby)[lobby.host.id]} challenges {listed(invited)} to {what}!"


def _roll(lobby: Lobby) -> list[str]:
    names = _names(lobby)
    rows = [(guest.member, _guest_line(lobby, guest)) for guest in lobby.guests]
    rows += [(member, "❌ {name} · declined, but can still accept") for member in lobby.declined]
    return [line.format(name=names[member.id]) for member, line in rows]


def _guest_line(lobby: Lobby, guest: Guest) -> str:
    if guest is lobby.guests[0]:
        return "👑 {name} · host"
    if guest.accepted:
        return "✅ {name} · in"
    if guest.spared:
        return "🔕 {name} · invited, but not pinged again so soon"
    return "⏳ {name} · asked again" if lobby.kind is Kind.OPEN else "⏳ {name} · invited"


def _next_step(lobby: Lobby) -> str:
    if is_ready(lobby):
        return "Everyone is in: the host can press **Start**."
    if lobby.kind is Kind.OPEN:
        return f"Press **Join**. It starts with {MAX_SEATS}, or when the host presses **Start**."
    if lobby.kind is Kind.PARTY:
        return "It starts when all have answered, or when the host presses **Start**."
    return "Press **Accept** to start."


def _buttons(lobby: Lobby) -> list[Row]:
    extras = [
        button("Rules", Action.LOBBY_RULES, lobby.id),
        button("Cancel", Action.CANCEL, lobby.id),
    ]
    yes, no = ("Join", "Leave") if lobby.kind is Kind.OPEN else ("Accept", "Decline")
    answers = [
        button(yes, Action.ACCEPT, lobby.id, lobby.terms, style=GOOD),
        button(no, Action.LEAVE, lobby.id),
    ]
    start = button("Start", Action.START, lobby.id, style=PRIMARY, enabled=len(lobby.players) > 1)
    if lobby.kind is Kind.DUEL:
        return [[start, *extras] if is_ready(lobby) else answers + extras]
    if lobby.kind is Kind.OPEN:
        room = len(lobby.guests) < MAX_SEATS and not any(p.is_bot for p in lobby.players)
        answers.append(button("Add bot", Action.ADD_BOT, lobby.id, enabled=room))
    return [answers, [start, *extras]]


def _rules_menus(view: LobbyView) -> list[Row]:
    """The presets and 25 house rules overflow one menu."""
    lobby = view.lobby
    options = [Option(plain(each.title), each.name, gist(each)) for each in view.choices]
    return [
        menu(
            "More rules" if start else "Rules",
            options[start : start + MENU_SIZE],
            Action.SET_RULES,
            lobby.id,
            start // MENU_SIZE,
            chosen=None if view.outdated else lobby.variant.name,  # so the newer can be picked
        )
        for start in range(0, len(options), MENU_SIZE)
    ]


def _length_menu(view: LobbyView) -> Row:
    options = [
        Option(label, length, _estimate(length, view.typical_battles))
        for length, label in LENGTHS.items()
    ]
    return menu("Length", options, Action.SET_LENGTH, view.lobby.id, chosen=view.lobby.length)


def _estimate(length: Length, typical: int | None) -> str:
    limits = {Length.QUICK: QUICK_BATTLES, Length.TIMED: TIMED_MINUTES * 60 // _SECONDS_A_BATTLE}
    if typical is None:
        most = f"Up to about {limits[length]} battles" if length in limits else "Often long"
        return f"{most} by hand; under a minute with all on Auto"
    battles = min(typical, limits.get(length, typical))
    if battles >= LONGEST:
        return "Thousands of battles: hours by hand, under a minute with all on Auto"
    rounded = round(battles, -1) if battles > QUICK_BATTLES else battles
    minutes = max(1, round(battles * _SECONDS_A_BATTLE / 60))
    return f"About {rounded:,} battles: {minutes} min by hand, under a minute with all on Auto"
