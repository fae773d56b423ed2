"""Finding the game that a command or button means, and answering a move in it."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from discord import Interaction

from bot.delivery.interactions import request_of
from bot.delivery.stages import next_stage
from bot.engine.cards import Card
from bot.model.table import FlipMode
from bot.play.clock import MINUTE
from bot.play.lobbies.view import Terms
from bot.play.request import Request
from bot.play.tables import moves
from bot.play.tables.automatic import toggle_mode
from bot.play.tables.dealer import Move, MoveOutcome, Reply
from bot.ui.tables import replies

if TYPE_CHECKING:
    from bot.delivery.services import BotServices

TOGGLE_AUTO = partial(toggle_mode, mode=FlipMode.AUTO)
TOGGLE_UNTIL_WAR = partial(toggle_mode, mode=FlipMode.UNTIL_WAR)
_RULES_AFTER_END = 10 * MINUTE  # seconds after its end in which `/rules` still explains a game


class GameSource(ABC):
    """One kind of game that is played with a table's commands and buttons.

    Each method that takes an interaction also answers it.
    """

    def __init__(self, services: "BotServices") -> None:
        self._services, self._gate, self._responder = services, services.gate, services.responder

    @abstractmethod
    async def terms(self, game_id: int) -> Terms | None:
        """Return what `/rules` should explain to a player of that game."""

    @abstractmethod
    async def play(
        self, interaction: Interaction, move: Move, game_id: int, reply: Reply | None = None
    ) -> None:
        """Make a move for the member. `reply` overrides the usual way to show it."""

    @abstractmethod
    async def ask_surrender(self, interaction: Interaction, game_id: int) -> None: ...

    async def open_cards(self, request: Request, game_id: int) -> Sequence[Card]:
        """Return the member's hand, for `/flip` to suggest."""
        return ()

    async def auto_command(self, interaction: Interaction, game_id: int) -> None:
        """Answer `/auto` or the Auto button."""
        await self.play(interaction, TOGGLE_AUTO, game_id)

    async def table_command(self, interaction: Interaction, game_id: int) -> None:
        """Answer `/table`, which shows the member's game again."""
        await self.play(interaction, moves.come_back, game_id)


class FeatureGames(GameSource):
    """Games that a feature keeps by itself."""

    @abstractmethod
    def owns(self, game_id: int) -> bool:
        """Whether this source keeps the game with that ID."""

    @abstractmethod
    async def under_way(self, request: Request) -> int | None:
        """Return the ID of the game that the member is playing, if there is one."""


class StoredTables(GameSource):
    """The core's own games, each stored as a `Table`."""

    async def terms(self, game_id: int) -> Terms | None:
        table, now = await self._services.live_tables.view(game_id), self._services.clock.now()
        if table is None or (table.over and now > table.changed_at + _RULES_AFTER_END):
            return None
        return Terms(table.variant, table.game.length, len(table.seats))

    async def open_cards(self, request: Request, game_id: int) -> Sequence[Card]:
        table = await self._services.live_tables.view(game_id)
        if table is None or not table.game.choosing:
            return ()
        seated, user = zip(table.seats, table.game.hands, strict=True), request.person.user
        return next((hand.open_cards for seat, hand in seated if seat.member.user == user), ())

    async def play(
        self, interaction: Interaction, move: Move, game_id: int, reply: Reply | None = None
    ) -> None:
        played = await self._move(interaction, move, game_id)
        if played.auto_turned_off and played.reply is Reply.PRIVATE:
            key = played.table.message_key
            await self._responder.reply_and_refresh(interaction, replies.AUTO_IS_OFF.said(), key)
            return
        await self._answer(interaction, played, reply or played.reply)
        if played.auto_turned_off:
            await self._responder.follow_up(interaction, replies.AUTO_IS_OFF.said())

    async def ask_surrender(self, interaction: Interaction, game_id: int) -> None:
        if await self._gate.within_limit(interaction):
            table = await self._services.dealer.own_table(request_of(interaction), game_id)
            question = replies.surrender_question(table, interaction.user.id)
            await self._responder.reply(interaction, question)

    async def table_command(self, interaction: Interaction, game_id: int) -> None:
        played = await self._move(interaction, moves.come_back, game_id)
        if not (played.table.over and await self.list_tables(interaction, played)):
            await self._answer(interaction, played, Reply.POST)

    async def list_tables(self, interaction: Interaction, ended: MoveOutcome | None = None) -> bool:
        """Answer with a list of the channel's live games. Return False if there are none."""
        request = request_of(interaction)
        tables, live = await self._services.dealer.live_in_channel(request, replies.TABLES_LISTED)
        if tables and await self._gate.within_limit(interaction):
            own = replies.after_move(ended.table, ended.seat) if ended else None
            await self._responder.reply(interaction, replies.tables_page(tables, live, own))
        return bool(tables)

    async def _move(self, interaction: Interaction, move: Move, table_id: int) -> MoveOutcome:
        request, limit = request_of(interaction), partial(self._gate.count, interaction)
        await next_stage()
        return await self._services.dealer.play(request, move, table_id, within_limit=limit)

    async def _answer(self, interaction: Interaction, played: MoveOutcome, reply: Reply) -> None:
        """Show a move by an edit, a new post or a private answer.

        A private answer also describes the battle if the member may not see the game's message.
        """
        table = played.table
        is_elsewhere = table.moved_to not in (0, interaction.channel_id)
        if reply is Reply.IN_PLACE:
            await self._responder.show_in_place(interaction, table.message_key)
        elif reply is Reply.POST and not (is_elsewhere and played.reply is Reply.POST):
            await self._responder.show_as_new(interaction, table.message_key)
        else:
            pressed = request_of(interaction).pressed
            behind = bool(pressed and table.posted and pressed.message < table.posted.message)
            page = replies.after_move(table, played.seat, with_battle=behind or reply is Reply.POST)
            await self._responder.reply_and_refresh(interaction, page, table.message_key)


class Games:
    """All the sources of games: the core's tables, and any that the features offer."""

    def __init__(self, services: "BotServices") -> None:
        self._dealer, self.tables = services.dealer, StoredTables(services)
        self._added = [feature.games(services) for feature in services.features if feature.games]

    def source_of(self, game_id: int) -> GameSource:
        return next((source for source in self._added if source.owns(game_id)), self.tables)

    async def meant_by(self, request: Request) -> int | None:
        """Return the ID of the game that a member's command applies to, if any.

        First choice is the game that they are playing in this channel, then one that a feature
        keeps for them, then the last that they played here.
        """
        table_id, is_playing = await self._dealer.current_or_last_table(request)
        if not is_playing:
            for source in self._added:
                if game_id := await source.under_way(request):
                    return game_id
        return table_id
