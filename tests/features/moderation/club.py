"""A server with a moderator, driven through the use cases."""

from bot.features.moderation import banning, voiding
from bot.features.seasons import ending
from bot.model.boards import WINS
from bot.model.member import Person
from bot.play.tables import moves
from bot.store import members, servers
from bot.store.records import results
from bot.store.records.boards import Ranking
from tests.parlour import SERVER, Parlour

MIA = Person(10, "Mia")  # the moderator


class Club(Parlour):
    async def win(self, winner, loser):
        """Play a game by the shortest way, and return its number."""
        await self.start(winner, loser)
        await self.flip(winner, loser)
        return (await self.play(moves.surrender, loser)).table.result.game

    async def void(self, game):
        return (await voiding.void(self.services, self.asks(MIA), game))[1]

    async def undo(self, game):
        return (await voiding.undo(self.services, self.asks(MIA), game))[1]

    async def ban(self, person):
        return await banning.ban(self.services, self.asks(MIA), person)

    async def unban(self, person):
        return await banning.unban(self.services, self.asks(MIA), person, is_manager=True)

    async def end_season(self):
        season = (await servers.settings_of(self.db.live, SERVER)).season
        await ending.end_now(self.services, self.asks(MIA), season)

    async def member(self, person):
        return await members.find(self.db.live, SERVER, person.user)

    async def trophies(self, person):
        return await results.trophies_of(self.db.live, await self.member(person))

    async def board(self, span=0, board=WINS):
        """Return each listed member's score, by name."""
        rows = (await Ranking(self.db.live, SERVER, span, board).page(0)).rows
        return {row.name: row.score for row in rows}
