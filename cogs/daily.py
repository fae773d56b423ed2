"""The daily deal."""

from discord import Interaction

from bot.play.refusals import Refusal, Why
from bot.ui.controls import Action
from cogs.base import WarCog, control


class DailyCog(WarCog, name="daily"):
    @control(Action.DAILY)
    async def press_daily(self, interaction: Interaction) -> None:
        raise Refusal(Why.UNKNOWN_CONTROL)
