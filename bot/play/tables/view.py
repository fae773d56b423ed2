"""What a game's message may show: a read-only copy of its table, without the hidden cards."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from bot.engine.level import Level
from bot.engine.variants import Variant
from bot.engine.view import GameView, view_of
from bot.model.member import Member
from bot.model.messages import MessageKey, PostedMessage
from bot.model.settings import ENGLISH, Settings
from bot.model.table import Closing, FlipMode, Recap, Result, Table
from bot.play.records.stories import Story, story_of
from bot.play.tables.automatic import last_battle_on_show, plays_itself
from bot.play.tables.deadlines import ends_at


class SeatView(NamedTuple):
    """Who sits in a seat, how it flips, and whether its player has ever made a move."""

    member: Member
    mode: FlipMode
    pressed: bool


class TableView(NamedTuple):
    """A snapshot of a table, in which nothing can change."""

    id: int
    server: int
    channel: int
    shown_in: int  # the channel in which the table's message is posted
    message_key: MessageKey
    version: int
    posted: PostedMessage | None
    settings: Settings
    variant: Variant
    game: GameView
    seats: tuple[SeatView, ...]
    running: bool  # whether the game is playing itself
    over: bool
    ends_at: float | None
    recap: Recap | None
    closing: Closing | None
    result: Result | None
    changed_at: float = 0
    starter: int | None = None
    between_battles: GameView | None = None
    story: Story | None = None
    language: str = ENGLISH
    level: Level = Level.CASUAL
    moved_to: int = 0
    locked_on_auto: bool = False
    extras: Mapping[str, str] = {}
    closed_by: Member | None = None

    @property
    def shown(self) -> GameView:
        """The game as it is shown, which may be as it stood before the current battle began."""
        return self.between_battles or self.game


def table_view(table: Table) -> TableView:
    """Take a snapshot of the table, leaving out its hidden cards."""
    return TableView(
        id=table.id,
        server=table.server,
        channel=table.channel,
        shown_in=table.shown_in,
        message_key=table.message_key,
        version=table.version,
        posted=table.posted,
        settings=table.settings,
        variant=table.variant,
        game=view_of(table.game),
        seats=tuple(SeatView(s.member, s.mode, s.pressed) for s in table.seats),
        running=plays_itself(table),
        over=table.over,
        ends_at=ends_at(table),
        recap=table.recap,
        closing=table.closing,
        result=table.result,
        changed_at=table.changed_at,
        starter=table.starter,
        language=table.language,
        moved_to=table.moved_to,
        locked_on_auto=table.locked_on_auto,
        extras=MappingProxyType(table.extras.copy()),
        closed_by=table.closed_by,
        between_battles=_between_battles(table),
        level=table.level,
    )


def _between_battles(table: Table) -> GameView | None:
    """View the game as the last battle left it, but with the cards that each hand holds now."""
    if (kept := last_battle_on_show(table)) is None:
        return None
    view = view_of(kept)
    if not view.rules.hand_size:
        return view
    pairs = zip(view.hands, table.game.hands, strict=True)
    hands = (then._replace(open_cards=tuple(now.open_cards)) for then, now in pairs)
    return view._replace(hands=tuple(hands))


async def full_view(table: Table) -> TableView:
    """Return the view, with a finished game's highlights. Finding those replays the game."""
    view = table_view(table)
    return view._replace(story=await story_of(table.game, table.level)) if table.result else view
