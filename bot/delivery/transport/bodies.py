"""Sending a request's body as ready-made bytes, which takes less CPU than aiohttp's streaming."""

import secrets
from typing import Any, NamedTuple

import aiohttp
import orjson

_BOUNDARY = secrets.token_hex(16)  # secret, so that no member's text can end a field early
_FORM_HEADERS = {"Content-Type": f"multipart/form-data; boundary={_BOUNDARY}"}
_JSON_HEADERS = {"Content-Type": "application/json"}


class BodySender(NamedTuple):
    """Pass this to discord.py in place of aiohttp's session. It supplies one request's body."""

    session: aiohttp.ClientSession
    body: dict[str, Any]  # a JSON "payload", or the fields of a "multipart" form

    def request(self, method: str, url: str, **options: Any) -> Any:
        if form := self.body.get("multipart"):
            options |= {"data": _encode(form), "headers": _FORM_HEADERS}
        else:
            options |= {"data": orjson.dumps(self.body["payload"]), "headers": _JSON_HEADERS}
        return self.session.request(method, url, **options)


def _encode(form: list[dict[str, Any]]) -> bytes:
    """Encode a form of JSON and files. The bot names every file, so no name needs escaping."""
    parts: list[bytes] = []
    for field in form:
        head, value = f'Content-Disposition: form-data; name="{field["name"]}"', field["value"]
        if "filename" in field:
            head += f'; filename="{field["filename"]}"\r\nContent-Type: {field["content_type"]}'
        else:
            value = value.encode()
        parts += f"--{_BOUNDARY}\r\n{head}\r\n\r\n".encode(), value, b"\r\n"
    return b"".join([*parts, f"--{_BOUNDARY}--\r\n".encode()])
