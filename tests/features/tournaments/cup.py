"""A tournament in a `Room`, driven through its commands and buttons."""

from bot.features.tournaments import queries, titles
from bot.model.place import Place
from tests.room import controls_of, text_of

ROUND, AUTO = 180, 30  # seconds; the second is ample for a Quick game on Auto


class Cup:
    def __init__(self, room):
        self.room = room

    async def open(self, *entrants, **options):
        host, *others = entrants or self.room.members
        self.message = (await self.room.slash(host, "tournament create", **options)).response
        for member in others:
            await self.room.press(member, "Join")
        return self

    async def start(self, *entrants, **options):
        await self.open(*entrants, **options)
        await self.room.press((entrants or self.room.members)[0], "Start")
        await self.room.wait(2)
        return self

    @property
    def text(self):
        return text_of(self.room.now(self.message))

    @property
    def announcements(self):
        return [p for p in self.room.posts if p.embeds and "Champion" in p.embeds[0].title]

    async def stored(self):
        place = Place(self.room.server.id, self.room.channel.id)
        return await queries.latest_in(self.room.services.db.live, place)

    async def phase(self):
        return (await self.stored()).phase

    async def pairings(self):
        """Each table of the latest round, as its message and its players."""
        cup, by_user = await self.stored(), {each.id: each for each in self.room.members}
        return [
            (
                self.table(pairing.table),
                [by_user[cup.members[player].user] for player in pairing.players],
            )
            for pairing in cup.rounds[-1].pairings
        ]

    def table(self, number):
        flip, posts = f"war:flip:{number}", reversed(self.room.posts)
        return next(p for p in posts if flip in [each["custom_id"] for each in controls_of(p)])

    async def decisions(self, number=-1):
        cup = await self.stored()
        users = {None: None} | {key: member.user for key, member in cup.members.items()}
        return [
            (p.decision.decided_by, users[p.decision.winner]) for p in cup.rounds[number].pairings
        ]

    async def play_round(self):
        for table, players in await self.pairings():
            for player in players:
                await self.room.press(player, "Auto", table)
        await self.room.wait(AUTO)

    async def cancel(self, member):
        asked = await self.room.slash(member, "tournament cancel")
        await self.room.press(member, "Yes, cancel it", asked.response)

    async def titles(self):
        cup = await self.stored()
        return await titles.by_span(self.room.services.db.live, cup.server, cup.champion)
