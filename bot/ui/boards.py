"""Leaderboards, and the end of a season."""

from bot.model.boards import GAMES_FOR_A_RATE, Board, Entry, Period, Standings
from bot.play.house import SeasonEnd
from bot.ui.controls import Action, Option, button, menu
from bot.ui.page import GOLD, Page, panel
from bot.ui.text import bold, counted, dotted, escaped, lines, listed, paragraphs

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


def board_page(standings: Standings, board: Board, period: Period, caller: int) -> Page:
    page, own = standings.page, standings.own
    text = paragraphs(
        lines(*(_line(row, board, own=row == own) for row in standings.rows)) or _empty(board),
        _line(own, board, own=True) if own and own not in standings.rows else None,
    )
    footer = dotted(
        f"Page {page + 1} of {standings.pages}",
        f"From {GAMES_FOR_A_RATE} games; a longer record weighs more"
        if board is Board.RATE
        else "Ranked games only",
    )
    embed = panel(f"Leaderboard · {BOARDS[board]} · {PERIODS[period]}", text, GOLD, footer=footer)
    turn = Action.BOARD_PAGE, caller, board, period
    rows = [
        [
            button("Previous", *turn, max(page - 1, 0), enabled=page > 0),
            button("Next", *turn, page + 1, enabled=page + 1 < standings.pages),
        ],
        menu("Board", _options(BOARDS), Action.BOARD, caller, period, chosen=board),
        menu("Period", _options(PERIODS), Action.PERIOD, caller, board, chosen=period),
    ]
    return Page(embeds=[embed], rows=rows)


def season_page(end: SeasonEnd) -> Page:
    podium = [row for row in end.leaders[Board.WINS] if row.rank in _MEDALS and row.wins]
    text = paragraphs(
        lines(*(_line(row, Board.WINS) for row in podium)) or "Nobody won a ranked game.",
        lines(*(_title_holders(b, rows) for b, rows in end.leaders.items() if b is not Board.WINS)),
        f"Season {end.season + 1} starts now, with empty boards. All-time records stay.",
    )
    return Page(embeds=[panel(f"Season {end.season} is over", text, GOLD)])


def _options(labels: dict[Board, str] | dict[Period, str]) -> list[Option]:
    return [Option(label, value) for value, label in labels.items()]


def _empty(board: Board) -> str:
    needed = f"{GAMES_FOR_A_RATE} games" if board is Board.RATE else "a game"
    return f"Nobody is here yet. `/challenge` a friend and finish {needed} to get on this board."


def _line(row: Entry, board: Board, *, own: bool = False) -> str:
    name = f"{bold(row.name)}" if own else escaped(row.name)
    return f"**#{row.rank}** {_MEDALS.get(row.rank, '') if row.score else ''}" + dotted(
        name, _score(row, board)
    )


def _score(row: Entry, board: Board) -> str:
    if board is Board.RATE:
        return f"{row.wins / row.games:.0%} ({row.wins:,} of {row.games:,})"
    if board is Board.STREAK:
        return f"{counted(int(row.score), 'win')} in a row"
    return counted(int(row.score), {Board.WINS: "win", Board.WARS: "war", Board.POT: "card"}[board])


def _title_holders(board: Board, rows: list[Entry]) -> str | None:
    best = [row for row in rows if row.rank == 1 and row.score]
    if not best:
        return None
    names = [escaped(row.name) for row in best[:_NAMED]] + (["others"] if best[_NAMED:] else [])
    return f"**{BOARDS[board]}:** {listed(names)} · {_score(best[0], board)}"
