"""The use cases alone: no Discord, and a clock that each test sets."""

from itertools import count

from bot.model.member import Person
from bot.play.request import Request
from bot.play.services import Services
from bot.play.tables import moves
from bot.runtime.features import FEATURES
from bot.store import tables

SERVER = 1
BOT = Person(99, "Warbot", is_bot=True)


class Parlour:
    def __init__(self, db, shoe):
        self.now, self.changes, self._ids = 1_800_000_000, [], count(1000)
        self.db, self.services = db, Services(db, lambda: self.now, shoe, features=FEATURES)
        self.services.messages.listen(self.changes.append)
        self.ana, self.ben, self.cy = Person(11, "Ana"), Person(12, "Ben"), Person(13, "Cy")

    def asks(self, person, channel=1, server=SERVER):
        return Request(next(self._ids), server, channel, person)

    async def challenge(self, *players, rules=None, **place):
        host, *guests = players or (self.ana, self.ben)
        outcome = await self.services.matchmaker.challenge(
            self.asks(host, **place), guests, BOT, rules
        )
        return outcome.lobby

    async def start(self, *players, rules=None, **place):
        """Return the table's ID."""
        players = players or (self.ana, self.ben)
        lobby = await self.challenge(*players, rules=rules, **place)
        for guest in players[1:]:
            await self.services.matchmaker.accept(self.asks(guest, **place), lobby.id, 0)
        return lobby.id

    async def play(self, move, *players, **place):
        for person in players:
            request = self.asks(person, **place)
            table_id, _ = await self.services.dealer.current_or_last_table(request)
            played = await self.services.dealer.play(request, move, table_id)
        return played

    async def flip(self, *players, **place):
        return await self.play(moves.flip, *(players or (self.ana, self.ben)), **place)

    async def stored(self, table_id):
        return await tables.load(self.db.live, table_id)

    async def seated(self, person):
        return await tables.seated_at(self.db.live, SERVER, 1, person.user)
