"""Turning a battle or a whole game into a picture to upload, with its alt text."""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from typing import TypeVar

from bot.engine.battle import Battle
from bot.engine.cards import HIDDEN, Card, rank_of
from bot.engine.view import GameView
from bot.play.records.stories import Story
from bot.ui.cards import card_name, rank_word
from bot.ui.languages import cached_by_language, in_current_language, spoken
from bot.ui.page import Upload
from bot.ui.pictures.chart import draw_chart
from bot.ui.pictures.hands import draw_hands
from bot.ui.pictures.scene import SEAT_NAMES, Chart, Mark, Scene, Spot, extremes
from bot.ui.pictures.table import draw_table
from bot.ui.tables.battles import tied_seats
from bot.ui.tables.seats import cards_of, is_spent, ran_out
from bot.ui.text import listed
from bot.ui.wording import Phrase, later, say, say_count

Shown = TypeVar("Shown", Scene, Chart)

_LONGEST_ALT = 1024  # Discord's limit
# The alt text for a seat that has a face-up card, and for a seat that has none.
_STANDINGS: dict[Mark, tuple[Phrase, Phrase | None]] = {
    Mark.NONE: (later("{seat} played the {card}."), None),
    Mark.WINNER: (
        later("{seat} wins the battle with the {card}."),
        later("{seat} wins the battle."),
    ),
    Mark.TIED: (later("{seat} ties with the {card}."), later("{seat} ties.")),
    Mark.OFFER: (later("{seat} can steal with the {card}."), later("{seat} can steal.")),
    Mark.OUT: (later("{seat} played the {card}, and is out."), later("{seat} is out.")),
    Mark.RAN_OUT: (
        later("{seat} played the {card}, then ran out of cards."),
        later("{seat} ran out of cards."),
    ),
}


def picture(battle: Battle, game: GameView, now: GameView | None = None) -> Upload:
    """Picture a battle of a game. If the game has moved on since, `now` is how it stands."""
    if game.rules.hand_size:
        return _upload("table", stage_hands(battle, game, now or game), draw_hands, describe)
    return _upload("table", stage(battle, game.cards_alone), draw_table, describe)


def chart_picture(story: Story, cursor: int | None = None) -> Upload:
    """Chart the whole game. A replay puts a `cursor` at the battle that it shows."""
    chart = Chart(story.held, story.wars, cursor, story.turning_point, story.champions)
    return _upload("chart", chart, draw_chart, describe_chart)


def _upload(
    kind: str, shown: Shown, draw: Callable[[Shown], bytes], alt: Callable[[Shown], str]
) -> Upload:
    """Make an upload that draws its picture and writes its alt text only when they are needed."""
    # The name comes from the contents, so that an equal name means an equal picture.
    name = f"{kind}-{abs(hash((shown, spoken.get()))):x}.png"
    return Upload(
        name, in_current_language(partial(draw, shown)), in_current_language(partial(alt, shown))
    )


@lru_cache(maxsize=1024)
def stage(battle: Battle, game: GameView) -> Scene:
    """Turn a battle into a `Scene`: the plain values from which its picture is drawn."""
    tied = tied_seats(battle, game.rules)
    spots = tuple([_spot(battle, game, seat, tied) for seat in range(len(game.hands))])
    return Scene(spots, battle.wars, battle.pot, game.outcome.champions if game.outcome else ())


def stage_hands(battle: Battle, game: GameView, now: GameView) -> Scene:
    """Stage a battle with the open hands, whose turn it is, and the next battle's first cards."""
    scene, has_next = stage(battle, game.cards_alone), battle == game.last and not game.outcome
    spots = (
        spot._replace(
            won_pile=None,  # with no stealing, its top card plays no part
            hand=hand.open_cards,
            choosing=now.choosing and seat in now.due,
            next_card=now.showing.get(seat) if has_next else None,
        )
        for seat, (spot, hand) in enumerate(zip(scene.spots, now.hands, strict=True))
    )
    return scene._replace(
        spots=tuple(spots), hand_size=game.rules.hand_size, number=battle.number, has_next=has_next
    )


def _spot(battle: Battle, game: GameView, seat: int, tied: list[int]) -> Spot:
    """Return one seat's part of the scene."""
    hand, (ups, downs) = game.hands[seat], cards_of(battle, seat)
    to_lay = bool(tied) and (seat, battle.wars) not in [lay[:2] for lay in battle.lays]
    up = ups.pop() if ups and not is_spent(battle, game, seat) else None
    return Spot(
        held=hand.held,
        up=up,
        down=tuple(downs),
        ties=tuple(ups),
        mark=_mark(battle, game, seat, tied=to_lay and seat in tied),
        won_pile=(hand.won_top, hand.won) if game.rules.stealing else None,
        to_come=min(game.need, hand.held) if to_lay and seat in game.fighters else 0,
    )


def _mark(battle: Battle, game: GameView, seat: int, *, tied: bool) -> Mark:
    """Choose the label for a seat in the picture, such as WINNER or TIED."""
    if seat == battle.winner and not _has_lost(game, seat):
        return Mark.WINNER
    if ran_out(battle, game, seat):
        return Mark.RAN_OUT
    if game.hands[seat].exit:
        return Mark.OUT
    if game.offer and game.offer.seat == seat and battle is game.battle:
        return Mark.OFFER
    return Mark.TIED if tied else Mark.NONE


def _has_lost(game: GameView, seat: int) -> bool:
    if game.outcome:
        return seat != game.outcome.winner
    left = game.hands[seat].exit
    return left is not None and left.surrendered


@cached_by_language
def describe(scene: Scene) -> str:
    """Write a scene's alt text. Suits never matter, so they go if a long war would not fit."""
    text = " ".join(_scene_sentences(scene, card_name))
    if len(text) > _LONGEST_ALT:
        text = " ".join(_scene_sentences(scene, lambda card: rank_word(rank_of(card))))
    return text[:_LONGEST_ALT]


def _scene_sentences(scene: Scene, named: Callable[[Card], str]) -> Iterator[str]:
    pot = scene.pot
    if scene.wars:
        yield say_count("This is a war for {count} card.", "This is a war for {count} cards.", pot)
    else:
        yield say("This is a battle.") if pot else say("The cards are dealt.")
    yield from _champion_sentences(scene.champions)
    for seat, spot in zip(SEAT_NAMES, scene.spots, strict=False):
        yield from _spot_sentences(seat.said(), spot, named)


def _spot_sentences(seat: str, spot: Spot, named: Callable[[Card], str]) -> Iterator[str]:
    if standing := _STANDINGS[spot.mark][not spot.up]:
        yield standing.said(seat=seat, card=spot.up and named(spot.up))
    yield say_count(
        "{seat} holds {count} card.", "{seat} holds {count} cards.", spot.held, seat=seat
    )
    if spot.hand:
        yield say("Their hand: {cards}.", cards=", ".join(map(named, spot.hand)))
    if spot.next_card:
        yield say("In the next battle they have played the {card}.", card=named(spot.next_card))
    if spot.choosing:
        yield say("It is their turn to pick a card.")
    if spot.ties:
        yield say("Earlier they played {cards}.", cards=", ".join(map(named, spot.ties)))
    if HIDDEN in spot.down:
        yield say_count(
            "They laid {count} card face down.",
            "They laid {count} cards face down.",
            len(spot.down),
        )
    elif spot.down:
        yield say("Their face-down cards: {cards}.", cards=", ".join(map(named, spot.down)))
    if spot.to_come:
        yield say_count(
            "They have {count} card to lay.", "They have {count} cards to lay.", spot.to_come
        )
    if spot.won_pile and spot.won_pile[0]:
        yield say_count(
            "Their won pile has {count} card, with {top} on top.",
            "Their won pile has {count} cards, with {top} on top.",
            spot.won_pile[1],
            top=named(spot.won_pile[0]),
        )


def describe_chart(chart: Chart) -> str:
    return " ".join(_chart_sentences(chart))


def _chart_sentences(chart: Chart) -> Iterator[str]:
    yield say_count(
        "This chart shows each player's cards over {count} battle. Wars: {wars}.",
        "This chart shows each player's cards over {count} battles. Wars: {wars}.",
        len(chart.held) - 1,
        wars=len(chart.wars),
    )
    if chart.turning_point:
        yield say("The turning point is battle {number}.", number=chart.turning_point)
    if chart.cursor:
        yield say("The replay is at battle {number}.", number=chart.cursor)
    for seat, (fewest, most) in zip(SEAT_NAMES, extremes(chart.held), strict=False):
        yield say_count(
            "{seat} held between {fewest} and {count} card.",
            "{seat} held between {fewest} and {count} cards.",
            most,
            seat=seat.said(),
            fewest=fewest,
        )
    yield from _champion_sentences(chart.champions)


def _champion_sentences(champions: tuple[int, ...]) -> Iterator[str]:
    seats = [SEAT_NAMES[seat].said() for seat in champions]
    if len(seats) == 1:
        yield say("{seat} wins the game.", seat=seats[0])
    elif seats:
        yield say("The game is a draw between {seats}.", seats=listed(seats))
