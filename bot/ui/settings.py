"""`/settings`, and the questions before a new season."""

from collections.abc import Sequence

from bot.engine.variants import Variant
from bot.model.settings import Feed, Settings
from bot.ui.controls import GRAVE, Action, button
from bot.ui.options import LENGTHS
from bot.ui.page import Page, panel
from bot.ui.text import counted, escaped, lines, listed, paragraphs

FEEDS = {
    Feed.COMPACT: "Compact: buttons edit the table in place",
    Feed.EVERY: "Every: each battle flipped by hand is a new post",
}
SEASON_STARTED = Page("The new season has begun.")
_NOT_A_MEMBER = (
    "⚠️ I am not a member of this server, so a table with no press for 15 minutes cannot update"
    " or ping. [Invite me]({link}) to mend that."
)


def settings_page(
    settings: Settings, default: Variant, lacking: Sequence[str], *, saved: bool, invite: str = ""
) -> Page:
    """`invite` is for a server that has the commands, but not the bot."""
    text = lines(
        f"**Rules** · {escaped(default.title)}",
        f"**Length** · {LENGTHS[settings.length]}",
        f"**Feed** · {FEEDS[settings.feed]}",
        f"**Pictures** · {'On' if settings.pictures else 'Off'}",
        f"**Idle** · Auto takes an absent player's seat after {counted(settings.idle, 'minute')}",
        f"**Season** · {settings.season}",
    )
    if invite:
        text = paragraphs(text, _NOT_A_MEMBER.format(link=invite))
    elif lacking:
        text += (
            f"\n\n⚠️ In this channel I lack {listed(lacking)}. Play works, but a table that has"
            " had no press for 15 minutes may not update or ping until the next one."
        )
    footer = "To change one, run /settings with that option."
    return Page(embeds=[panel("Settings saved" if saved else "Settings", text, footer=footer)])


def season_question(season: int, granted: int | None = None) -> Page:
    """`granted` is a user whom an admin has given the command, in place of its permission."""
    yes = button("New season", Action.ASK_NEW_SEASON, season, *filter(None, [granted]))
    return Page(
        f"End season {season}? Its winners are announced here and the season's boards start"
        " afresh. Nothing is deleted: stats, history and the other boards stay.",
        rows=[[yes, button("Cancel", Action.NEVER_MIND)]],
    )


def season_confirmation(season: int, granted: int | None = None) -> Page:
    """The buttons swap places, so that a double tap cannot answer both questions."""
    arguments = season, *filter(None, [granted])
    yes = button(f"Yes, end season {season}", Action.NEW_SEASON, *arguments, style=GRAVE)
    return Page(
        f"Are you sure? Season {season} cannot be reopened.",
        rows=[[button("Cancel", Action.NEVER_MIND), yes]],
    )
