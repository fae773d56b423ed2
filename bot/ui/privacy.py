"""`/privacy`."""

import io
import zipfile
from typing import Any

import orjson

from bot.model.links import NO_LINKS, Links
from bot.play.retention import DAYS_KEPT
from bot.ui.controls import GRAVE, Action, button
from bot.ui.languages import bound
from bot.ui.links import links_line
from bot.ui.page import Page, Upload, panel
from bot.ui.text import paragraphs
from bot.ui.wording import later, say

_FILE, _ARCHIVE = "warbot-data.json", "warbot-data.zip"
_PROMPT_BYTES = 4 * 2**20  # the upload is part of a response, which has three seconds

FORGOTTEN = Page(
    later(
        "Your ID and name are deleted. Past games now show a random mark in your place."
        " Messages already posted in Discord stay as they are."
    )
)
_POLICY = (
    later(
        "**Stored:** your Discord ID, your last known name in each server, DM or group where you"
        " played or were challenged, and your games there: rules, cards, choices, times and"
        " results."
    ),
    later(
        "**Why:** to run games and to show that place's boards, stats and replays. None of it is"
        " shared, and the bot cannot read your messages."
    ),
    later(
        "**How long:** until you delete it, or {days} days after the bot leaves that server."
        " The data of a DM or a group is deleted after a year unused. Deleting puts a random"
        " mark in place of your ID and name, so that your opponents' records stay whole.",
        days=DAYS_KEPT,
    ),
    later(
        "**The daily deal:** deleting also removes your tries and your streak. Only a keyed hash"
        " of your ID stays, to mark that you have had that day's try, until the day closes at"
        " 01:00 UTC on the next."
    ),
    later("The attached file holds your records. Games still being played are only listed."),
)


def forget_question() -> Page:
    question = say(
        "Delete your data in every server, DM and group? You surrender any game that you are"
        " playing, and your stats and places on the boards are no longer yours."
        " This cannot be undone."
    )
    yes = button(say("Yes, delete my data"), Action.FORGET, style=GRAVE)
    return Page(question, rows=[[button(say("Cancel"), Action.NEVER_MIND), yes]])


FORGET_QUESTION = forget_question()  # a released name, in English


def privacy_page(data: dict[str, Any], links: Links = NO_LINKS, limit: int = _PROMPT_BYTES) -> Page:
    """`limit` is the size of the largest upload that Discord takes here."""
    name, contents = _FILE, orjson.dumps(data, option=orjson.OPT_INDENT_2)
    if len(contents) > min(limit, _PROMPT_BYTES):
        name, contents = _ARCHIVE, _zipped(contents)
    file = Upload(name, lambda: contents, bound(lambda: say("Your data, as JSON")))
    delete = button(say("Delete my data"), Action.ASK_FORGET, style=GRAVE)
    embed = panel(
        say("Your data"), paragraphs(*(each.said() for each in _POLICY), links_line(links))
    )
    return Page(None, [embed], [[delete]], [file])


def _zipped(contents: bytes) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files:
        files.writestr(_FILE, contents)
    return archive.getvalue()
