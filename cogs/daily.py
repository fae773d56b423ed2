"""The daily deal. Its table has the buttons of any other, whose presses `gameplay` hands on.

Whatever was pressed, the day's cards never go on a public message.
"""

from collections.abc import Callable
from functools import partial

from discord import ActionRow, Button, Interaction, app_commands

from bot.play import moves
from bot.play.daily import sharing
from bot.play.daily.game import flip_at
from bot.play.daily.tries import LiveTry
from bot.play.dealer import Move
from bot.ui.controls import Action, read_custom_id
from bot.ui.daily import daily_page
from bot.ui.page import Page
from cogs.base import WarCog, control, request_of, the_bot
from cogs.desk import Desk


class DailyCog(WarCog, name="daily"):
    @app_commands.command(description="Play today's deal against the sharp bot, in private")
    async def daily(self, interaction: Interaction) -> None:
        await self.press_daily(interaction)

    @control(Action.DAILY)
    async def press_daily(self, interaction: Interaction) -> None:
        view = await self.club.daily.open(request_of(interaction), the_bot(interaction))
        await self.courier.reply(interaction, daily_page(view))

    @control(Action.SHARE_DAILY)
    async def share(self, interaction: Interaction, try_id: int) -> None:
        club, request = self.club, request_of(interaction)
        await sharing.share(club.db, club.clock, request, try_id)
        view = await club.daily.look(request, the_bot(interaction), try_id)
        await self.courier.confide(interaction, daily_page(view))


async def play(desk: Desk, interaction: Interaction, move: Move, try_id: int) -> None:
    if move is moves.flip and (step := _step_shown(interaction)) is not None:
        move = partial(flip_at, step=step)
    request, limit = request_of(interaction), partial(desk.count, interaction)
    view = await desk.club.daily.play(
        request, the_bot(interaction), try_id, move, within_limit=limit
    )
    await desk.courier.confide(interaction, daily_page(view))


async def ask(
    desk: Desk, interaction: Interaction, question: Callable[[int], Page], try_id: int
) -> None:
    """Before a move that ends the try."""
    if not await desk.within_limit(interaction):
        return
    view = await desk.club.daily.look(request_of(interaction), the_bot(interaction), try_id)
    if isinstance(view, LiveTry):
        await desk.courier.reply(interaction, question(try_id))
    else:
        await desk.courier.confide(interaction, daily_page(view))


def _step_shown(interaction: Interaction) -> int | None:
    """How far the game had gone on the pressed table. Flip does not say, but Steal does."""
    for row in interaction.message.components if interaction.message else ():
        if isinstance(row, ActionRow) and isinstance(first := row.children[0], Button):
            action, arguments = read_custom_id(first.custom_id or "")
            if action is Action.STEAL:
                return int(arguments[-1])
    return None
