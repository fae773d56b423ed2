"""`/settings`, and the questions before a new season."""

from collections.abc import Sequence

from bot.engine.variants import Variant
from bot.model.settings import Feed, Settings
from bot.ui.controls import GRAVE, Action, button
from bot.ui.options import LENGTHS
from bot.ui.page import Page, panel
from bot.ui.text import counted, escaped, lines, listed

FEEDS = {
    Feed.COMPACT: "Compact: buttons edit the table in place",
    Feed.EVERY: "Every: each battle flipped by hand is a new post",
}
SEASON_STARTED = Page("The new season has begun.")


def settings_page(
    settings: Settings, default: Variant, lacking: Sequence[str], *, saved: bool
) -> Page:
    text = lines(
        f"**Rules** · {escaped(default.title)}",
        f"**Length** · {LENGTHS[settings.length]}",
        f"**Feed** · {FEEDS[settings.feed]}",
        f"**Pictures** · {'On' if settings.pictures else 'Off'}",
        f"**Idle** · Auto takes an absent player's seat after {counted(settings.idle, 'minute')}",
        f"**Season** · {settings.season}",
    )
    if lacking:
        text += (
            f"\n\n⚠️ In this channel I lack {listed(lacking)}. Play works, but a table that has"
            " had no press for 15 minutes may not update or ping until the next one."
        )
    footer = "To change one, run /settings with that option."
    return Page(embeds=[panel("Settings saved" if saved else "Settings", text, footer=footer)])


def season_question(season: int) -> Page:
    yes = button("New season", Action.ASK_NEW_SEASON, season)
    return Page(
        f"End season {season}? Its winners are announced here and the season's boards start"
        " afresh. Nothing is deleted: stats, history and the other boards stay.",
        rows=[[yes, button("Cancel", Action.NEVER_MIND)]],
    )


def season_confirmation(season: int) -> Page:
    """The buttons swap places, so that a double tap cannot answer both questions."""
    yes = button(f"Yes, end season {season}", Action.NEW_SEASON, season, style=GRAVE)
    return Page(
        f"Are you sure? Season {season} cannot be reopened.",
        rows=[[button("Cancel", Action.NEVER_MIND), yes]],
    )
