"""A battle in words. `names` are by seat, and already escaped."""

from collections.abc import Sequence

from bot.engine.battle import Battle, Theft, Verdict, highest
from bot.engine.cards import ACE, HIDDEN, Card, rank_of
from bot.engine.rules import Rules
from bot.engine.view import GameView, HandView
from bot.ui.cards import card_label, card_labels, rank_word
from bot.ui.pictures.scene import SEAT_MARKS
from bot.ui.text import counted, dotted, lines, listed, ordinal, quoted

_WARS = (None, "War!", "Double war!", "Triple war!")


def title(battle: Battle) -> str:
    war = _WARS[battle.wars] if battle.wars < len(_WARS) else f"{battle.wars} wars in a row!"
    return dotted(war, f"Battle {battle.number}")


def cards_of(battle: Battle, seat: int) -> tuple[list[Card], list[Card]]:
    """The seat's face-up and face-down cards, each in the order laid."""
    lays = [lay for lay in battle.lays if lay.seat == seat]
    ups = [lay.up for lay in lays if lay.up is not None]
    return ups, [card for lay in lays for card in lay.down]


def tied_seats(battle: Battle, rules: Rules) -> list[int]:
    at_war = battle.verdict is Verdict.UNDER_WAY and battle.wars
    return highest(dict(battle.compared), rules) if at_war else []


def war_demand(cards: int) -> str:
    return f"{counted(cards - 1, 'card')} face down, then 1 face up" if cards > 1 else "1 more card"


def story(battle: Battle, game: GameView, names: Sequence[str]) -> str:
    """Any thefts, then who takes the pot and why."""
    return lines(*thefts(battle, names), _verdict(battle, game, names))


def thefts(battle: Battle, names: Sequence[str]) -> list[str]:
    return [
        f"💰 {names[theft.seat]} stole {loot(theft, names)} with {card_label(theft.card)}."
        for theft in battle.thefts
    ]


def loot(theft: Theft, names: Sequence[str]) -> str:
    return f"{counted(theft.taken, 'card')} from {listed(names[seat] for seat in theft.victims)}"


def reason(battle: Battle, rules: Rules) -> str:
    if battle.verdict is Verdict.UNOPPOSED:
        return "nobody else had the cards to go on"
    if battle.verdict is Verdict.LAID_MOST:
        return "nobody could finish the war, and they laid the most cards"
    others = {seat: rank_of(card) for seat, card in battle.compared}
    best = others.pop(battle.winner or 0)
    upset = rules.twos_beat_aces and best == 2
    beaten = ACE if upset else max(others.values(), key=rules.strength)
    return f"{rank_word(best)} beats {rank_word(beaten)}"


def recall(war: Battle, rules: Rules, names: Sequence[str]) -> str:
    if war.winner is None:
        return f"Last war, in battle {war.number}: nobody won it."
    taken = f"{names[war.winner]} took {counted(war.pot, 'card')}"
    return f"Last war, in battle {war.number}: {taken} ({reason(war, rules)})."


def _verdict(battle: Battle, game: GameView, names: Sequence[str]) -> str | None:
    pot = counted(battle.pot, "card")
    if battle.winner is not None:
        what = "wins the war and takes" if battle.wars else "takes"
        return f"{names[battle.winner]} {what} the pot of {pot}: {reason(battle, game.rules)}."
    if battle.verdict is Verdict.NO_WINNER:
        return f"Nobody could finish the war, so the pot of {pot} is set aside."
    if battle.verdict is Verdict.ABANDONED:
        return f"The pot of {pot} was left on the table."
    if tied := tied_seats(battle, game.rules):
        rank = rank_word(rank_of(dict(battle.compared)[tied[0]]))
        return (
            f"⚔️ {listed(names[seat] for seat in tied)} tie with {rank}s! The pot holds {pot}."
            f" This war takes {war_demand(game.need)}."
        )
    return f"The pot holds {pot}." if battle.lays else None


def seat_lines(
    battle: Battle, game: GameView, names: Sequence[str], notes: Sequence[str | None] = ()
) -> str:
    """Each seat's card and count, with its war cards and won pile beneath."""
    rows = []
    for seat, hand in enumerate(game.hands):
        ups, downs = cards_of(battle, seat)
        card = f"**{card_label(ups[-1])}**" if ups else None
        note = notes[seat] if notes else None
        rows.append(dotted(f"{SEAT_MARKS[seat]} {names[seat]}", card, _standing(hand, game), note))
        if details := dotted(_earlier(ups), _face_down(downs), _won_pile(hand, game)):
            rows.append(f"↳ {details}")
    return quoted(rows)


def _standing(hand: HandView, game: GameView) -> str:
    place = ordinal(hand.place) if hand.place and len(game.hands) > 2 else None
    if hand.exit is None:
        return dotted(counted(hand.held, "card"), place)
    return dotted("surrendered" if hand.exit.surrendered else "out" if place else "0 cards", place)


def _earlier(ups: list[Card]) -> str | None:
    return f"before: {card_labels(ups[:-1])}" if len(ups) > 1 else None


def _face_down(downs: list[Card]) -> str | None:
    if HIDDEN in downs:
        return f"{len(downs)} face down"
    return f"face down: {card_labels(downs)}" if downs else None


def _won_pile(hand: HandView, game: GameView) -> str | None:
    if not game.rules.has_won_piles or hand.exit:
        return None
    if hand.won_top is None:
        return "won pile: empty"
    return f"won pile: {counted(hand.won, 'card')}, {card_label(hand.won_top)} on top"
