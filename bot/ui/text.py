"""Discord's markup: joining pieces of text, and escaping what members have typed."""

import string
import unicodedata
from collections.abc import Iterable

from babel.lists import format_list

from bot.model.messages import PostedMessage
from bot.model.place import Place, is_conversation
from bot.model.settings import Links
from bot.model.spelling import visible, with_emoji_named
from bot.ui.languages import current
from bot.ui.wording import later

_BIDI_CONTROLS = (0x061C, 0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A))
_DROPPED = dict.fromkeys((*range(0x20), *range(0x7F, 0xA0), 0x2028, 0x2029, *_BIDI_CONTROLS))
# discord.py's own escaping misses links, mentions and timestamps, so escape every sign.
_ESCAPED = {ord(sign): f"\\{sign}" for sign in string.punctuation}
_NO_NAME = later("(no name)")
_LEFT_TO_RIGHT = "\u200e"
_ORDINALS = (later("1st"), later("2nd"), later("3rd"), later("4th"))
_LINK_LABELS = (later("Privacy policy"), later("Terms of service"), later("Support"))
_BRACKETS = str.maketrans({"(": "%28", ")": "%29"})  # in a URL, they would end the link early


def cleaned(text: str) -> str:
    """Drop control characters, and any spaces at the ends."""
    return text.translate(_DROPPED).strip()


def plain(text: str) -> str:
    """Make a member's text safe for a menu or footer, where Discord reads no markup."""
    return _shown(text) if visible(text) else _NO_NAME.said()


def escaped(text: str) -> str:
    """Make a member's text safe for a place where Discord reads markup."""
    if text.isascii() and text.isalnum():  # many names, which every press draws
        return text
    return _shown(text).translate(_ESCAPED) if visible(text) else _NO_NAME.said()


def _shown(text: str) -> str:
    return _fix_direction(with_emoji_named(cleaned(text)))


def _fix_direction(name: str) -> str:
    """Add a left-to-right mark after a name that ends in a script such as Arabic or Hebrew.

    Without the mark, the numbers that follow the name would be shown in reverse order.
    """
    for direction in map(unicodedata.bidirectional, reversed(name)):
        if direction in ("L", "R", "AL", "AN"):
            return name if direction == "L" else name + _LEFT_TO_RIGHT
    return name


def bold(text: str) -> str:
    """Escape a member's text, and make it bold."""
    return f"**{escaped(text)}**"


def clipped(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def listed(items: Iterable[str]) -> str:
    """Join the items as "A, B and C", in the current language."""
    words = list(items)
    return words[0] if len(words) == 1 else format_list(words, locale=current().locale)


def dotted(*parts: str | None) -> str:
    return " · ".join(filter(None, parts))


def lines(*parts: str | None) -> str:
    return "\n".join(filter(None, parts))


def paragraphs(*parts: str | None) -> str:
    return "\n\n".join(filter(None, parts))


def ordinal(place: int) -> str:
    return _ORDINALS[place - 1].said()


def when(moment: float) -> str:
    """Make a timestamp, which Discord shows as "in 5 minutes" and keeps current."""
    return f"<t:{int(moment)}:R>"


def mention(user: int) -> str:
    return f"<@{user}>"


def link(label: str, place: Place, posted: PostedMessage) -> str:
    """Make a Markdown link to a message. A link into a DM has `@me` in place of a server's ID."""
    server = (posted.inside or "@me") if is_conversation(place.server) else place.server
    return f"[{label}](https://discord.com/channels/{server}/{place.channel}/{posted.message})"


def links_line(links: Links) -> str:
    """Link to the host's privacy policy, terms and support page, if each is set."""
    named = zip(_LINK_LABELS, links, strict=True)
    return dotted(*(f"[{label.said()}]({url.translate(_BRACKETS)})" for label, url in named if url))
