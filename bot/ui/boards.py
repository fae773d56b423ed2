"""Leaderboards, and the end of a season."""

from collections.abc import Iterable

from bot.model.boards import GAMES_FOR_A_RATE, Board, Entry, Period, Standings
from bot.play.house import SeasonEnd
from bot.ui.controls import Action, Option, Row, button, menu
from bot.ui.names import told_apart
from bot.ui.page import GOLD, Page, panel
from bot.ui.text import counted, dotted, lines, listed, paragraphs

BOARDS = {
    Board.WINS: "Wins",
    Board.RATE: "Win rate",
    Board.STREAK: "Best streak",
    Board.WARS: "Wars won",
    Board.POT: "Biggest pot",
}
PERIODS = {Period.SEASON: "This season", Period.WEEK: "This week", Period.ALL: "All time"}
_MEDALS = {1: "🥇 ", 2: "🥈 ", 3: "🥉 "}
_NAMED = 3
_SEASON = "Season {season}"
_NOBODY_THEN = "Nobody is on this board for season {season}."
_NEXT_SEASON = (
    "Season {next} starts now, with empty boards. `/leaderboard season:{season}` shows the last."
)


def board_page(
    standings: Standings, board: Board, period: Period, caller: int, season: int | None = None
) -> Page:
    """A `season` is one that was asked for by its number."""
    page, own = standings.page, standings.own
    names = _names([*standings.rows, *filter(None, [own])])
    rows = [_line(row, board, names, own=row == own) for row in standings.rows]
    text = paragraphs(
        lines(*rows) or (_NOBODY_THEN.format(season=season) if season else _empty(board)),
        _line(own, board, names, own=True) if own and own not in standings.rows else None,
    )
    footer = dotted(
        f"Page {page + 1} of {standings.pages}",
        f"From {GAMES_FOR_A_RATE} games; a longer record weighs more"
        if board is Board.RATE
        else "Ranked games only",
    )
    span = _SEASON.format(season=season) if season else PERIODS[period]
    embed = panel(dotted("Leaderboard", BOARDS[board], span), text, GOLD, footer=footer)
    return Page(embeds=[embed], rows=_controls(standings, board, period, caller, season))


def _controls(
    standings: Standings, board: Board, period: Period, caller: int, season: int | None
) -> list[Row]:
    page, pinned = standings.page, [season] if season else []
    turn = Action.BOARD_PAGE, caller, board, period
    chosen = None if season else period
    return [
        [
            button("Previous", *turn, max(page - 1, 0), *pinned, enabled=page > 0),
            button("Next", *turn, page + 1, *pinned, enabled=page + 1 < standings.pages),
        ],
        menu("Board", _options(BOARDS), Action.BOARD, caller, period, *pinned, chosen=board),
        menu("Period", _options(PERIODS), Action.PERIOD, caller, board, chosen=chosen),
    ]


def season_page(end: SeasonEnd) -> Page:
    podium, others = _top(end, Board.WINS, len(_MEDALS))
    holders = {board: _top(end, board, 1) for board in end.leaders if board is not Board.WINS}
    names = _names([*podium, *(row for rows, _ in holders.values() for row in rows[:_NAMED])])
    winners = [_line(row, Board.WINS, names) for row in podium]
    text = paragraphs(
        lines(*winners, _and_others(others)) or "Nobody won a ranked game.",
        lines(*(_title_holders(board, *top, names) for board, top in holders.items())),
        _NEXT_SEASON.format(next=end.season + 1, season=end.season),
    )
    return Page(embeds=[panel(f"Season {end.season} is over", text, GOLD)])


def _top(end: SeasonEnd, board: Board, rank: int) -> tuple[list[Entry], int]:
    """The listed rows of this rank or better, and how many more there are."""
    rows = end.leaders[board]
    top = [row for row in rows if row.rank <= rank and row.score]
    return top, end.unlisted.get(board, 0) if top == rows else 0


def _and_others(count: int) -> str | None:
    wording = "…and {count:,} other." if count == 1 else "…and {count:,} others."
    return wording.format(count=count) if count else None


def _names(rows: Iterable[Entry]) -> dict[int, str]:
    return told_apart({row.member: row.name for row in rows})


def _options(labels: dict[Board, str] | dict[Period, str]) -> list[Option]:
    return [Option(label, value) for value, label in labels.items()]


def _empty(board: Board) -> str:
    needed = f"{GAMES_FOR_A_RATE} games" if board is Board.RATE else "a game"
    return f"Nobody is here yet. `/challenge` a friend and finish {needed} to get on this board."


def _line(row: Entry, board: Board, names: dict[int, str], *, own: bool = False) -> str:
    name = names[row.member]
    line = dotted(f"**{name}**" if own else name, _score(row, board))
    return f"**#{row.rank}** {_MEDALS.get(row.rank, '')}{line}" if row.score else line


def _score(row: Entry, board: Board) -> str:
    if board is Board.RATE:
        return f"{row.wins / row.games:.0%} ({row.wins:,} of {row.games:,})"
    if board is Board.STREAK:
        return f"{counted(int(row.score), 'win')} in a row"
    return counted(int(row.score), {Board.WINS: "win", Board.WARS: "war", Board.POT: "card"}[board])


def _title_holders(
    board: Board, best: list[Entry], unlisted: int, names: dict[int, str]
) -> str | None:
    if not best:
        return None
    named, others = [names[row.member] for row in best[:_NAMED]], len(best[_NAMED:]) + unlisted
    holders = listed([*named, counted(others, "other")] if others else named)
    return f"**{BOARDS[board]}:** {holders} · {_score(best[0], board)}"
