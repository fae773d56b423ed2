"""The demo as a newcomer meets it: its own process, and its page in a browser."""

import asyncio
import os
import re
import sys
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import expect

from tests.browser import CHROMIUM, phone

WAIT = 30_000


@asynccontextmanager
async def demo(folder):
    """Start it as `make run` does with no token, and give what it printed."""
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("DISCORD", "WARBOT"))}
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "bot", "run", "--or-demo"),
        cwd=folder,
        env=environment,
        stdout=asyncio.subprocess.PIPE,
    )
    try:
        yield (await asyncio.wait_for(process.stdout.readuntil(b"Ctrl-C"), 60)).decode()
    finally:
        process.terminate()
        await process.communicate()
    assert process.returncode == 0


async def test_with_no_token_the_demo_says_what_it_is_and_leaves_no_file(tmp_path):
    async with demo(tmp_path) as output:
        assert "DISCORD_TOKEN is not set" in output
        assert "simulator, not Discord" in output
        assert "http://127.0.0.1:" in output or "http://localhost:" in output
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(not (CHROMIUM or os.environ.get("CI")), reason="no `chromium` on the PATH")
async def test_a_game_can_be_played_on_the_page(tmp_path):
    async with demo(tmp_path) as output, phone(re.search(r"http\S+", output)[0]) as page:

        async def see(text):
            await expect(page.get_by_role("log").get_by_text(text).last).to_be_visible(timeout=WAIT)

        async def press(member, label):
            await page.get_by_label("Viewing as").select_option(label=f"{member} (sample)")
            await expect(page.locator("#preview-app")).not_to_have_attribute("aria-busy", "true")
            await page.get_by_role("button", name=label, exact=True).last.click()

        await see("This is a simulator")
        await page.locator("#channel-composer-input").press_sequentially("/challenge")
        for option in ("/challenge", "opponent …"):
            await page.get_by_role("option", name=option).first.click()
        await page.get_by_role("combobox", name="opponent").press_sequentially("Ben")
        await page.get_by_role("listbox").get_by_role("option", name="Ben").click()
        await page.locator("#send-message").click()
        await see("A challenge to War")

        await press("Ben", "Accept")
        await see("Battle 1")
        await press("Ben", "Flip")
        await see("next card is down")
        await press("Ana", "Flip")
        await see(re.compile("takes the pot of 2|tie with"))
        await press("Ana", "Auto")
        await see("on Auto")
        await press("Ben", "Auto")
        await expect(page.get_by_role("button", name="Rematch")).to_be_visible(timeout=3 * WAIT)
        await see("wins the game")
