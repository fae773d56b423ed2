"""`/privacy`."""

import io
import zipfile
from typing import Any

import orjson

from bot.model.links import NO_LINKS, Links
from bot.play.retention import DAYS_KEPT
from bot.ui.controls import GRAVE, Action, button
from bot.ui.links import links_line
from bot.ui.page import Page, Upload, panel
from bot.ui.text import paragraphs

_FILE, _ARCHIVE = "warbot-data.json", "warbot-data.zip"
_PROMPT_BYTES = 4 * 2**20  # the upload is part of a response, which has three seconds

FORGET_QUESTION = Page(
    "Delete your data in every server that this bot is in? You surrender any game that you are"
    " playing, and your stats and places on the boards are no longer yours. This cannot be undone.",
    rows=[
        [
            button("Cancel", Action.NEVER_MIND),
            button("Yes, delete my data", Action.FORGET, style=GRAVE),
        ]
    ],
)
FORGOTTEN = Page(
    "Your ID and name are deleted. Past games now show a random mark in your place."
    " Messages already posted in Discord stay as they are."
)
_POLICY = (
    "**Stored:** your Discord ID, your last known name in each server where you played or were"
    " challenged, and your games there: rules, cards, choices, times and results.\n\n"
    "**Why:** to run games and to show that server's boards, stats and replays. None of it is"
    " shared, and the bot cannot read your messages.\n\n"
    f"**How long:** until you delete it, or {DAYS_KEPT} days after the bot leaves that server."
    " Deleting puts a random mark in place of your ID and name, so that your opponents' records"
    " stay whole.\n\n"
    "The attached file holds your records. Games still being played are only listed."
)


def privacy_page(data: dict[str, Any], links: Links = NO_LINKS, limit: int = _PROMPT_BYTES) -> Page:
    """`limit` is the size of the largest upload that Discord takes here."""
    name, contents = _FILE, orjson.dumps(data, option=orjson.OPT_INDENT_2)
    if len(contents) > min(limit, _PROMPT_BYTES):
        name, contents = _ARCHIVE, _zipped(contents)
    file = Upload(name, lambda: contents, lambda: "Your data, as JSON")
    delete = button("Delete my data", Action.ASK_FORGET, style=GRAVE)
    embed = panel("Your data", paragraphs(_POLICY, links_line(links)))
    return Page(None, [embed], [[delete]], [file])


def _zipped(contents: bytes) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files:
        files.writestr(_FILE, contents)
    return archive.getvalue()
