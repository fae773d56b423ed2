"""The message of a table that is over."""

from collections.abc import Sequence

from bot.engine.battle import Battle
from bot.engine.outcome import Outcome
from bot.play.view import TableView
from bot.ui import battles, endings
from bot.ui.names import name_shown, names_of
from bot.ui.seats import level_note, seat_lines
from bot.ui.text import lines
from bot.ui.wording import say, sentences

_LONGEST = 330  # characters, for two players on a phone
_NAME_WIDTHS = (32, 16, 8, 4, 2)


def result_text(table: TableView, outcome: Outcome, battle: Battle) -> str:
    """Each name comes up several times, so long ones give way."""
    limit = _LONGEST if table.settings.pictures and len(table.seats) == 2 else 2000
    for width in _NAME_WIDTHS:
        members = (
            seat.member._replace(name=_clipped(name_shown(seat.member.name), width))
            for seat in table.seats
        )
        if len(text := _told(table, outcome, battle, names_of(members))) <= limit:
            break
    return text


def _clipped(name: str, width: int) -> str:
    return name if len(name) <= width else f"{name[: width - 1]}…"


def _told(table: TableView, outcome: Outcome, battle: Battle, names: Sequence[str]) -> str:
    game, story, result, pictured = table.game, table.story, table.result, table.settings.pictures
    feat = story and story.feat
    notes = [level_note(seat.member, table.level, game) for seat in table.seats]
    return lines(
        sentences(endings.winner_line(outcome, names), feat and endings.feat_line(feat)),
        result and endings.score_line(result.score, names),
        endings.cause(game, outcome, names),
        None if pictured else _unpictured(table, outcome, battle, names),
        seat_lines(battle, game, names, notes, pictured=pictured),
        result and endings.board_news(result, names[outcome.champions[0]]),
    )


def _unpictured(table: TableView, outcome: Outcome, battle: Battle, names: Sequence[str]) -> str:
    turn = table.story and table.story.turning_point
    return sentences(
        say("The turning point was battle {number}.", number=turn) if turn else None,
        # A loser's last pot would read as a win.
        battles.story(battle, table.game, names)
        if battle.winner in (None, outcome.winner)
        else None,
    )
