"""A game of War for two to four seats: the moves, and all that follows from them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

from bot.engine.battle import Battle, Lay, Theft, Verdict, face_up, gather, highest
from bot.engine.cards import Card, Rank, deck, rank_of
from bot.engine.choices import Act, Choice, IllegalMove
from bot.engine.hand import Hand, rob, theft_by
from bot.engine.outcome import Ending, Exit, Outcome, places
from bot.engine.rules import (
    MAX_BATTLES,
    MAX_SEATS,
    MIN_SEATS,
    QUICK_BATTLES,
    Fighters,
    Jokers,
    Length,
    Rules,
    ShortWar,
)
from bot.engine.shuffle import shuffled
from bot.engine.simple_play import casual_card
from bot.engine.watcher import Watcher

# Every battle needs these, and in Python 3.11 looking up an enum's member is slow.
_HIGHEST, _QUICK = Verdict.HIGHEST, Length.QUICK


@dataclass(slots=True, repr=False)  # a repr would put the seed and the piles in a log
class Game:
    """The whole state of one game, hidden cards included. Start one with `deal` or `from_piles`.

    A round is a battle's first cards, or one war. The fighters are the seats that play in the
    round. The `leader` is the seat that plays first, where players take turns. Cards `aside` are
    out of play.
    """

    rules: Rules
    length: Length
    seed: bytes
    hands: list[Hand]
    aside: list[Card] = field(default_factory=list)
    log: list[Choice] = field(default_factory=list)
    step: int = 0
    """Counts the moves that showed or placed cards. `log` uses it to date each choice."""
    shuffles: int = 0
    battles: int = 0
    wars: int = 0
    leader: int = 0
    time_up: bool = False
    out: dict[int, Exit] = field(default_factory=dict)
    last: Battle | None = None
    last_war: Battle | None = None
    top_chooser: int | None = None
    outcome: Outcome | None = None

    # The battle under way.
    lays: list[Lay] = field(default_factory=list)
    thefts: list[Theft] = field(default_factory=list)
    war: int = 0
    """Which war of this battle is being fought, from 1. It is 0 until cards tie."""
    compared: tuple[tuple[int, Card], ...] = ()
    """Each seat and its face-up card, when the last round was judged."""
    fighters: list[int] = field(default_factory=list)
    to_flip: list[int] = field(default_factory=list)
    need: int = 1
    """The cards that each fighter owes this round."""
    offered: bool = False
    """Whether the newest card could steal, and awaits its owner's decision."""

    watcher: Watcher = field(default_factory=Watcher)

    @classmethod
    def deal(cls, rules: Rules, seats: int, seed: bytes, length: Length = Length.FULL) -> Self:
        cards = shuffled(deck(jokers=rules.jokers is Jokers.ON), seed, 0)
        dealt = len(cards) - len(cards) % seats
        piles = [cards[seat:dealt:seats] for seat in range(seats)]
        game = cls.from_piles(rules, piles, seed, length)
        game.aside = cards[dealt:]
        return game

    @classmethod
    def from_piles(
        cls,
        rules: Rules,
        piles: Sequence[Sequence[Card]],
        seed: bytes,
        length: Length = Length.FULL,
    ) -> Self:
        if not (MIN_SEATS <= len(piles) <= MAX_SEATS and all(piles)):
            raise ValueError(f"A deal needs {MIN_SEATS} to {MAX_SEATS} piles, each with a card.")
        game = cls(rules, length, seed, [Hand(list(pile)) for pile in piles])
        if rules.in_turn:
            game.leader = game._shuffle(range(len(piles)))[0]  # the coin toss
        if rules.hand_size:
            # A surrender at step 0 is not scored, but these players have already seen their hands.
            game.step = 1
        game._begin_round(game.still_in)
        return game

    @property
    def still_in(self) -> list[int]:
        return [seat for seat in range(len(self.hands)) if seat not in self.out]

    @property
    def due(self) -> list[int]:
        """The seats that the game is waiting for."""
        return self.to_flip[:1] if self.rules.in_turn else self.to_flip[:]

    @property
    def choosing(self) -> bool:
        """Whether the next card is chosen from a hand, and not flipped."""
        return bool(self.rules.hand_size and not self.war and not self.outcome)

    @property
    def offer(self) -> Theft | None:
        """The theft that the newest card allows, while its owner decides whether to steal."""
        return theft_by(self.lays[-1], self.hands) if self.offered else None

    @property
    def top_ranks(self) -> list[Rank]:
        """The ranks that `top_chooser` may put on top, highest first."""
        if self.top_chooser is None or self.last is None:
            return []
        ranks = {rank_of(card) for lay in self.last.lays for card in lay.cards}
        return sorted(ranks, key=self.rules.strength, reverse=True)

    def battle(self, verdict: Verdict = Verdict.UNDER_WAY, winner: int | None = None) -> Battle:
        """Return a record of the battle under way."""
        lays, thefts = tuple(self.lays), tuple(self.thefts)
        return Battle(self.battles + 1, lays, thefts, self.war, self.compared, verdict, winner)

    # The moves.

    def flip(self, seat: int) -> None:
        """Flip for a seat. Where players flip together, no card moves until all have flipped.

        A seat that has to choose from its hand makes the casual choice.
        """
        in_turn = self.rules.in_turn
        if self.offered or seat not in (self.due if in_turn else self.to_flip):
            raise IllegalMove(f"Seat {seat} has no card to flip now.")
        if not in_turn:
            self._done(seat)
        elif self.choosing:
            showing = face_up(self.lays, self.fighters, since_war=0)
            card = casual_card(self.hands[seat].open_cards, showing, self.rules)
            self._show_from_hand(seat, card)
        else:
            self.top_chooser = None
            self._show(self._lay(seat))

    def play_card(self, seat: int, card: Card) -> None:
        """Play a battle's first card, which the seat has chosen from its hand."""
        if not (self.choosing and seat in self.due and card in self.hands[seat].open_cards):
            raise IllegalMove(f"Seat {seat} cannot play that card now.")
        self.log.append(Choice(self.step, Act.CARD, seat, card))
        self._show_from_hand(seat, card)

    def decide(self, seat: int, *, steal: bool) -> None:
        """Answer a chance to steal: take the matching piles and flip again, or play the card."""
        theft = self.offer
        if theft is None or theft.seat != seat:
            raise IllegalMove(f"Seat {seat} has nothing to steal now.")
        self.log.append(Choice(self.step, Act.STEAL if steal else Act.PLAY, seat))
        self.offered = False
        if steal:
            rob(theft, self.hands)
            self.thefts.append(theft)
            self.watcher.follow(self.hands[seat].won, seat)
            self.to_flip = self._holding(self.to_flip)  # a victim may have no card left
            # `rob` has moved the face-up card to the won pile, so flip another in its place.
            self._show(self.lays.pop()._replace(up=self._draw(seat)))
        else:
            self.step += 1
            self._done(seat)

    def choose_top(self, seat: int, rank: Rank) -> None:
        """In Steal War, put a rank from the pot just won on top of the seat's won pile."""
        if self.last is None or seat != self.top_chooser or rank not in self.top_ranks:
            raise IllegalMove(f"Seat {seat} cannot put that rank on top now.")
        if self.log and self.log[-1][:3] == (self.step, Act.TOP, seat):
            self.log.pop()  # only the final choice matters
        self.log.append(Choice(self.step, Act.TOP, seat, rank))
        pot = gather(self.last.lays, seat, len(self.hands), self.rules)
        self.hands[seat].won[-len(pot) :] = sorted(pot, key=lambda card: rank_of(card) == rank)

    def surrender(self, seat: int) -> None:
        """Take a seat out of the game and set its cards aside. Any two or more others play on."""
        if self.outcome or seat not in self.still_in:
            raise IllegalMove(f"Seat {seat} is not playing.")
        self.log.append(Choice(self.step, Act.SURRENDER, seat))
        self.out[seat] = Exit(self.battles + 1, surrendered=True)
        hand = self.hands[seat]
        self.aside += hand.pile + hand.won + hand.open_cards
        hand.pile, hand.won, hand.open_cards = [], [], []
        self.offered = self.offered and self.lays[-1].seat != seat
        if self.top_chooser == seat:
            self.top_chooser = None
        self.fighters = [fighter for fighter in self.fighters if fighter != seat]
        if len(self.still_in) > 1:
            self._done(seat)
            if self.offered and self.offer is None:  # the pile on offer has left with its owner
                self.offered = False
                self._done(self.lays[-1].seat)
            return
        if self.lays:
            self._close_battle(Verdict.ABANDONED, None)
        self._end(Ending.SURRENDER)

    def call_time(self, *, under_way: bool | None = None) -> None:
        """End a timed game now, or after the battle under way. With a tied lead, play goes on.

        `under_way` says whether a battle has begun. By default, the game works that out.
        """
        if self.outcome or self.time_up or self.length is not Length.TIMED:
            raise IllegalMove("This game has no clock running.")
        if under_way is None:
            under_way = bool(self.lays) or len(self.to_flip) < len(self.fighters)
        self.log.append(Choice(self.step, Act.TIME_UP, value=int(under_way)))
        self.time_up = True
        if not under_way and self._someone_leads():
            self._end(Ending.TIME_LIMIT)

    # Laying cards.

    def _holding(self, seats: list[int]) -> list[int]:
        """Return those of the seats that still have a card."""
        return [seat for seat in seats if self.hands[seat]]

    def _shuffle(self, cards: Sequence[Card]) -> list[Card]:
        self.shuffles += 1
        return shuffled(cards, self.seed, self.shuffles)

    def _draw(self, seat: int) -> Card:
        """Take the seat's top card. An empty pile is first refilled by shuffling the won pile."""
        hand = self.hands[seat]
        if not hand.pile:
            if not hand.won:  # only a war can need more cards than both piles hold
                return hand.open_cards.pop(0)
            hand.pile, hand.won = self._shuffle(hand.won), []
        return hand.pile.pop(0)

    def _fill_hand(self, seat: int) -> None:
        hand = self.hands[seat]
        while len(hand.open_cards) < min(self.rules.hand_size, len(hand)):
            hand.open_cards.append(self._draw(seat))
        hand.open_cards.sort(key=lambda card: (self.rules.strengths[card], card))
        self.watcher.follow(hand.open_cards, seat)

    def _show_from_hand(self, seat: int, card: Card) -> None:
        self.hands[seat].open_cards.remove(card)
        self._show(Lay(seat, 0, (), card))

    def _lay(self, seat: int) -> Lay:
        """Draw the cards that the seat owes this round, or as many as it has."""
        if self.need == 1:
            return Lay(seat, self.war, (), self._draw(seat))
        cards = tuple(self._draw(seat) for _ in range(min(self.need, len(self.hands[seat]))))
        if len(cards) < self.need and self.rules.short_war is not ShortWar.LAST_CARD:
            return Lay(seat, self.war, cards, None)
        return Lay(seat, self.war, cards[:-1], cards[-1])

    def _show(self, lay: Lay) -> None:
        """Put one seat's cards on the table. Its turn ends, unless it can steal."""
        self.step += 1
        self.lays.append(lay)
        self.offered = self.rules.stealing and theft_by(lay, self.hands) is not None
        if not self.offered:
            self._done(lay.seat)

    # Rounds and battles.

    def _begin_round(self, fighters: list[int]) -> None:
        if self.rules.hand_size and not self.war:
            for seat in fighters:
                self._fill_hand(seat)
        if self.leader:  # start from the leader, and go round the table
            fighters = sorted(fighters, key=lambda seat: seat < self.leader)
        self.fighters = fighters
        # Only in a war can a fighter have no cards.
        self.to_flip = self._holding(fighters) if self.war else fighters[:]
        if not self.to_flip:
            self._judge()

    def _done(self, seat: int) -> None:
        """Stop waiting for this seat, and judge the round if it waits for nobody else."""
        if seat in self.to_flip:
            self.to_flip.remove(seat)
        if self.to_flip:
            return
        if not self.rules.in_turn:
            self.step += 1
            for fighter in self._holding(self.fighters) if self.war else self.fighters:
                self.lays.append(self._lay(fighter))
        self._judge()

    def _judge(self) -> None:
        """Compare the face-up cards, and then finish the battle or declare a war."""
        showing = face_up(self.lays, self.fighters, self.war)
        if self.war and self.rules.short_war is ShortWar.LAST_CARD and showing:
            # A seat with no cards left competes with the last card that it turned up.
            showing = face_up(self.lays, self.fighters, since_war=0)
        self.compared = tuple(showing.items())
        if not showing:
            self._judge_unfinished()
        elif len(best := highest(showing, self.rules)) > 1:
            self._declare_war(best, showing)
        else:
            self._finish_battle(_HIGHEST if len(showing) > 1 else Verdict.UNOPPOSED, best[0])

    def _judge_unfinished(self) -> None:
        """Finish a battle in which no fighter had enough cards to turn one face up."""
        lays = [lay for lay in self.lays if lay.war == self.war and lay.seat in self.fighters]
        most = max((len(lay.down) for lay in lays), default=0)
        longest = [lay.seat for lay in lays if len(lay.down) == most]
        if len(longest) == 1 and self.rules.short_war is ShortWar.LOSE:
            self._finish_battle(Verdict.LAID_MOST, longest[0])
        else:
            self._finish_battle(Verdict.NO_WINNER, None)

    def _declare_war(self, tied: list[int], showing: dict[int, Card]) -> None:
        self.out |= {seat: Exit(self.battles + 1) for seat in self.fighters if seat not in showing}
        self.war += 1
        self.wars += 1
        fighters = sorted(tied if self.rules.fighters is Fighters.TIED else showing)
        self.need = self.rules.war_size(rank_of(showing[tied[0]]))
        if self.rules.short_war is ShortWar.SHORTEST:
            held = [len(self.hands[seat]) for seat in fighters]
            self.need = min([self.need, *filter(None, held)])
        self._begin_round(fighters)

    def _finish_battle(self, verdict: Verdict, winner: int | None) -> None:
        """Close the battle, put out the seats with no cards, and end the game or play on."""
        short_war = self.war > 0 and verdict is not Verdict.HIGHEST
        self._close_battle(verdict, winner)
        still_in = []
        for seat, hand in enumerate(self.hands):
            if held := len(hand.pile) + len(hand.won) + len(hand.open_cards):
                still_in.append(seat)
                if held < hand.fewest:
                    hand.fewest = held
            elif seat not in self.out:
                self.out[seat] = Exit(self.battles)
        if len(still_in) == 1:
            self._end(Ending.SHORT_WAR if short_war else Ending.LAST_CARD)
        elif not still_in:
            self._end(Ending.EXHAUSTED)
        elif ending := self._limit():
            self._end(ending)
        else:
            self._begin_round(still_in)

    def _close_battle(self, verdict: Verdict, winner: int | None) -> None:
        """Record the battle, give its pot to any winner, and clear the table."""
        self.last = self.battle(verdict, winner)
        if self.war:
            self.last_war = self.last
        if winner is None:
            self.aside += [card for lay in self.lays for card in lay.cards]
            self.watcher.see_unwon(self.last)
        else:
            self._award(winner)
        self.battles += 1
        self.lays, self.thefts, self.war, self.compared, self.need = [], [], 0, (), 1

    def _award(self, winner: int) -> None:
        hand, rules = self.hands[winner], self.rules
        pot = gather(self.lays, winner, len(self.hands), rules)
        if rules.has_won_piles:
            hand.won += pot
        else:
            hand.pile += self._shuffle(pot) if rules.shuffles_pots else pot
        self.watcher.see_won(pot, winner, self.hands)
        if self.war:
            hand.wars_won += 1
            hand.deepest_war = max(hand.deepest_war, self.war)
        if len(pot) > hand.biggest_pot:
            hand.biggest_pot = len(pot)
        if rules.in_turn:
            self.leader = winner
            self.top_chooser = winner if rules.stealing else None

    def _someone_leads(self) -> bool:
        held = sorted(map(len, self.hands))
        return held[-1] > held[-2]

    def _limit(self) -> Ending | None:
        """Return the ending that a limit on battles or time calls for now, if any."""
        quick_over = self.battles >= QUICK_BATTLES and self.length is _QUICK
        if (quick_over or self.time_up) and self._someone_leads():
            return Ending.BATTLE_LIMIT if quick_over else Ending.TIME_LIMIT
        return Ending.ENDLESS if self.battles >= MAX_BATTLES else None

    def _end(self, ending: Ending) -> None:
        scores = [0 if ending is Ending.ENDLESS else len(hand) for hand in self.hands]
        self.outcome = Outcome(ending, places(scores, self.out))
        self.fighters, self.to_flip, self.offered, self.top_chooser = [], [], False, None
