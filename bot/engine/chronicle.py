"""A record of a game, battle by battle, for its chart and its story. It holds no hidden card."""

from array import array
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bot.engine.battle import Battle, Verdict
from bot.engine.game import Game
from bot.engine.hand import owned
from bot.engine.level import Level
from bot.engine.odds import chances, has_chances
from bot.engine.view import view_of

# The least that a turning point adds to the winner's chance, or else to their lead in cards.
TURN_IN_CHANCE, TURN_IN_LEAD = 0.15, 6


class Swing(NamedTuple):
    """What one battle did for the game's winner. Each pair is before the battle, and after."""

    battle: int
    cards: tuple[int, int]
    chances: tuple[float, float] | None


class Chronicle:
    """A record of a game's battles. Begin it at any position, and have it `follow` the game.

    Its records are packed, since a game can last 20,000 battles.
    """

    def __init__(self, game: Game, level: Level = Level.CASUAL) -> None:
        """Begin the record. Chances are left out if the bot's `level` would make them wrong."""
        self.start = self.end = game.battles
        """How many battles were over when the record began, and how many are over now."""
        self.seats, self.outcome = len(game.hands), game.outcome
        self.wars: list[int] = []
        """The numbers of the battles that had a war."""
        self.winners: list[int | None] = []
        """The winner of each battle after `start`."""
        self.pots = [(0, 0)] * self.seats
        """By seat, the size of its biggest pot, and the battle."""
        self.thefts = [(0, 0)] * self.seats
        """By seat, the size of its biggest theft, and the battle."""
        self._abandoned = False
        self._surrenders: set[int] = set()  # the battles in which a seat gave up
        self._held = [bytearray() for _ in game.hands]
        rated = has_chances(game.rules, game.length, self.seats, level)
        self._chances = [array("d") for _ in game.hands] if rated else None
        self._count(game)

    def follow(self, moves: Iterable[Game]) -> Iterator[int]:
        """Record each move. Yield each battle's number, so that the caller can pause there."""
        for game in moves:
            self.outcome = game.outcome
            if game.last and game.battles > self.end:
                self._note(game.last)
                self._count(game)
                self._surrenders = {left.battle for left in game.out.values() if left.surrendered}
                yield self.end

    @property
    def held(self) -> tuple[tuple[int, ...], ...]:
        """How many cards each seat held, at the start and after each battle."""
        return tuple(zip(*self._held, strict=True))

    @property
    def winner(self) -> int | None:
        return self.outcome.winner if self.outcome else None

    @property
    def fought(self) -> range:
        """The numbers `start` to `end`, without a last battle that a surrender cut short."""
        return range(self.start, self.end + 1 - self._abandoned)

    def cards(self, seat: int, battle: int) -> int:
        """Return how many cards the seat held after that battle."""
        return self._held[seat][battle - self.start]

    def chance(self, seat: int, battle: int) -> float | None:
        """Return the seat's chance to win after that battle, or None if the game has no chances."""
        return self._chances[seat][battle - self.start] if self._chances else None

    def margins(self, seat: int) -> list[int]:
        """For each battle `fought`, the seat's cards less those of its best rival."""
        own, rivals = self._held[seat], self._held[:seat] + self._held[seat + 1 :]
        best = map(max, zip(*rivals, strict=True))
        return [mine - theirs for mine, theirs in zip(own, best, strict=True)][: len(self.fought)]

    @property
    def turning_point(self) -> int | None:
        """The battle that most raised the winner's chance, or their lead if there are no chances.

        There is none if no battle did much. What a rival's surrender did is not counted.
        """
        if (winner := self.winner) is None:
            return None
        fortunes = self._chances[winner] if self._chances else self.margins(winner)
        least = TURN_IN_CHANCE if self._chances else TURN_IN_LEAD
        held = self._held[winner]
        rises = (
            (fortunes[place] - fortunes[place - 1], battle)
            for place, battle in enumerate(self.fought[1:], 1)
            if held[place] > held[place - 1] and battle not in self._surrenders
        )
        rise, battle = max(rises, default=(0, 0))
        return battle if rise >= least else None

    @property
    def swing(self) -> Swing | None:
        """What the turning point did for the winner."""
        if (winner := self.winner) is None or (turn := self.turning_point) is None:
            return None
        cards = self.cards(winner, turn - 1), self.cards(winner, turn)
        before, after = self.chance(winner, turn - 1), self.chance(winner, turn)
        return Swing(turn, cards, None if before is None or after is None else (before, after))

    @property
    def runners_up(self) -> tuple[int, ...]:
        """The seats that came second to the winner."""
        if self.outcome is None or self.winner is None:
            return ()
        return tuple(seat for seat, place in enumerate(self.outcome.places) if place == 2)

    @property
    def last_stand(self) -> int | None:
        """The last battle that a runner-up won before the game's final battle.

        If a runner-up won none, this is the battle just before the final one.
        """
        losers, battles = self.runners_up, range(self.end - 1, self.start, -1)
        if not (losers and battles):
            return None
        won = (battle for battle in battles if self.winners[battle - self.start - 1] in losers)
        return next(won, battles[0])

    def _note(self, battle: Battle) -> None:
        """Record a finished battle's winner, wars, pot and thefts."""
        if battle.number != self.end + 1:
            raise ValueError(f"The chronicle has missed battle {self.end + 1}.")
        self.end, self._abandoned = battle.number, battle.verdict is Verdict.ABANDONED
        self.winners.append(battle.winner)
        if battle.wars:
            self.wars.append(battle.number)
        if battle.winner is not None:
            self.pots[battle.winner] = max(self.pots[battle.winner], (battle.pot, battle.number))
        for theft in battle.thefts:
            self.thefts[theft.seat] = max(self.thefts[theft.seat], (theft.taken, battle.number))

    def _count(self, game: Game) -> None:
        """Record each seat's number of cards, and its chance to win, as they stand now."""
        for held, cards in zip(self._held, owned(map(len, game.hands), game.lays), strict=True):
            held.append(cards)
        if self._chances:
            for record, chance in zip(self._chances, chances(view_of(game)) or (), strict=True):
                record.append(chance)
