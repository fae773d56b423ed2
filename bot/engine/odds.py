"""Each seat's chance of winning, from only what a careful watcher knows."""

from math import exp
from operator import mul

from bot.engine.assets import assets
from bot.engine.battle import face_up, highest
from bot.engine.hand import owned
from bot.engine.level import Level
from bot.engine.rules import MAX_SEATS, MIN_SEATS, QUICK_BATTLES, Length, Rules, ShortWar
from bot.engine.variants import PRESETS
from bot.engine.view import GameView
from bot.engine.weights import WEIGHTS

LEAST = 0.006
"""The least chance for a seat that can still win, so that none rounds to 0% or 100%."""

# A timed game turns on the clock and on how fast people press, and the cards tell neither.
_PRESET_OF = {
    (preset.rules_for(seats), length, seats): name
    for name, preset in PRESETS.items()
    for length in (Length.FULL, Length.QUICK)
    for seats in range(MIN_SEATS, MAX_SEATS + 1)
    if not preset.duel.hand_size  # there, skill decides too much
}


def has_chances(rules: Rules, length: Length, seats: int, level: Level = Level.CASUAL) -> bool:
    """Whether the model has been checked for such a game. It takes no account of skill."""
    return (rules, length, seats) in _PRESET_OF and not level.matters(rules)


def chances(view: GameView, level: Level = Level.CASUAL) -> tuple[float, ...] | None:
    """Return each seat's chance to win, or None for a game that the model does not cover."""
    seats = range(len(view.hands))
    preset = _PRESET_OF.get((view.rules, view.length, len(seats)))
    if preset is None or level.matters(view.rules):
        return None
    if view.outcome:
        champions = view.outcome.champions
        return tuple((seat in champions) / len(champions) for seat in seats)
    shares = _shares(view, preset)
    return tuple(shares.get(seat, 0.0) for seat in seats)


def short_of_cards(view: GameView) -> list[int]:
    """Return the fighters who have too few cards to turn one up in the war under way."""
    if not view.battle.wars or view.rules.short_war is ShortWar.LAST_CARD:
        return []
    return [seat for seat in view.fighters if cards_for_war(view, seat) < view.need]


def cards_for_war(view: GameView, seat: int) -> int:
    """Count the cards that the seat holds, with any that it has laid in the newest war."""
    battle = view.battle
    laid = (len(lay.cards) for lay in battle.lays if (lay.seat, lay.war) == (seat, battle.wars))
    return view.hands[seat].held + sum(laid)


def doomed(view: GameView) -> set[int]:
    """Return the seats that are sure to lose their last card in the battle under way."""
    battle = view.battle
    if not battle.lays:
        return set()
    most = max((cards_for_war(view, seat) for seat in view.fighters), default=0)
    lost = {seat for seat in short_of_cards(view) if cards_for_war(view, seat) < most}
    # The newest card may yet be swapped for another, if it is on offer to steal with.
    settled = battle.lays[:-1] if view.offer else battle.lays
    showing = face_up(settled, view.fighters, battle.wars)
    if not (view.rules.twos_beat_aces or view.rules.short_war is ShortWar.LAST_CARD):
        best = highest(showing, view.rules)
        lost |= {seat for seat in showing if seat not in best and not view.hands[seat].held}
    # Outside a war, only a theft can leave a fighter with no card to play.
    robbed = (seat for seat in view.fighters if not (battle.wars or cards_for_war(view, seat)))
    return lost.union(robbed)


def out_of_reach(view: GameView) -> set[int]:
    """Return the seats that are too far behind to catch up in a Quick game's last battle."""
    if view.length is not Length.QUICK or view.battles < QUICK_BATTLES - 1 or view.rules.stealing:
        return set()
    cards = owned([hand.held for hand in view.hands], view.battle.lays)
    still_in = {seat: cards[seat] for seat, hand in enumerate(view.hands) if not hand.exit}
    left_in_pot, most = sum(cards) - sum(still_in.values()), max(still_in.values())
    # At best a seat stakes all its cards, and wins as many from each rival.
    best = {seat: own * len(still_in) + left_in_pot for seat, own in still_in.items()}
    return {seat for seat, own in still_in.items() if best[seat] < most - own}


def _shares(view: GameView, preset: str) -> dict[int, float]:
    """Return the chance of each seat that can still win, by a multinomial logit model."""
    terms, lost = assets(view), doomed(view) | out_of_reach(view)
    weights = WEIGHTS[f"{preset} {view.length} {len(view.hands)}"][len(terms)]
    odds = {seat: exp(sum(map(mul, weights, own))) for seat, own in terms.items()}
    odds = {seat: own for seat, own in odds.items() if seat not in lost} or odds
    scale = (1 - LEAST * len(odds)) / sum(odds.values())
    return {seat: LEAST + own * scale for seat, own in odds.items()}
