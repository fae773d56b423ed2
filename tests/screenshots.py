"""Photograph the demo's messages into build/screenshots, and the README's into docs."""

import asyncio
from contextlib import asynccontextmanager
from pathlib import Path

from PIL import Image

from bot.cli.demo import open_demo
from bot.engine.chronicle import Chronicle
from bot.engine.feat import Deed, feat_of
from bot.engine.strategy import look_ahead, play_out
from bot.features.tournaments.controls import TournamentAction
from bot.ui.controls import Action, read_custom_id
from tests.browser import Visitor, phone
from tests.deals import Shoe, opening_with, seed_where
from tests.room import Room, controls_of

ROOT = Path(__file__).parents[1]
FOLDER = ROOT / "build" / "screenshots"
STRIPS = {
    "table": ("battle", "war-won", "comeback"),
    "variants": ("strategy", "steal", "four"),
    "tournament": ("bracket", "final", "champion"),
    "razboi-ro": ("ro-lobby", "ro-war", "ro-war-won"),
}


def control_for(action, message):
    """Return the `custom_id` of the message's control for that action, if it has one in use."""
    ids = (each.get("custom_id") for each in controls_of(message) if not each.get("disabled"))
    return next((each for each in ids if each and read_custom_id(each)[0] == action), None)


class Stage(Room):
    """A room that finds buttons by their actions, whatever their wording and language."""

    @property
    def table(self):
        return self.newest(Action.FLIP)

    def newest(self, action):
        return next(post for post in reversed(self.posts) if control_for(action, post))

    async def press(self, member, action, message=None):
        message = message or self.newest(action)
        custom_id = control_for(action, getattr(message, "message", message))
        assert custom_id, f"the message has no {action} button in use"
        return await member.click(message, custom_id=custom_id)

    async def start(self, *players, **options):
        host, *guests = players or (self.ana, self.ben)
        await self.challenge(host, *guests, **options)
        for guest in guests:
            if guest is not self.bot:
                await self.press(guest, Action.ACCEPT)

    async def flip(self, *members, times=1):
        for member in (members or (self.ana, self.ben)) * times:
            await self.press(member, Action.FLIP)

    async def surrender(self, member):
        question = (await self.slash(member, "surrender")).response
        await self.press(member, Action.SURRENDER, question)


class Camera:
    def __init__(self, visitor):
        self._visitor, self._viewer = visitor, "Ana"

    async def shoot(self, path, message=None, viewer="Ana"):
        """Photograph a message, or else the newest, as that member sees it."""
        visitor = self._visitor
        if viewer != self._viewer:
            await visitor.switch(viewer)
            self._viewer = viewer
        await visitor.refresh()
        which = f'[data-message-id="{message.id}"]' if message else ":last-child"
        await visitor.log.locator(f"#channel-message-list > article{which}").screenshot(path=path)


@asynccontextmanager
async def studio(shoe, width=390, language="en"):
    """Open the demo on a phone tall enough for any message, and yield its stage and a camera."""
    async with (
        open_demo(0, shoe, language) as demo,
        phone(demo.preview.url, height=2000, scale=1.5, width=width) as page,
    ):
        yield Stage(demo.env, demo.channel, demo.members), Camera(Visitor(page))


def double_war_then_a_plain_end(game):
    return game.last.wars == game.wars == 2 and not play_out(game).last.wars


def robs_in_peace(game):
    return not game.wars and any(theft.taken > 5 for theft in game.last.thefts)


def is_a_comeback(game):
    chronicle = Chronicle(game)
    list(chronicle.follow(look_ahead(game)))
    feat = feat_of(chronicle)
    return feat.deed is Deed.COMEBACK and feat.chance < 0.06 and chronicle.end < 600


async def tour(room, shoe, shoot):
    ana, ben, cy, dee = room.members

    shoe.next.append(seed_where(double_war_then_a_plain_end, battles=2))
    await room.challenge(ana, ben)
    await shoot("lobby")
    await room.press(ben, Action.ACCEPT)
    await shoot("fresh")
    await room.flip()
    await shoot("battle")
    for name in ("war", "double-war", "war-won"):
        await room.flip()
        await shoot(name)
    await room.press(ana, Action.AUTO)
    await room.press(ben, Action.AUTO)
    await room.wait(4)
    await shoot("auto")
    await room.wait(60)
    await shoot("result")
    await room.press(ana, Action.REPLAY)
    await shoot("replay")

    shoe.next.append(seed_where(is_a_comeback, battles=0))
    await room.start()
    for member in (ana, ben):
        await room.press(member, Action.AUTO)
    await room.wait(60)
    await shoot("comeback")

    shoe.next.append(opening_with(1, seats=4))
    await room.start(ana, ben, cy, dee)
    await room.flip(ana, ben, cy, dee, times=2)
    await shoot("four")
    for member in room.members:
        await room.press(member, Action.AUTO)
    await room.wait(60)
    await shoot("four-result")

    shoe.next.append(seed_where(lambda g: g.last.pot == 22, "razboi"))
    await room.start(rules="razboi")
    await room.flip(times=2)
    await shoot("razboi")
    await room.surrender(ben)

    shoe.next.append(seed_where(robs_in_peace, "steal", battles=7))
    await room.start(rules="steal")
    while not ((game := await room.game()).offer and game.offer.taken > 5):
        await room.press(room.members[game.due[0]], Action.STEAL if game.offer else Action.FLIP)
    await shoot("steal")
    await room.surrender(ana)

    shoe.next.append(opening_with(0, "strategy"))
    await room.start(rules="strategy")
    while (game := await room.game()).battles < 4 or game.last.wars or len(game.lays) != 1:
        await room.press(room.members[game.due[0]], Action.CARD if game.choosing else Action.FLIP)
    await shoot("strategy")
    await room.surrender(ana)

    await room.challenge(cy)
    await shoot("open-lobby")
    for command in ("leaderboard", "stats", "history", "rules", "help", "settings", "privacy"):
        await room.slash(ana, command)
        await shoot(command)


async def game_night(room, shoe, shoot):
    ana, *others = room.members
    await room.slash(ana, "tournament create", name="Friday Cup", seats=2)
    for member in others:
        await room.press(member, TournamentAction.ENTER)
    await shoot("sign-up")
    await room.press(ana, TournamentAction.START)
    await room.wait(2)
    await shoot("round-ping")
    for member in room.members:
        await room.slash(member, "auto")
    await room.wait(30)
    await room.slash(ana, "tournament show")
    await shoot("bracket")
    users = {seat.member.user for seat in (await room.stored()).seats}
    finalists = [member for member in room.members if member.id in users]
    await room.flip(*finalists, times=3)
    await room.slash(finalists[0], "table")
    await shoot("final")
    for member in finalists:
        await room.press(member, Action.AUTO)
    await room.wait(30)
    await shoot("champion")


async def tour_in_romanian(room, shoe, shoot):
    ana, ben, *_ = room.members
    await room.slash(ana, "settings", language="ro")
    shoe.next.append(seed_where(lambda g: g.last.pot == 16, "razboi"))
    await room.challenge(ana, ben, rules="razboi")
    await shoot("ro-lobby")
    await room.press(ben, Action.ACCEPT)
    for name in ("ro-war", "ro-war-won"):
        await room.flip()
        await shoot(name)


def join(names):
    shots = [Image.open(FOLDER / f"{name}.png").convert("RGB") for name in names]
    width, height = shots[0].width, max(shot.height for shot in shots)
    strip = Image.new("RGB", (width * len(shots), height + 40), shots[0].getpixel((width - 2, 2)))
    for place, shot in enumerate(shots):
        strip.paste(shot.crop((20, 0, width, shot.height)), (place * width, 20))
    return strip


async def main():
    shoe = Shoe()
    async with studio(shoe) as (room, camera):
        for part in (tour, game_night, tour_in_romanian):
            await part(room, shoe, lambda name: camera.shoot(FOLDER / f"{name}.png"))
    for name, shots in STRIPS.items():
        join(shots).save(ROOT / "docs" / f"{name}.webp", quality=90)


if __name__ == "__main__":
    asyncio.run(main())
