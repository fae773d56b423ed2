"""What `/moderate` asks and answers. Every page is private."""

from datetime import UTC, datetime

from babel.dates import format_date

from bot.features.moderation.banning import BanList
from bot.features.moderation.controls import ModerationAction
from bot.features.moderation.queries import Ban
from bot.features.moderation.spreadsheet import Spreadsheet
from bot.model.records import PastGame
from bot.play.members.exclusion import Exclusion
from bot.play.records.voiding import Consequences
from bot.ui.controls import GRAVE, PRIMARY, Action, Option, button, menu
from bot.ui.languages import current, in_current_language
from bot.ui.names import names_by_id
from bot.ui.page import Page, Upload, make_embed
from bot.ui.records.stats import game_details, game_title
from bot.ui.records.trophies import trophy_change
from bot.ui.text import bold, clipped, lines, ordinal, paragraphs, plain, when
from bot.ui.wording import later, say, say_count

OWN_GAME = later("⚠️ You played in this game. Consider asking another moderator.")
DELETED_MEMBER = later("Deleted member")
NO_BANS = Page(later("Nobody is banned from games here."))
_ASK_VOID = later(
    "**Void this game?** It will stop counting on every leaderboard and in everyone's stats. Any"
    " trophy, title or season win that depends on it is taken back. `/history` will show that you"
    " voided it. You can make the game count again later."
)
_ASK_UNDO = later(
    "**This game is void. Make it count again?** Its result comes back, with any trophy, title or"
    " season win that depends on it."
)


def void_question(game: PastGame, user: int, granted: int | None = None) -> Page:
    """Show a game, and ask the moderator whether to void it, or to undo its void."""
    arguments = game.id, *_granted_argument(granted)
    if game.voided_by:
        question = _ASK_UNDO
        yes = button(say("Make it count"), ModerationAction.RESTORE, *arguments, style=PRIMARY)
    else:
        question = _ASK_VOID
        yes = button(say("Void the game"), ModerationAction.VOID, *arguments, style=GRAVE)
    warning = OWN_GAME.said() if user in (player.user for player in game.players) else None
    replay = button(say("Replay"), Action.REPLAY, game.id)
    return Page(
        paragraphs(_game_summary(game), question.said(), warning),
        rows=[[button(say("Cancel"), Action.NEVER_MIND), replay, yes]],
    )


def _granted_argument(granted: int | None) -> list[int]:
    """Return a button's optional last argument: a moderator's ID. See `ModerationAction`."""
    return [granted] if granted else []


def _game_summary(game: PastGame) -> str:
    names = names_by_id([*game.players, *filter(None, [game.voided_by])])
    placed = (
        say("{place}: {name}", place=ordinal(place), name=names[player.id])
        for place, player in sorted(zip(game.places, game.players, strict=True))
    )
    return lines(f"**{game_title(game.id)}**", *placed, game_details(game, names))


def voided_page(game: PastGame, changes: Consequences) -> Page:
    if game.unranked:
        done = say("It was not a ranked game. The players' stats now leave it out.")
    else:
        done = say("The leaderboards, streaks and stats now leave it out.")
    heading = say("**Game {number} is now void.**", number=str(game.id))
    undo = say("To undo this, use `/moderate void game:{number}`.", number=str(game.id))
    return Page(paragraphs(lines(heading, done), _changes(changes, gained=False), undo))


def restored_page(game: PastGame, changes: Consequences) -> Page:
    if game.unranked:
        done = say("It was not a ranked game. The players' stats include it again.")
    else:
        done = say("The leaderboards, streaks and stats include it again.")
    heading = say("**Game {number} counts again.**", number=str(game.id))
    return Page(paragraphs(lines(heading, done), _changes(changes, gained=True)))


def _changes(changes: Consequences, *, gained: bool) -> str:
    trophies = (
        trophy_change([player], changed, gained=gained)
        for player, changed in changes.trophies.items()
    )
    return _bullets([*trophies, *changes.feature_lines])


def _bullets(facts: list[str]) -> str:
    return lines(*(f"• {fact}" for fact in facts))


def banned_page(name: str, exclusion: Exclusion) -> Page:
    facts = [
        say("They cannot join games, tournaments or the daily deal in this server."),
        say("They are hidden from the leaderboards. Their records are kept."),
    ]
    if closed := exclusion.games_closed:
        ended = say_count(
            "{count} game that they were playing has ended with no winner.",
            "{count} games that they were playing have ended with no winner.",
            closed,
        )
        facts.append(ended)
    return Page(
        paragraphs(
            say("{name} is now banned from games here.", name=bold(name)),
            _bullets([*facts, *exclusion.feature_lines]),
            say(
                "Their past games still count for their opponents. To cancel a game's result, use"
                " `/moderate void`. To lift the ban, use `/moderate unban`."
            ),
        )
    )


def unbanned_page(lifted: Ban) -> Page:
    if lifted.member is None:
        return Page(
            say(
                "The ban is lifted, and that member can play here again. They deleted their data,"
                " so they start with no records."
            )
        )
    return Page(
        say(
            "{name} can play here again. Any scores they had are back on the leaderboards.",
            name=bold(lifted.member.name),
        )
    )


def bans_page(listed: BanList, granted: int | None = None) -> Page:
    """List a page of bans, with a menu that lifts one."""
    bans, page, pages = listed
    if not bans:
        return NO_BANS.said()
    extra, known = _granted_argument(granted), [ban.member for ban in bans if ban.member]
    names, labels = names_by_id(known), names_by_id(known, plain)
    entries = (
        say("**{name}**, banned {when}", name=_name(ban, names), when=when(ban.banned_at))
        for ban in bans
    )
    deleted = say("“Deleted member” is someone who deleted their data. They stay banned.")
    text = paragraphs(lines(*entries), deleted if len(known) < len(bans) else None)
    options = [Option(clipped(_name(ban, labels), 100), str(ban.id), _date(ban)) for ban in bans]
    rows = [menu(say("Choose a member to unban"), options, ModerationAction.UNBAN, *extra)]
    if pages > 1:
        turn = ModerationAction.BANS
        previous = button(say("Previous"), turn, max(page - 1, 0), *extra, enabled=page > 0)
        rows.append(
            [previous, button(say("Next"), turn, page + 1, *extra, enabled=page + 1 < pages)]
        )
    footer = say("Page {page} of {pages}", page=page + 1, pages=pages) if pages > 1 else None
    return Page(embeds=[make_embed(say("Banned from games here"), text, footer=footer)], rows=rows)


def _name(ban: Ban, names: dict[int, str]) -> str:
    return names[ban.member.id] if ban.member else DELETED_MEMBER.said()


def _date(ban: Ban) -> str:
    day = format_date(datetime.fromtimestamp(ban.banned_at, UTC), locale=current().locale)
    return say("Banned on {date}", date=day)


def export_page(sheet: Spreadsheet) -> Page:
    alt = in_current_language(lambda: say("The standings, as CSV"))
    text = say_count(
        "Here are the standings of season {season}, with {count} member. Banned members and void"
        " games are left out.",
        "Here are the standings of season {season}, with {count} members. Banned members and void"
        " games are left out.",
        sheet.members,
        season=sheet.season,
    )
    return Page(text, uploads=[Upload(f"season-{sheet.season}.csv", lambda: sheet.contents, alt)])
