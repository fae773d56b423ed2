"""Lobbies and tables, drawn for the courier."""

from collections.abc import Sequence

from bot.delivery.screens import Showing
from bot.play.club import Club
from bot.play.lobby_view import lobby_view
from bot.play.view import TableView
from bot.store.lobbies import Lobby, Stage
from bot.store.members import Member
from bot.store.timers import Timed
from bot.ui.lobby import lobby_page
from bot.ui.page import Page
from bot.ui.table import table_page


def of_table(table: TableView, page: Page | None = None) -> Showing:
    return Showing(
        *(Timed.TABLE, table.id, table.server, table.channel, table.version, table.copy),
        page=page or table_page(table),
        final=table.over,
        worth_posting=table.closing is None,
    )


async def of_lobby(club: Club, lobby: Lobby, pings: Sequence[Member] = ()) -> Showing:
    waiting = lobby.stage is Stage.WAITING
    return Showing(
        *(Timed.LOBBY, lobby.id, lobby.server, lobby.channel, lobby.version, lobby.copy),
        page=lobby_page(await lobby_view(club.db.live, lobby, club.clock.now()), pings),
        final=not waiting,
        worth_posting=waiting and not lobby.draft,
    )
