"""The calls that bring one message up to date, when there is no interaction to answer."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from hashlib import blake2s

from bot.delivery.debt import Debt
from bot.delivery.errors import CHANNEL_GONE, Setback, Undelivered
from bot.delivery.reach import is_fading
from bot.delivery.showings import Showing
from bot.delivery.wire import Wire
from bot.model.handle import Handle
from bot.play.debts import Debts


class Errand:
    def __init__(self, wire: Wire, debts: Debts, debt: Debt, showing: Showing) -> None:
        self._wire, self._debts, self._debt, self._showing = wire, debts, debt, showing

    async def run(self) -> Handle | None:
        """Return the hold on the message that now shows it, if any does."""
        debt, showing = self._debt, self._showing
        if debt.copy and debt.copy.original and not debt.copy.message:
            debt.note_copy(await self._wire.find(showing.channel, debt.copy))
            debt.doubt()  # so that the next errand, which may be its first post, is drawn afresh
            return None
        if (copy := debt.copy) and copy.message not in (0, debt.lost_message):
            if showing.remove and await self._removed(copy):
                return None
            outlived = debt.spare and showing.worth_posting and is_fading(copy)
            if not outlived and (edited := await self._edited(copy)):
                return edited
        return await self._post() if showing.worth_posting else None

    async def _removed(self, copy: Handle) -> bool:
        try:
            await self._wire.remove(self._showing.channel, copy)
        except Undelivered as error:
            if isinstance(error, Setback) or error.code == CHANNEL_GONE:
                raise
            return False
        return True

    async def _edited(self, copy: Handle) -> Handle | None:
        if self._debt.in_doubt:
            copy = copy._replace(picture="")
        try:
            edited = await self._wire.edit(self._showing.channel, copy, self._showing.page)
        except Undelivered as error:
            a_post_may_do = error.needs_new_message or self._debt.spare
            if isinstance(error, Setback) or error.code == CHANNEL_GONE or not a_post_may_do:
                raise
            self._debt.lost_message = copy.message
            return None
        self._debt.in_doubt = False
        return edited

    async def _post(self) -> Handle:
        debt, showing = self._debt, self._showing
        posted = await self._wire.post(
            showing.channel,
            [each for each in (debt.spare, debt.copy) if each],
            showing.page,
            nonce=showing.nonce or self._nonce(),
            around_follow_up=self._only_once,
        )
        if debt.in_doubt:  # the nonce may have fetched an earlier post, with an earlier state
            debt.doubt()
        return posted

    def _nonce(self) -> str:
        """Made of what is stored, so the same after a restart, until the new message is known."""
        replaced = self._debt.copy.message if self._debt.copy else 0
        text = f"{self._showing.kind} {self._showing.id} {replaced}"
        return blake2s(text.encode(), digest_size=12).hexdigest()

    @asynccontextmanager
    async def _only_once(self) -> AsyncIterator[None]:
        """A follow-up has no nonce. So its token is first spent, which not even a kill undoes."""
        debt = self._debt
        spent = debt.copy and debt.copy.without_token()
        if spent and spent != debt.stored_copy:
            await self._debts.note_copy(debt.subject, spent)
            debt.stored_copy = spent
        try:
            yield
        except Undelivered as error:
            if not error.may_have_arrived:
                raise
            debt.note_copy(spent)
            raise Undelivered(f"{error}, and a second follow-up could double the first") from None
