"""A review's pages, one for each lesson, and the button that opens them."""

from collections.abc import Iterator
from itertools import chain

from bot.engine.cards import ACE, rank_of
from bot.engine.review import Advice, Lesson
from bot.engine.rules import Ace
from bot.engine.view import GameView
from bot.features.review.reviews import Review
from bot.ui.cards import card_label
from bot.ui.controls import Control, Row, button
from bot.ui.names import names_of
from bot.ui.page import GOLD, Page, make_embed
from bot.ui.pictures.scene import SEAT_EMOJI
from bot.ui.tables.scenes import picture
from bot.ui.text import dotted, lines, paragraphs
from bot.ui.wording import later, say, say_count, sentences

REVIEW_ACTION = "review"  # its arguments are the game's number and, optionally, a page

REASONS = {
    Advice.WIN: later(
        "A card on the table already beat your {played}, but your {better} would have won."
    ),
    Advice.SURE_WIN: later("Your {better} was sure to win this battle, and your {played} was not."),
    Advice.TIE: later(
        "Your {played} was too weak, but your {better} would have tied and started a war."
    ),
    Advice.UNBEATABLE: later(
        "Your {played} could be beaten, but your {better} would at worst have tied."
    ),
    Advice.PRESS: later(
        "Your {played} was easier to beat, and beating your {better} would have used up a"
        " stronger card."
    ),
    Advice.WIN_CHEAPER: later(
        "Your {better} would have won too, and kept your {played} for a later battle."
    ),
    Advice.LOSE_CHEAPER: later(
        "A card on the table already beat your {played}, so it was better to give up your"
        " {better} and keep the stronger card."
    ),
    Advice.RISK_CHEAPER: later(
        "An opponent held a card that beats your {played}, so it was better to risk only your"
        " {better}."
    ),
    Advice.KEEP: later(
        "Your {played} was worth keeping for a later battle, even if playing your {better} lost"
        " this one."
    ),
}
_ACE_RULES = {
    Ace.LOW: later("In this game, the ace is the weakest card."),
    Ace.CIRCULAR: later("In this game, a 2 beats an ace."),
}
ALL_BY_AUTO = later(
    "You chose no cards yourself in this game, so there is nothing to review."
    " The cards that Auto plays for you are not reviewed."
)


def review_button(action: str, game: int) -> Control:
    return button(say("Review"), action, game)


def review_page(review: Review, page: int, action: str, game: int) -> Page:
    """Draw a page of a review, counted from 1.

    Previous and Next call the `action` with the `game` and a page. The daily deal passes its own.
    """
    if not review.lessons:
        return Page(_no_mistakes(review.choices) if review.choices else ALL_BY_AUTO.said())
    pages = len(review.lessons)
    page = min(max(page, 1), pages)
    lesson = review.lessons[page - 1]
    view = lesson.view
    upload = picture(view.battle, view) if review.pictures else None
    title = dotted(say("Review"), say("Battle {number}", number=view.battles + 1))
    text = paragraphs(lines(*_hands(review, lesson)), lines(_verdict(lesson), _ace_rule(view)))
    embed = make_embed(title, text, GOLD, footer=_footer(page, pages), picture=upload)
    rows = [_turning_buttons(page, pages, action, game)] if pages > 1 else []
    return Page(None, [embed], rows, [upload] if upload else [])


def _no_mistakes(choices: int) -> str:
    return say_count(
        "Well played! You chose {count} card in this game, and I found no clear mistake.",
        "Well played! You chose {count} cards in this game, and I found no clear mistake.",
        choices,
    )


def _hands(review: Review, lesson: Lesson) -> Iterator[str]:
    """Tell what the table showed before the choice, in the order in which the seats played."""
    view, names = lesson.view, names_of(review.players)
    for seat in (*view.showing, *view.to_flip):
        cards = " ".join(map(card_label, view.hands[seat].open_cards))
        if seat in view.showing:
            card = f"**{card_label(view.showing[seat])}**"
            played = say("{name} had played {card}.", name=names[seat], card=card)
            line = sentences(played, cards and say("Left in hand: {cards}.", cards=cards))
        elif seat == review.seat:
            line = say("You held {cards}.", cards=cards)
        else:
            line = say("{name} played after you, and held {cards}.", name=names[seat], cards=cards)
        yield f"{SEAT_EMOJI[seat]} {line}"


def _verdict(lesson: Lesson) -> str:
    played, better = card_label(lesson.played), card_label(lesson.better)
    choice = say(
        "You played **{played}**, but **{better}** was better.", played=played, better=better
    )
    return lines(choice, REASONS[lesson.advice].said(played=played, better=better))


def _ace_rule(view: GameView) -> str | None:
    """Recall an unusual rule for aces if one is in sight, since the advice would seem wrong."""
    cards = chain(view.showing.values(), *(hand.open_cards for hand in view.hands))
    rule = _ACE_RULES.get(view.rules.ace)
    return rule.said() if rule and ACE in map(rank_of, cards) else None


def _footer(page: int, pages: int) -> str:
    if pages == 1:
        return say("This was your only clear mistake.")
    return say("Your costliest choices: {page} of {pages}.", page=page, pages=pages)


def _turning_buttons(page: int, pages: int, action: str, game: int) -> Row:
    return [
        button(say("Previous"), action, game, page - 1, enabled=page > 1),
        button(say("Next"), action, game, page + 1, enabled=page < pages),
    ]
