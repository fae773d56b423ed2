"""Play the demo and photograph its messages: `python -m tests.screenshots FOLDER`."""

import asyncio
import sys
from pathlib import Path

from bot.cli.demo import open_demo
from tests.browser import phone
from tests.deals import Shoe, opening_with, seed_where
from tests.room import Room


async def tour(room, shoe, shoot):
    ana, ben, cy, dee = room.members

    shoe.next.append(seed_where(lambda g: g.last.wars == 2 and g.wars == 2, battles=2))
    await room.challenge(ana, ben)
    await shoot("lobby")
    await room.press(ben, "Accept")
    await shoot("fresh")
    await room.flip()
    await shoot("battle")
    for name in ("war", "double-war", "war-won"):
        await room.flip()
        await shoot(name)
    await room.press(ana, "Auto")
    await room.press(ben, "Auto")
    await room.wait(4)
    await shoot("auto")
    await room.wait(60)
    await shoot("result")
    await room.press(ana, "Replay")
    await shoot("replay")

    shoe.next.append(opening_with(1, "razboi", seats=4))
    await room.start(ana, ben, cy, dee, rules="razboi")
    await room.flip(ana, ben, cy, dee, times=2)
    await shoot("four")
    for member in room.members:
        await room.press(member, "Auto")
    await room.wait(60)
    await shoot("four-result")

    shoe.next.append(seed_where(lambda g: g.last.pot == 22, "razboi"))
    await room.start(rules="razboi")
    await room.flip(times=2)
    await shoot("razboi")
    await room.surrender(ben)

    shoe.next.append(
        seed_where(lambda g: g.last.thefts and g.last.thefts[0].taken > 5, "steal", 2, 7)
    )
    await room.start(rules="steal")
    while not ((game := await room.game()).offer and game.offer.taken > 5):
        await room.press(room.members[game.due[0]], "Steal" if game.offer else "Flip")
    await shoot("steal")
    await room.surrender(ana)

    await room.challenge(cy)
    await shoot("open-lobby")
    for command in ("leaderboard", "stats", "history", "rules", "help", "settings", "privacy"):
        await room.slash(ana, command)
        await shoot(command)


async def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    shoe = Shoe()
    async with open_demo(0, shoe) as stage, phone(stage.preview.url, 1500, 1.5) as page:

        async def shoot(name):
            await stage.preview.refresh()
            await page.wait_for_timeout(1500)
            await page.locator("#channel-message-list > article").last.screenshot(
                path=folder / f"{name}.png"
            )

        await page.get_by_text("Viewport updated").first.wait_for()
        await tour(Room(stage.env, stage.channel, stage.members), shoe, shoot)


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1])))
