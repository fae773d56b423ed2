"""`/daily`, and the daily deal's own buttons. Its moves come through `cogs/gameplay.py`."""

from discord import Interaction, app_commands

from bot.delivery.interactions import request_of, the_bot
from bot.delivery.services import BotServices
from bot.features.daily import sharing
from bot.features.daily.model import DailyAction
from bot.features.daily.pages import daily_page
from bot.features.daily.tries import Tries
from bot.features.review.pages import review_page
from cogs.base import WarCog, control


class DailyCog(WarCog, name="daily"):
    def __init__(self, services: BotServices) -> None:
        super().__init__(services)
        self._tries = Tries(services)  # kept, so that a rush of first tries picks only one deal

    @app_commands.command(description="Play today's puzzle: the same cards for everyone, one try")
    async def daily(self, interaction: Interaction) -> None:
        await self.press_daily(interaction)

    @control(DailyAction.OPEN)
    async def press_daily(self, interaction: Interaction) -> None:
        view = await self._tries.open(request_of(interaction), the_bot(interaction))
        await self.responder.reply(interaction, daily_page(view))

    @control(DailyAction.REVIEW)
    async def review(self, interaction: Interaction, try_id: int, page: int = 0) -> None:
        """Open a review in a new message or, given a page, turn to that page."""
        review = await self._tries.review(request_of(interaction), the_bot(interaction), try_id)
        answer = self.responder.reply_or_replace if page else self.responder.reply
        await answer(interaction, review_page(review, page, DailyAction.REVIEW, try_id))

    @control(DailyAction.SHARE)
    async def share(self, interaction: Interaction, try_id: int) -> None:
        request = request_of(interaction)
        await sharing.share(self.services, request, try_id)
        view = await self._tries.view(request, the_bot(interaction), try_id)
        await self.responder.reply_or_replace(interaction, daily_page(view))
