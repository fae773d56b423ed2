"""What a table adds where cards are chosen from a hand: the card buttons, and who picks next."""

from collections.abc import Sequence

from bot.engine.cards import Card
from bot.engine.rules import QUICK_BATTLES, Length
from bot.engine.view import GameView
from bot.play.tables.view import TableView
from bot.ui.cards import card_label
from bot.ui.controls import PLAIN, PRIMARY, Action, Row, button
from bot.ui.text import lines, listed
from bot.ui.wording import say


def card_row(table: TableView) -> Row:
    """Make a button for each card of the player whose turn it is, the weakest first.

    While no person can choose, as in a war or after the game, the row shows a hand greyed out, so
    that no other button takes its place. Rules without a hand give an empty row.
    """
    game = table.game
    if not game.rules.hand_size:
        return []
    can_choose = game.choosing and bool(game.due) and not (table.running or table.over)
    people = [seat for seat, each in enumerate(table.seats) if not each.member.is_bot]
    people_due = [seat for seat in game.due if seat in people]
    seats = (*people_due, *people, *range(len(table.seats)))  # the first that holds a card is shown
    cards = next(filter(None, (game.hands[seat].open_cards for seat in seats)), ())
    style, at = PRIMARY if can_choose else PLAIN, (table.id, game.step)
    return [
        button(card_label(card), Action.CARD, *at, card, style=style, enabled=can_choose)
        for card in cards
    ]


def pick_a_card(game: GameView, names: Sequence[str]) -> str:
    name = names[game.due[0]]
    if not game.showing:
        return say("👉 {name}, you start: pick a card.", name=name)
    cards = listed(f"**{card_label(card)}**" for card in game.showing.values())
    return say("👉 {name}, pick a card against {cards}.", name=name, cards=cards)


def played_next(game: GameView, names: Sequence[str]) -> str:
    """Tell the cards that have been played in the new battle, while the last one is shown."""
    (first, card), *others = game.showing.items()
    lead = _first_card(game, names[first], card_label(card))
    answers = (
        say("{name} plays **{card}**.", name=names[seat], card=card_label(card))
        for seat, card in others
    )
    return lines(lead, *answers)


def _first_card(game: GameView, name: str, card: str) -> str:
    """Tell a battle's first card. A Quick game adds the count, which decides what to keep."""
    number = game.battle.number
    if game.length is not Length.QUICK or number > QUICK_BATTLES:
        return say("Next battle: {name} plays **{card}**.", name=name, card=card)
    return say(
        "Battle {number} of {total}: {name} plays **{card}**.",
        number=number,
        total=QUICK_BATTLES,
        name=name,
        card=card,
    )


def hand_in_words(cards: Sequence[Card]) -> str | None:
    return say("hand: {cards}", cards=" ".join(map(card_label, cards))) if cards else None
