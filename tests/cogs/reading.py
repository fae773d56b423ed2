"""Reading a message without knowing how it is worded."""

import re

from bot.model.boards import WINS, Dated, Period, Standings
from bot.play.lobbies.view import lobby_view
from bot.ui.controls import read_custom_id
from bot.ui.languages import speaking
from bot.ui.lobby import lobby_page
from bot.ui.pictures.scene import SEAT_EMOJI
from bot.ui.records.boards import CORE_BOARDS, BoardChoice, board_page
from bot.ui.tables import battles, replies
from bot.ui.tables.shown import battle_shown, names_at
from bot.ui.wording import say
from tests.room import controls_of, text_of


def numbers_in(text):
    """Return the numbers that a member reads: not those inside mentions, times or links."""
    read = re.sub(r"<[^>]*>|\(https://[^)]*\)", "", text)
    return {int(number) for number in re.findall(r"\b\d+\b", read)}


def line_with(text, part):
    return next(line for line in text.splitlines() if part in line)


def seat_line(text, seat):
    return next(line for line in text.splitlines() if line.startswith(SEAT_EMOJI[seat]))


def battle_story(view):
    """Return the words for the battle that a table is showing."""
    return battles.story(battle_shown(view), view.shown, names_at(view))


async def reply_to_move(room, seat):
    """Return what that seat should be told in private, at the table as it is now."""
    return text_of(replies.after_move(await room.view(), seat))


async def lobby_shown(room, message=None):
    """Return the view of the stored lobby, and check that its message is showing that view."""
    message = message or room.lobby
    _, (lobby_id, *_) = read_custom_id(controls_of(message)[0]["custom_id"])
    view = await lobby_view(room.services, int(lobby_id))
    assert message.embeds[0].description == lobby_page(view).embeds[0].description
    return view


def leaderboard(board):
    return next(each for each in CORE_BOARDS if each.board == board)


def board_title(board=WINS, period=Period.SEASON, season=0):
    choice = BoardChoice(leaderboard(board), period, 0, Dated(season))
    return board_page(Standings(0, 1, [], None), choice, CORE_BOARDS).embeds[0].title


async def board_text(room, **options):
    result = await room.slash(room.dee, "leaderboard", **options)
    assert not result.ephemeral
    return text_of(result.response)


async def stats_text(room, caller, **options):
    return text_of((await room.slash(caller, "stats", **options)).response)


def translated(language, word):
    """Return what `word()` gives in that language, and check that it is not the English."""
    with speaking(language):
        text = word()
    assert text != word()
    return text


def label_in(language, label, **facts):
    """Translate a button's English label."""
    return translated(language, lambda: say(label, **facts))
