"""The lobby's message."""

from collections.abc import Sequence
from textwrap import shorten

from bot.engine.rules import MAX_SEATS, QUICK_BATTLES, TIMED_MINUTES, Length
from bot.model.lobby import Guest, Kind, Lobby, Stage
from bot.model.member import Member
from bot.play.estimates import LONGEST
from bot.play.lobby_rules import is_ready
from bot.play.lobby_view import LobbyView, seats_in
from bot.play.matchmaker import LOBBY_MINUTES
from bot.ui.controls import GOOD, MENU_SIZE, PRIMARY, Action, Option, Row, button, menu
from bot.ui.endings import UNRANKED
from bot.ui.options import LENGTHS, LOOP_WARNING, in_a_sentence
from bot.ui.page import GREY, Page, panel
from bot.ui.text import bold, lines, listed, mention, paragraphs, plain, quoted, when

_SECONDS_A_BATTLE = 4  # by hand: every player's press, and a look at the cards
_CLOSED = {
    Stage.STARTED: "{players} sat down to play.",
    Stage.CANCELLED: "{host} cancelled this challenge.",
    Stage.DECLINED: "{left} declined this challenge from {host}.",
    Stage.DESERTED: "{left} left, so this challenge is closed.",
    Stage.EXPIRED: f"This challenge from {{host}} expired after {LOBBY_MINUTES} minutes.",
    Stage.REPLACED: "{host} made a newer challenge in place of this one.",
}
JOINED = Page("You are in. The game starts when the others are ready.")


def lobby_page(view: LobbyView, pings: Sequence[Member] = ()) -> Page:
    lobby = view.lobby
    if lobby.stage is not Stage.WAITING:
        return _closed(lobby)
    rules = lobby.variant.rules_for(seats_in(lobby))
    text = paragraphs(
        quoted(_guest_line(lobby, guest) for guest in lobby.guests),
        lines(
            f"{bold(lobby.variant.title)}. {in_a_sentence(rules)}",
            LOOP_WARNING if rules.can_loop else None,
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
    answer = "Join" if lobby.kind is Kind.OPEN else "Accept"
    return Page(
        f"{' '.join(map(mention, users))} {bold(lobby.host.name)} changed the rules or length."
        f" Press **{answer}** again if you are still in.",
        pings=users,
    )


def _closed(lobby: Lobby) -> Page:
    text = _CLOSED[lobby.stage].format(
        players=listed(bold(player.name) for player in lobby.players),
        host=bold(lobby.host.name),
        left=lobby.left and bold(lobby.left.name),
    )
    again = (
        "" if lobby.stage in (Stage.STARTED, Stage.REPLACED) else " `/challenge` starts another."
    )
    return Page(embeds=[panel(f"Challenge {lobby.stage}", text + again, GREY)])


def _invitation(lobby: Lobby) -> str | None:
    invited = [mention(guest.member.user) for guest in lobby.guests if not guest.accepted]
    if lobby.kind is Kind.OPEN or not invited:
        return None
    what = "a rematch" if lobby.rematch_of else "War"
    return f"{bold(lobby.host.name)} challenges {listed(invited)} to {what}!"


def _guest_line(lobby: Lobby, guest: Guest) -> str:
    name = bold(guest.member.name)
    if guest is lobby.guests[0]:
        return f"👑 {name} · host"
    if guest.accepted:
        return f"✅ {name} · in"
    return f"⏳ {name} · {'asked again' if lobby.kind is Kind.OPEN else 'invited'}"


def _next_step(lobby: Lobby) -> str:
    if is_ready(lobby):  # the last to answer has deleted their data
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
    if lobby.kind is Kind.DUEL:
        return [answers + extras]
    if lobby.kind is Kind.OPEN:
        room = len(lobby.guests) < MAX_SEATS and not any(p.is_bot for p in lobby.players)
        answers.append(button("Add bot", Action.ADD_BOT, lobby.id, enabled=room))
    start = button("Start", Action.START, lobby.id, style=PRIMARY, enabled=len(lobby.players) > 1)
    return [answers, [start, *extras]]


def _rules_menus(view: LobbyView) -> list[Row]:
    """The presets and 25 house rules overflow one menu."""
    lobby = view.lobby
    options = [
        Option(plain(each.title), each.name, _gist(in_a_sentence(each.rules_for(seats_in(lobby)))))
        for each in view.choices
    ]
    return [
        menu(
            "More rules" if start else "Rules",
            options[start : start + MENU_SIZE],
            Action.SET_RULES,
            lobby.id,
            start // MENU_SIZE,
            chosen=lobby.variant.name,
        )
        for start in range(0, len(options), MENU_SIZE)
    ]


def _gist(sentence: str) -> str:
    differences = sentence.partition("; ")[2].rstrip(".")
    return shorten(differences[0].upper() + differences[1:], 100, placeholder="…")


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
