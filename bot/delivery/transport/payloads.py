"""Turning a page into discord.py's arguments, or into Discord's own JSON."""

import io
import logging
from collections.abc import Sequence
from typing import Any

import discord
import orjson

from bot.delivery.pressed import PressedMessage
from bot.ui.controls import Row
from bot.ui.page import Page

log = logging.getLogger(__name__)

_NOBODY: dict[str, list[str]] = {"parse": []}
_BYTES = "application/octet-stream"


class _Controls(discord.ui.View):
    """A view that only carries rows of buttons and menus.

    The view is stopped, so discord.py never stores it or times it out.
    """

    def __init__(self, rows: Sequence[Row]) -> None:
        super().__init__(timeout=None)
        self._rows = rows
        self.stop()

    def to_components(self) -> list[dict[str, Any]]:
        return _components(self._rows)


def _components(rows: Sequence[Row]) -> list[dict[str, Any]]:
    return [{"type": 1, "components": row} for row in rows]


def _embeds(page: Page, files: Any) -> list[Any]:
    """Return the embeds' JSON, with each picture's alt text, which discord.py cannot set."""
    embeds: list[Any] = [embed.to_dict() for embed in page.embeds]
    for number, upload in enumerate(page.uploads):
        for embed in embeds:
            if "image" in embed and embed["image"]["url"] == upload.url:
                # A file that is being uploaded has had its alt text written already.
                alt = files[number].description if _are_new(files) else upload.alt()
                embed["image"] = {"url": upload.url, "description": alt}
    return embeds


def _are_new(files: Any) -> bool:
    """Whether these are files to upload, and not files that the message has already."""
    return bool(files) and isinstance(files[0], discord.File)


def text_of(page: Page, files: Any = ()) -> dict[str, Any]:
    """Return discord.py's arguments for all of a new message but its files."""
    embeds = [discord.Embed.from_dict(embed) for embed in _embeds(page, files)]
    view = _Controls(page.rows)
    arguments = {"content": page.content, "embeds": embeds, "view": view}
    if page.pings or page.role_pings:
        users, roles = (list(map(discord.Object, ids)) for ids in (page.pings, page.role_pings))
        allowed = discord.AllowedMentions(users=users, roles=roles or False)
        return arguments | {"allowed_mentions": allowed}
    return arguments


def edit_of(page: Page, files: Any) -> dict[str, Any]:
    """Return Discord's JSON for an edit. If `files` is `MISSING`, the message keeps all it has."""
    message: dict[str, Any] = {
        "content": page.content,
        "embeds": _embeds(page, files),
        "components": _components(page.rows),
        "allowed_mentions": _NOBODY,  # an edit notifies nobody in any case
    }
    if page.embeds:
        message["flags"] = 0  # undoes a moderator's "Remove embeds", which outlasts other edits
    if files is not discord.utils.MISSING:
        message["attachments"] = [_attachment(*each) for each in enumerate(files)]
    return message


def _attachment(number: int, file: discord.File | dict[str, str]) -> dict[str, Any]:
    if isinstance(file, dict):  # from `PressedMessage.files`
        return file
    return {"id": number, "filename": file.filename, "description": file.description}


def body_of(payload: dict[str, Any], files: Any) -> dict[str, Any]:
    """Return a request's body: the JSON alone, or a form that also holds the files to upload."""
    if not _are_new(files):
        return {"payload": payload}
    form = [{"name": "payload_json", "value": orjson.dumps(payload).decode()}]
    form += [_form_field(number, file) for number, file in enumerate(files)]
    return {"multipart": form, "files": files}


def _form_field(number: int, file: Any) -> dict[str, Any]:
    data = file.fp.getvalue()  # `bodies.encode` joins the form from plain bytes
    return {
        "name": f"files[{number}]",
        "value": data,
        "filename": file.filename,
        "content_type": _BYTES,
    }


def files_of(page: Page) -> list[discord.File] | None:
    """Make a page's files. Return None if that fails, so that the text can still be sent."""
    try:
        return [
            discord.File(io.BytesIO(upload.data()), upload.name, description=upload.alt())
            for upload in page.uploads
        ]
    except Exception:
        log.exception("Could not make an upload")
        return None


def picture_name(page: Page) -> str:
    """Return the file name of the page's only upload, or "" if it has none or several."""
    return page.uploads[0].name if len(page.uploads) == 1 else ""


def keep_picture(message: PressedMessage | None, name: str) -> list[dict[str, str]] | None:
    """Return the `files` that let an edit keep the named picture. None if the message lacks it."""
    if message is None or not name:
        return None
    return [file for file in message.files() if file["filename"] == name][:1] or None
