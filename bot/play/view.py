"""All that members may know of a table."""

from typing import NamedTuple

from bot.engine.variants import Variant
from bot.engine.view import GameView, view_of
from bot.play.deadlines import ends_at
from bot.play.pace import runs_alone
from bot.store.copies import Copy
from bot.store.servers import Settings
from bot.store.tables import Closing, Recap, Result, Seat, Table


class TableView(NamedTuple):
    id: int
    server: int
    channel: int
    version: int
    copy: Copy | None
    settings: Settings
    variant: Variant
    game: GameView
    seats: list[Seat]
    running: bool
    """Whether the game is playing itself."""
    over: bool
    ends_at: float | None
    recap: Recap | None
    closing: Closing | None
    result: Result | None


def table_view(table: Table) -> TableView:
    return TableView(
        id=table.id,
        server=table.server,
        channel=table.channel,
        version=table.version,
        copy=table.copy,
        settings=table.settings,
        variant=table.variant,
        game=view_of(table.game),
        seats=table.seats,
        running=runs_alone(table),
        over=table.over,
        ends_at=ends_at(table),
        recap=table.recap,
        closing=table.closing,
        result=table.result,
    )
