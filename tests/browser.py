"""The demo's page in Chromium, at the width of a phone."""

import shutil
from contextlib import asynccontextmanager

from playwright.async_api import async_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
_OFFLINE = ("--disable-background-networking", "--disable-component-update", "--disable-sync")


@asynccontextmanager
async def phone(url, height=844, scale=1):
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM, args=_OFFLINE)
        viewport = {"width": 390, "height": height}
        page = await browser.new_page(viewport=viewport, device_scale_factor=scale)
        await page.goto(url)
        yield page
        await browser.close()
