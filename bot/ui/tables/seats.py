"""Each seat's line on a table or a replay."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from bot.engine.battle import Battle, Verdict
from bot.engine.cards import HIDDEN, Card
from bot.engine.level import Level
from bot.engine.odds import chances
from bot.engine.outcome import Exit
from bot.engine.rules import Ace
from bot.engine.view import GameView, HandView
from bot.model.member import Member
from bot.ui.cards import card_label
from bot.ui.languages import cached_by_language
from bot.ui.pictures.scene import SEAT_EMOJI
from bot.ui.tables.hands import hand_in_words
from bot.ui.text import dotted, lines, ordinal
from bot.ui.wording import chance_percentage, say, say_count

_chances = lru_cache(maxsize=1024)(chances)  # the seats and the footer both ask, at every press


def seat_lines(
    battle: Battle,
    game: GameView,
    names: Sequence[str],
    notes: Sequence[str | None] = (),
    *,
    pictured: bool = False,
    odds: bool = True,
    level: Level = Level.CASUAL,
    roomy: bool = False,
) -> str:
    """List each seat's card, count and chance, and unless `pictured` its other cards.

    A `roomy` list may wrap on a phone, and so says what each percentage is.
    """
    rows: list[str | None] = []
    by_seat = _figures(battle, game.cards_alone, pictured, odds, level)
    for seat, (figures, chance, more) in enumerate(by_seat):
        note = notes[seat] if notes else None
        if chance and roomy:
            chance = say("{chance} to win", chance=chance)
        # In a duel there is room for only one, and the other seat's chance tells this seat's.
        ending = note if note and len(by_seat) == 2 else dotted(chance, note)
        rows += dotted(f"{SEAT_EMOJI[seat]} {names[seat]}", figures, ending), more and f"↳ {more}"
    return lines(*rows)


def final_lines(game: GameView, names: Sequence[str], notes: Sequence[str | None]) -> str:
    """List how each seat finished. Three or four seats are listed by their places."""
    rows, seats = [], list(range(len(game.hands)))
    if len(seats) > 2:
        seats.sort(key=lambda seat: game.hands[seat].place or 0)
    for seat in seats:
        facts = dotted(_standing(game.hands[seat], game), notes[seat])
        rows.append(f"{SEAT_EMOJI[seat]} {names[seat]}: {facts}")
    return lines(*rows)


@cached_by_language
def _figures(
    battle: Battle, game: GameView, pictured: bool, odds: bool, level: Level
) -> list[tuple[str, str | None, str]]:
    """Return for each seat its card and count, its chance, and the text of any second line."""
    winning, rows = _chances(game, level) if odds and not game.outcome else None, []
    for seat, hand in enumerate(game.hands):
        ups, downs = cards_of(battle, seat)
        card = f"**{card_label(ups.pop())}**" if ups and not is_spent(battle, game, seat) else None
        chance = chance_percentage(winning[seat]) if winning and winning[seat] else None
        own = hand_in_words(hand.open_cards) if game.rules.hand_size else _won_pile(hand, game)
        more = "" if pictured else dotted(*_war_cards(ups, downs), own)
        rows.append((dotted(card, _standing(hand, game)), chance, more))
    return rows


def level_note(member: Member, level: Level, game: GameView) -> str | None:
    """Label an easy or sharp bot. The label takes the room of its chance, which is not shown."""
    if not (member.is_bot and level.matters(game.rules)):
        return None
    # Translators: the bot's level, at the end of its line on a table. Only one short word fits.
    return say("sharp") if level is Level.SHARP else say("easy")


def is_spent(battle: Battle, game: GameView, seat: int) -> bool:
    """Whether the seat's card had no part in deciding the war, and so must not seem beaten."""
    judged = battle.wars > 0 and battle.verdict not in (Verdict.UNDER_WAY, Verdict.ABANDONED)
    return (judged and seat not in dict(battle.compared)) or ran_out(battle, game, seat)


def ran_out(battle: Battle, game: GameView, seat: int) -> bool:
    """Whether the seat had no card to turn when this battle called for one."""
    for lay in battle.lays:
        if lay.seat == seat and lay.up is None:
            return True
    left = game.hands[seat].exit
    return left is not None and left == Exit(battle.number) and seat not in dict(battle.compared)


def cards_of(battle: Battle, seat: int) -> tuple[list[Card], list[Card]]:
    """Return the seat's face-up and face-down cards, each in the order laid."""
    ups: list[Card] = []
    downs: list[Card] = []
    for lay in battle.lays:
        if lay.seat == seat:
            downs += lay.down
            if lay.up is not None:
                ups.append(lay.up)
    return ups, downs


def surprising_favourite(game: GameView, level: Level) -> int | None:
    """Return the seat with the best chance to win, if another seat has more cards."""
    if not (winning := _chances(game.cards_alone, level)):
        return None
    favourite, held = winning.index(max(winning)), [hand.held for hand in game.hands]
    return favourite if held[favourite] < max(held) else None


def aces(game: GameView, names: Sequence[str]) -> str | None:
    """Say who is known to hold aces, since one ace is worth some 20 points of chance."""
    seated = zip(names, game.hands, strict=True)
    held = [
        say("{name} has {aces}", name=name, aces=len(hand.aces))
        for name, hand in seated
        if hand.aces
    ]
    if game.rules.ace is Ace.LOW or not held:
        return None
    return say("Aces seen: {holders}.", holders=", ".join(held))


def _standing(hand: HandView, game: GameView) -> str:
    """Say how many cards a seat holds or how it went out, with its place among three or four."""
    ranked = hand.place and len(game.hands) > 2
    place = say("{ordinal} place", ordinal=ordinal(hand.place)) if hand.place and ranked else None
    if hand.exit and hand.exit.surrendered:
        return dotted(say("surrendered"), place)
    if hand.exit and place:
        return dotted(say("out of cards"), place)
    return dotted(_cards(hand.held), place) if place else _cards(hand.held)


@cached_by_language
def _cards(count: int) -> str:
    return say_count("{count} card", "{count} cards", count)


def _war_cards(ups: list[Card], downs: list[Card]) -> Iterator[str]:
    """Yield phrases for a seat's other cards in a war: earlier face-up ones, and face-down ones."""
    if ups:
        yield say("flipped earlier: {cards}", cards=" ".join(map(card_label, ups)))
    if HIDDEN in downs:
        yield say_count("{count} card face down", "{count} cards face down", len(downs))
    elif downs:
        yield say("laid face down: {cards}", cards=" ".join(map(card_label, downs)))


def _won_pile(hand: HandView, game: GameView) -> str | None:
    if not game.rules.has_won_piles or hand.exit:
        return None
    if hand.won_top is None:
        return say("won pile: empty")
    return say_count(
        "won pile: {count} card, {top} on top",
        "won pile: {count} cards, {top} on top",
        hand.won,
        top=card_label(hand.won_top),
    )
