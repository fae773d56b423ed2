"""From a battle or a whole game to its picture, and the alt text that goes with it."""

from collections.abc import Callable, Iterator
from functools import partial

from bot.engine.battle import Battle, Verdict
from bot.engine.cards import HIDDEN, Card, rank_of
from bot.engine.outcome import Exit
from bot.engine.view import GameView
from bot.play.retellings import Story
from bot.ui.battles import cards_of, tied_seats
from bot.ui.cards import card_spoken, rank_word
from bot.ui.page import Upload
from bot.ui.pictures.chart import draw_chart
from bot.ui.pictures.scene import SEAT_NAMES, Chart, Mark, Scene, Spot, extremes
from bot.ui.pictures.table import draw_table
from bot.ui.text import counted, listed

_LONGEST_ALT = 1024  # Discord's limit
_RANGE = "{seat} held from {fewest} to {most} cards."
# For each mark: with a face-up card, and without.
_STANDINGS = {
    Mark.NONE: ("{seat}: {card}.", ""),
    Mark.WINNER: ("{seat}: {card}, takes the pot.", "{seat} takes the pot."),
    Mark.TIED: ("{seat}: {card}, ties.", "{seat} ties."),
    Mark.OFFER: ("{seat}: {card}, can steal.", "{seat} can steal."),
    Mark.OUT: ("{seat}: {card}, is out.", "{seat} is out."),
    Mark.RAN_OUT: ("{seat}: {card}, ran out of cards.", "{seat} ran out of cards."),
}


def picture(battle: Battle, game: GameView) -> Upload:
    """Named after what it shows, so that an equal name means an equal picture."""
    scene = stage(battle, game)
    name = f"table-{abs(hash(scene)):x}.png"
    return Upload(name, partial(draw_table, scene), partial(describe, scene))


def chart_picture(story: Story, cursor: int | None = None) -> Upload:
    """The whole game: a result's picture, or a replay's with a cursor at the battle on show."""
    chart = Chart(story.held, story.wars, cursor, story.turning_point, story.champions)
    name = f"chart-{abs(hash(chart)):x}.png"
    return Upload(name, partial(draw_chart, chart), partial(describe_chart, chart))


def stage(battle: Battle, game: GameView) -> Scene:
    tied = tied_seats(battle, game.rules)
    spots = tuple(_spot(battle, game, seat, tied) for seat in range(len(game.hands)))
    return Scene(spots, battle.wars, battle.pot, game.outcome.champions if game.outcome else ())


def _spot(battle: Battle, game: GameView, seat: int, tied: list[int]) -> Spot:
    hand, (ups, downs) = game.hands[seat], cards_of(battle, seat)
    laid = any(lay.seat == seat and lay.war == battle.wars for lay in battle.lays)
    marks = {
        Mark.WINNER: seat == battle.winner and not _has_lost(game, seat),
        Mark.RAN_OUT: _ran_out(battle, game, seat),
        Mark.OUT: hand.exit is not None,
        Mark.OFFER: battle is game.battle and game.offer is not None and game.offer.seat == seat,
        Mark.TIED: seat in tied and not laid,
    }
    # A card that had no part in deciding the war must not seem to have lost to a lower one.
    judged = battle.verdict not in (Verdict.UNDER_WAY, Verdict.ABANDONED)
    spent = marks[Mark.RAN_OUT] or (judged and battle.wars and seat not in dict(battle.compared))
    up = ups.pop() if ups and not spent else None
    return Spot(
        held=hand.held,
        up=up,
        down=tuple(downs),
        ties=tuple(ups),
        mark=next((mark for mark, applies in marks.items() if applies), Mark.NONE),
        won_pile=(hand.won_top, hand.won) if game.rules.has_won_piles else None,
        to_come=min(game.need, hand.held) if tied and seat in game.fighters and not laid else 0,
    )


def _has_lost(game: GameView, seat: int) -> bool:
    if game.outcome:
        return seat != game.outcome.winner
    left = game.hands[seat].exit
    return left is not None and left.surrendered


def _ran_out(battle: Battle, game: GameView, seat: int) -> bool:
    """Whether the seat had no card to turn when this battle called for one."""
    if any(lay.seat == seat and lay.up is None for lay in battle.lays):
        return True
    return game.hands[seat].exit == Exit(battle.number) and seat not in dict(battle.compared)


def describe(scene: Scene) -> str:
    """Suits never matter, so they give way when a long war would not fit."""
    text = " ".join(_scene_told(scene, card_spoken))
    if len(text) > _LONGEST_ALT:
        text = " ".join(_scene_told(scene, lambda card: rank_word(rank_of(card))))
    return text[:_LONGEST_ALT]


def _scene_told(scene: Scene, spoken: Callable[[Card], str]) -> Iterator[str]:
    if scene.wars:
        yield "This is a war for {pot}.".format(pot=counted(scene.pot, "card"))
    else:
        yield "This is a battle." if scene.pot else "The cards are dealt."
    yield from _champions_told(scene.champions)
    for seat, spot in zip(SEAT_NAMES, scene.spots, strict=False):
        facts = {
            "seat": seat,
            "card": spot.up and spoken(spot.up),
            "held": counted(spot.held, "card"),
            "ties": ", ".join(map(spoken, spot.ties)),
            "down": ", ".join(spoken(card) for card in spot.down if card != HIDDEN),
            "hidden": counted(len(spot.down), "card"),
            "to_come": counted(spot.to_come, "card"),
            "top": spot.won_pile and spot.won_pile[0] and spoken(spot.won_pile[0]),
            "won": spot.won_pile and counted(spot.won_pile[1], "card"),
        }
        yield from (sentence.format(**facts) for sentence in _sentences(spot) if sentence)


def _sentences(spot: Spot) -> Iterator[str]:
    yield _STANDINGS[spot.mark][not spot.up]
    yield "{seat} holds {held}."
    if spot.ties:
        yield "Earlier they turned {ties}."
    if spot.down:
        yield "They laid {hidden} face down." if HIDDEN in spot.down else "Face down lay {down}."
    if spot.to_come:
        yield "They have {to_come} to lay."
    if spot.won_pile and spot.won_pile[0]:
        yield "Their won pile has {won}, with {top} on top."


def describe_chart(chart: Chart) -> str:
    sentences = [
        "This chart shows each player's cards over {battles}, {wars:,} of them with a war.",
        "The turning point is battle {turn:,}." if chart.turning_point else "",
        "Battle {cursor:,} is on show." if chart.cursor else "",
    ]
    text = " ".join(filter(None, sentences)).format(
        battles=counted(len(chart.held) - 1, "battle"),
        wars=len(chart.wars),
        turn=chart.turning_point,
        cursor=chart.cursor,
    )
    ranges = (
        _RANGE.format(seat=seat, fewest=fewest, most=most)
        for seat, (fewest, most) in zip(SEAT_NAMES, extremes(chart.held), strict=False)
    )
    return " ".join((text, *ranges, *_champions_told(chart.champions)))


def _champions_told(champions: tuple[int, ...]) -> Iterator[str]:
    if champions:
        sentence = "{seats} wins the game." if len(champions) == 1 else "{seats} draw."
        yield sentence.format(seats=listed(SEAT_NAMES[seat] for seat in champions))
