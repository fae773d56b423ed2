"""Positions drawn as text. Piles read top card first; won piles read top card last."""

from bot.engine.cards import HIDDEN, RANK_LABELS, parse_piles, rank_of
from bot.engine.game import Game
from bot.engine.rules import Length, parse_rules

SEED = bytes(range(32))
STEAL_WAR = "pickup=won-pile turns=in-turn steal=on"


def position(piles, rules="", *, won="", length=Length.FULL, leader=0, battles=0):
    """A game between battles, with the first seed whose coin toss gives this leader."""
    tosses = (
        Game.from_piles(parse_rules(rules), parse_piles(piles), bytes([number]), length)
        for number in range(256)
    )
    game = next(game for game in tosses if game.leader == leader)
    for hand, cards in zip(game.hands, parse_piles(won), strict=False):
        hand.won = cards
    game.battles = battles
    return game


def flip(game, *seats):
    for seat in seats:
        game.flip(seat)
    return game


def everyone_flips(game):
    """One round: a battle's first cards, or one war."""
    return flip(game, *game.to_flip)


def one_battle(game):
    before = game.battles
    while game.battles == before:
        everyone_flips(game)
    return game


def fought(piles, rules=""):
    return one_battle(position(piles, rules))


def spelled(cards):
    return " ".join("?" if card == HIDDEN else RANK_LABELS[rank_of(card)] for card in cards)


def held(game):
    return [len(hand) for hand in game.hands]


def laid(battle, war):
    """Each seat's cards in one round, those face down in brackets: "(2 3) K"."""
    return {lay.seat: _spelled_lay(lay) for lay in battle.lays if lay.war == war}


def _spelled_lay(lay):
    down = f"({spelled(lay.down)})" if lay.down else ""
    return f"{down} {spelled(lay.cards[len(lay.down) :])}".strip()
