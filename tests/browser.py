"""The demo's page in Chromium, at the width of a phone."""

import os
import re
import shutil
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import async_playwright, expect

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
_OFFLINE = ("--disable-background-networking", "--disable-component-update", "--disable-sync")
WAIT = 120_000  # milliseconds: a ceiling for a busy machine, never a pause

needs_chromium = pytest.mark.skipif(
    not (CHROMIUM or os.environ.get("CI")), reason="no `chromium` on the PATH"
)


@asynccontextmanager
async def phone(url, height=844, scale=1, width=390):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE)
        viewport = {"width": width, "height": height}
        page = await browser.new_page(viewport=viewport, device_scale_factor=scale)
        page.set_default_timeout(WAIT)
        await page.goto(url)
        yield page
        await browser.close()


class Visitor:
    """Each action must be taken at the first try. It gives SimCord's receipt."""

    def __init__(self, page):
        self.page, self.log = page, page.get_by_role("log")

    def message(self, receipt):
        """The message that answered an action."""
        return self.log.locator(f'article[data-message-id="{receipt["outcomes"][0]["messageId"]}"]')

    def button(self, label, within=None):
        """The lowest that is in use. Not by role: all count as disabled during an action."""
        name = re.compile(f"^{label}$")
        enabled = (within or self.log).locator("button:not([disabled])")
        return enabled.filter(has=self.page.get_by_text(name)).last

    async def message_with(self, label):
        """The lowest that has this button in use."""
        key = await self.button(label).evaluate("b => b.closest('article').dataset.messageId")
        return self.log.locator(f'article[data-message-id="{key}"]')

    async def see(self, text, within=None):
        await expect((within or self.log).get_by_text(text).last).to_be_visible(timeout=WAIT)

    async def switch(self, member):
        picker = self.page.get_by_label("Viewing as")
        receipt = await self._act(
            "viewer", lambda: picker.select_option(label=f"{member} (sample)")
        )
        assert await self.page.evaluate("simcordPreview.viewerId") == await picker.input_value()
        return receipt

    async def press(self, label, within=None):
        return await self._act("click", self.button(label, within).click)

    async def slash(self, command, opponent=None):
        page = self.page
        await self.settle()
        await page.locator("#channel-composer-input").press_sequentially(f"/{command}")
        await page.get_by_role("option", name=f"/{command}").first.click()
        if opponent:
            await page.get_by_role("option", name="opponent …").first.click()
            await page.get_by_role("combobox", name="opponent").press_sequentially(opponent)
            await page.get_by_role("listbox").get_by_role("option", name=opponent).click()
        return await self._act("run_command", page.locator("#send-message").click)

    async def settle(self):
        status = self.page.locator("#action-status")
        await expect(status).not_to_have_text(re.compile("…$|^$"), timeout=WAIT)
        await expect(self.page.locator("#preview-app")).to_have_attribute(
            "aria-busy", "false", timeout=WAIT
        )

    async def _act(self, kind, gesture):
        def is_receipt(response):
            request = response.request
            return request.url.endswith("/api/action") and request.post_data_json["kind"] == kind

        await self.settle()
        async with self.page.expect_response(is_receipt) as answer:
            await gesture()
        receipt = await (await answer.value).json()
        await self.settle()
        if receipt.get("settlement") != "settled" or receipt["acknowledgement"] == "unacknowledged":
            raise LostAction(receipt, (await answer.value).request.post_data_json)
        return receipt


class LostAction(AssertionError):
    def __init__(self, receipt, action):
        super().__init__(f"{action} got {receipt}")
