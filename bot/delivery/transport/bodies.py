"""Encoding a request's body in one piece, which takes less CPU than aiohttp's streaming."""

import secrets
from typing import Any

import orjson

_BOUNDARY = secrets.token_hex(16)  # random, so that no text from a user can contain it
_FORM_HEADERS = {"Content-Type": f"multipart/form-data; boundary={_BOUNDARY}"}
_JSON_HEADERS = {"Content-Type": "application/json"}


def encode(body: dict[str, Any]) -> tuple[bytes, dict[str, str]]:
    """Return the bytes and headers for a body from `payloads.body_of`: JSON, or a form."""
    if form := body.get("multipart"):
        return _encode_form(form), _FORM_HEADERS
    return orjson.dumps(body["payload"]), _JSON_HEADERS


def _encode_form(form: list[dict[str, Any]]) -> bytes:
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
