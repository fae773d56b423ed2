"""The demo as a newcomer meets it: its own process, and its page in a browser."""

import re

from playwright.async_api import expect

from tests.browser import WAIT, Visitor, needs_chromium, phone
from tests.cli.demo import demo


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
        await visitor.see("next card is down")
        await press("Ana", "Flip")
        await visitor.see(re.compile("takes the pot of 2|tie with"))
        await visitor.press("Auto")
        await visitor.see("on Auto")
        await press("Ben", "Auto")
        await expect(visitor.button("Rematch")).to_be_visible(timeout=2 * WAIT)
        await visitor.see("wins the game")
