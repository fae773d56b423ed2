"""Sending an upload's form in one piece, which takes less CPU than aiohttp's streaming."""

import secrets
from typing import Any, NamedTuple

import aiohttp

_BOUNDARY = secrets.token_hex(16)  # never shown to members, so no text of theirs can hold it
_HEADERS = {"Content-Type": f"multipart/form-data; boundary={_BOUNDARY}"}


class FormSender(NamedTuple):
    """Stands in for a session in one of discord.py's calls, and sends its `form` as plain bytes."""

    session: aiohttp.ClientSession
    form: list[dict[str, Any]]  # as `body_of` makes it

    def request(self, method: str, url: str, **options: Any) -> Any:
        options |= {"data": _encode(self.form), "headers": _HEADERS}
        return self.session.request(method, url, **options)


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
