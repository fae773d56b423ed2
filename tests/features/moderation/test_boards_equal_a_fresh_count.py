"""After any mix of games, voids, undos, bans and deletions, every board equals a fresh count.

The count is made from the test's own notes of the games, and reads nothing that the bot stored.
"""

import random
from dataclasses import dataclass
from datetime import UTC, datetime

import pytest

from bot.features.moderation.controls import ModerationReason
from bot.model.boards import GAMES_FOR_A_RATE, POT, RATE, STREAK, WARS, WINS
from bot.model.member import Person
from bot.play.clock import DAY, HOUR
from bot.play.records.stats import stats_of
from bot.play.refusals import Refusal
from bot.play.tables import moves
from bot.store.records.boards import Ranking, proven_rate
from tests.parlour import SERVER

STEPS = 90


@dataclass
class Played:
    number: int
    spans: tuple[int, int, int]
    ranked: bool
    parts: dict[str, tuple[bool, int, int]]  # by name: whether they won, their wars and best pot
    void: bool = False


def score(board, parts):
    wins, wars, pots = zip(*parts, strict=True)
    streaks = "".join("w" if won else " " for won in wins).split()
    return {
        WINS: sum(wins),
        RATE: proven_rate(sum(wins), len(wins)) if len(wins) >= GAMES_FOR_A_RATE else None,
        STREAK: max(map(len, streaks), default=0),
        WARS: sum(wars),
        POT: max(pots),
    }[board]


class Mix:
    def __init__(self, club, seed):
        self.club, self.dice = club, random.Random(seed)
        self.people = [Person(user, f"Player {user}") for user in range(21, 25)]
        self.games, self.banned, self.season, self.channel = [], set(), 1, 0

    async def deal(self):
        """Start a game and play some of it. Return its players, unless one of them is banned."""
        players = self.dice.sample(self.people, self.dice.choice((2, 2, 3)))
        self.channel += 1
        if self.banned & {player.user for player in players}:
            with pytest.raises(Refusal) as refusal:
                await self.club.start(*players, channel=self.channel)
            assert isinstance(refusal.value.reason, ModerationReason)
            return None
        await self.club.start(*players, channel=self.channel)
        await self.club.flip(*players * self.dice.randint(1, 4), channel=self.channel)
        return players

    async def play(self):
        if not (players := await self.deal()):
            return
        winner = self.dice.choice(players)
        losers = [player for player in players if player != winner]
        ended = await self.club.play(moves.surrender, *losers, channel=self.channel)
        table = await self.club.stored(ended.table.id)
        parts = {
            player.name: (player == winner, hand.wars_won, hand.biggest_pot)
            for player, hand in zip(players, table.game.hands, strict=True)
        }
        year, week, _ = datetime.fromtimestamp(self.club.now, UTC).isocalendar()
        spans = 0, self.season, year * 100 + week
        self.games.append(Played(table.result.game, spans, not table.result.unranked, parts))

    async def void_or_undo(self):
        if self.games:
            game = self.dice.choice(self.games + [each for each in self.games if each.void] * 2)
            await (self.club.undo if game.void else self.club.void)(game.number)
            game.void = not game.void

    async def ban(self):
        """Ban a player in the middle of a game, which must then count for nothing."""
        if players := await self.deal():
            assert (await self.club.ban(players[0])).games_closed == 1
            self.banned.add(players[0].user)

    async def unban(self):
        if self.banned:
            user = self.dice.choice(sorted(self.banned))
            await self.club.unban(Person(user, "Anyone"))
            self.banned.remove(user)

    async def delete(self):
        """Have a player delete their data. They play on under a new name, with no records."""
        seat = self.dice.randrange(len(self.people))
        person = self.people[seat]
        await self.club.services.erasure.forget(person.user)
        self.people[seat] = person._replace(name=f"{person.name}+")

    async def end_season(self):
        await self.club.end_season()
        self.season += 1

    async def wait(self):
        self.club.now += self.dice.choice((HOUR, DAY, 5 * DAY))

    def count(self, span, board):
        counted = [g for g in self.games if span in g.spans and g.ranked and not g.void]
        scores = {}
        for person in self.people:
            parts = [game.parts[person.name] for game in counted if person.name in game.parts]
            if parts and person.user not in self.banned and score(board, parts) is not None:
                scores[person.name] = score(board, parts)
        return {
            name: (1 + sum(s > own for s in scores.values()), own) for name, own in scores.items()
        }

    async def check(self, spans):
        for span in spans:
            for board in (WINS, RATE, STREAK, WARS, POT):
                rows = (await Ranking(self.club.db.live, SERVER, span, board).page(0)).rows
                assert {row.name: (row.rank, row.score) for row in rows} == self.count(span, board)

    async def check_stats(self):
        for person in self.people:
            parts = [
                g.parts[person.name] for g in self.games if person.name in g.parts and not g.void
            ]
            stats = await stats_of(self.club.services, SERVER, person, person)
            assert sum(tally.games for tally in stats.among_people) == len(parts)
            assert stats.best_streak == (score(STREAK, parts) if parts else 0)


@pytest.mark.parametrize("seed", range(4))
async def test_every_board_equals_a_count_made_from_scratch(club, seed):
    mix = Mix(club, seed)
    weights = {
        mix.play: 30,
        mix.void_or_undo: 14,
        mix.ban: 3,
        mix.unban: 8,
        mix.delete: 2,
        mix.end_season: 2,
        mix.wait: 5,
    }
    for step in mix.dice.choices(list(weights), list(weights.values()), k=STEPS):
        await step()
        every_span = {span for game in mix.games for span in game.spans}
        await mix.check([0] if step == mix.play else every_span)
    await mix.check(every_span)
    await mix.check_stats()
    assert any(game.void for game in mix.games)
    assert mix.count(0, WINS)
