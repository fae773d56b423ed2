"""Playing a member's try at the daily deal, in private, with the usual commands and buttons."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from discord import Interaction

from bot.delivery.games import FeatureGames
from bot.delivery.interactions import request_of, the_bot
from bot.delivery.pressed import pressed_message
from bot.engine.cards import Card
from bot.engine.rules import Length
from bot.features.daily import queries
from bot.features.daily.game import hand_of
from bot.features.daily.pages import PICK_A_CARD, auto_question, daily_page, surrender_question
from bot.features.daily.tries import LiveTry, Tries, own_try
from bot.model.table import Table
from bot.play.lobbies.view import Terms
from bot.play.refusals import Refusal
from bot.play.request import Request
from bot.play.tables import moves
from bot.play.tables.dealer import Move, Reply
from bot.ui.controls import Action, read_custom_id
from bot.ui.page import Page
from bot.ui.tables.replies import DECIDE_FIRST


class DailyGames(FeatureGames):
    """Answers the game commands and buttons when the game is a daily try, and not a table."""

    def owns(self, game_id: int) -> bool:
        return game_id < 2**40  # tries count from 1, and a table's Discord ID is far larger

    async def under_way(self, request: Request) -> int | None:
        """Return the ID of the member's unfinished try, if it can still be played."""
        attempt = await Tries(self._services).current(request.person.user)
        return attempt.id if attempt and attempt.is_live(self._services.clock.now()) else None

    async def terms(self, game_id: int) -> Terms | None:
        attempt = await queries.load(self._services.db.live, game_id)
        return Terms(attempt.deal.variant, Length.QUICK, seats=2) if attempt else None

    async def open_cards(self, request: Request, game_id: int) -> Sequence[Card]:
        with suppress(Refusal):  # a suggestion cannot say what is wrong
            return hand_of(await own_try(self._services.db.live, request, game_id))
        return ()

    async def play(
        self, interaction: Interaction, move: Move, game_id: int, reply: Reply | None = None
    ) -> None:
        step = _step_shown(interaction) if move is moves.flip else None
        if step is not None:
            move = partial(_flip_at, step)
        request, bot = request_of(interaction), the_bot(interaction)
        limit = partial(self._gate.count, interaction)
        view = await Tries(self._services).play(request, bot, game_id, move, within_limit=limit)
        await self._responder.reply_or_replace(interaction, daily_page(view))
        game = view.table.game if isinstance(view, LiveTry) else None
        if game and game.step == step and (game.offer or game.choosing):  # so Flip did nothing
            why = DECIDE_FIRST if game.offer else PICK_A_CARD
            await self._responder.follow_up(interaction, why.said())

    async def ask_surrender(self, interaction: Interaction, game_id: int) -> None:
        await self._ask(interaction, surrender_question(game_id), game_id)

    async def auto_command(self, interaction: Interaction, game_id: int) -> None:
        await self._ask(interaction, auto_question(game_id), game_id)

    async def _ask(self, interaction: Interaction, question: Page, try_id: int) -> None:
        """Ask before a move that would end the try, or show the result if it has ended.

        The question takes the table's place, so that no table stays on show after its try is over.
        """
        if not await self._gate.within_limit(interaction):
            return
        request, bot = request_of(interaction), the_bot(interaction)
        view = await Tries(self._services).view(request, bot, try_id)
        page = question if isinstance(view, LiveTry) else daily_page(view)
        await self._responder.reply_or_replace(interaction, page)


def _flip_at(step: int, table: Table, seat: int) -> None:
    """Flip only if the game is at that step. A press on an outdated message just redraws it."""
    if step == table.game.step:
        moves.flip(table, seat)


def _step_shown(interaction: Interaction) -> int | None:
    """Return the step that the pressed table shows. Flip lacks it, so read another button's."""
    pressed = pressed_message(interaction)
    for control in pressed.controls() if pressed else ():
        action, arguments = read_custom_id(control["custom_id"])
        if action in (Action.STEAL, Action.CARD):
            return int(arguments[1])
    return None
