"""Sending a request's body as ready-made bytes, which takes less CPU than aiohttp's streaming."""

import secrets
from typing import Any, NamedTuple

import aiohttp
import orjson
from yarl import URL

_BOUNDARY = secrets.token_hex(16)  # never shown to members, so no text of theirs can hold it
_FORM_HEADERS = {"Content-Type": f"multipart/form-data; boundary={_BOUNDARY}"}
_JSON_HEADERS = {"Content-Type": "application/json"}


class BodySender(NamedTuple):
    """Stands in for a session in one of discord.py's calls, and supplies that call's body."""

    session: aiohttp.ClientSession
    body: dict[str, Any]  # as `body_of` makes it

    def request(self, method: str, url: str, **options: Any) -> Any:
        if form := self.body.get("multipart"):
            options |= {"data": _encode(form), "headers": _FORM_HEADERS}
        else:
            options |= {"data": orjson.dumps(self.body["payload"]), "headers": _JSON_HEADERS}
        return self.session.request(method, URL(url, encoded=True), **options)


def _encode(form: list[dict[str, Any]]) -> bytes:
    """Encode a form of JSON and files. The bot names every file itself, so none needs quoting."""
    parts: list[bytes] = []
    for field in form:
        head, value = f'Content-Disposition: form-data; name="{field["name"]}"', field["value"]
        if "filename" in field:
            head += f'; filename="{field["filename"]}"\r\nContent-Type: {field["content_type"]}'
        else:
            value = value.encode()
        parts += f"--{_BOUNDARY}\r\n{head}\r\n\r\n".encode(), value, b"\r\n"
    return b"".join([*parts, f"--{_BOUNDARY}--\r\n".encode()])
