"""From a battle to its picture, and the alt text that goes with it."""

from functools import partial

from bot.engine.battle import Battle
from bot.engine.cards import HIDDEN
from bot.engine.view import GameView
from bot.ui.battles import cards_of, tied_seats
from bot.ui.cards import card_spoken
from bot.ui.page import Upload
from bot.ui.pictures.scene import SEAT_NAMES, Mark, Scene, Spot
from bot.ui.pictures.table import draw_table
from bot.ui.text import counted, listed

_MOST_DOWN = 9
_MARK_WORDS = {
    Mark.WINNER: "takes the pot",
    Mark.TIED: "tied",
    Mark.OFFER: "can steal",
    Mark.OUT: "out",
}


def picture(battle: Battle, game: GameView) -> Upload:
    """Named after what it shows, so that an equal name means an equal picture."""
    scene = stage(battle, game)
    name = f"table-{abs(hash(scene)):x}.png"
    return Upload(name, partial(draw_table, scene), partial(describe, scene))


def stage(battle: Battle, game: GameView) -> Scene:
    tied = tied_seats(battle, game.rules)
    spots = tuple(_spot(battle, game, seat, tied) for seat in range(len(game.hands)))
    return Scene(spots, battle.wars, battle.pot, game.outcome.champions if game.outcome else ())


def _spot(battle: Battle, game: GameView, seat: int, tied: list[int]) -> Spot:
    hand, (ups, downs) = game.hands[seat], cards_of(battle, seat)
    laid = any(lay.seat == seat and lay.war == battle.wars for lay in battle.lays)
    if tied and seat in game.fighters and not laid:
        downs += [HIDDEN] * min(game.need - 1, hand.held)  # what the war is about to cost
    marks = {
        Mark.WINNER: seat == battle.winner,
        Mark.OUT: hand.exit is not None,
        Mark.OFFER: battle is game.battle and game.offer is not None and game.offer.seat == seat,
        Mark.TIED: seat in tied and not laid,
    }
    return Spot(
        held=hand.held,
        up=ups[-1] if ups else None,
        down=tuple(downs[-_MOST_DOWN:]),
        ties=tuple(ups[:-1]),
        mark=next((mark for mark, applies in marks.items() if applies), Mark.NONE),
        won_pile=(hand.won_top, hand.won) if game.rules.has_won_piles else None,
    )


def describe(scene: Scene) -> str:
    sentences = ["A war." if scene.wars else "A battle." if scene.pot else "The cards are dealt."]
    for name, spot in zip(SEAT_NAMES, scene.spots, strict=False):
        facts = (
            spot.up and card_spoken(spot.up),
            spot.down and f"{len(spot.down)} face down",
            _MARK_WORDS.get(spot.mark),
            f"holds {counted(spot.held, 'card')}",
        )
        sentences.append(f"{name}: {', '.join(fact for fact in facts if fact)}.")
    if scene.champions:
        verb = "wins the game" if len(scene.champions) == 1 else "draw"
        sentences.append(f"{listed(SEAT_NAMES[seat] for seat in scene.champions)} {verb}.")
    return " ".join(sentences)
