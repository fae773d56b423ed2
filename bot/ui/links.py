"""The host's own pages, which Discord's terms want within a member's reach."""

from bot.model.links import Links
from bot.ui.text import dotted
from bot.ui.wording import later

_LABELS = (later("Privacy policy"), later("Terms of service"), later("Support"))
_BRACKETS = str.maketrans({"(": "%28", ")": "%29"})  # they would end the link early


def links_line(links: Links) -> str:
    named = zip(_LABELS, links, strict=True)
    return dotted(*(f"[{label.said()}]({url.translate(_BRACKETS)})" for label, url in named if url))
