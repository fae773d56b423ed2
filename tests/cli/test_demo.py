"""The demo as a newcomer meets it: its own process, and its page in a browser."""

import re

from playwright.async_api import expect

from bot.cli.demo import open_demo
from tests.browser import WAIT, Visitor, needs_chromium, phone
from tests.cli.demo import demo
from tests.room import Room


async def test_with_no_token_the_demo_says_what_it_is_and_leaves_no_file(tmp_path):
    async with demo(tmp_path) as running:
        assert "DISCORD_TOKEN is not set" in running.greeting
        assert "simulator, not Discord" in running.greeting
        assert running.url.startswith(("http://127.0.0.1:", "http://localhost:"))
    assert list(tmp_path.iterdir()) == []


@needs_chromium
async def test_a_game_can_be_played_on_the_page(tmp_path):
    async with demo(tmp_path) as running, phone(running.url) as page:
        visitor = Visitor(page)

        async def press(member, label):
            await visitor.switch(member)
            await visitor.press(label)

        await visitor.see("This is a simulator")
        await visitor.see("You have no game", visitor.message(await visitor.slash("flip")))
        await visitor.slash("challenge", opponent="Ben")
        await visitor.see("A challenge to War")

        await press("Ben", "Accept")
        await visitor.see("Battle 1")
        await visitor.press("Flip")
        await visitor.see("Waiting for Ana")
        await press("Ana", "Flip")
        await visitor.see(re.compile("takes 2 cards|tie on"))
        await visitor.press("Auto")
        await visitor.see("on Auto")
        await press("Ben", "Auto")
        await expect(visitor.button("Rematch")).to_be_visible(timeout=2 * WAIT)
        await visitor.see("wins the game")


@needs_chromium
async def test_a_first_game_takes_one_press_among_two_rows_at_360_pixels():
    async with open_demo() as opened, phone(opened.preview.url, width=360) as page:
        visitor = Visitor(page)
        await expect(visitor.button("Leaderboard")).to_be_visible(timeout=WAIT)
        buttons = visitor.log.locator("button.component-button")
        tops = await buttons.evaluate_all("all => all.map(b => b.getBoundingClientRect().top)")
        assert (len(tops), len(set(tops))) == (4, 2)
        await visitor.press("Play the bot")
        await visitor.see("Battle 1")


@needs_chromium
async def test_the_four_buttons_share_one_row_at_360_pixels():
    async with open_demo() as opened:
        await Room(opened.env, opened.channel, opened.members).start()
        await opened.preview.refresh()
        async with phone(opened.preview.url, width=360) as page:
            flip = Visitor(page).button("Flip")
            await expect(flip).to_be_visible(timeout=WAIT)
            tops = await flip.evaluate(
                "flip => [...flip.parentElement.children].map(b => b.offsetTop)"
            )
    assert (len(tops), len(set(tops))) == (4, 1)
