"""Sharing Discord's global rate limit among the processes."""

import asyncio
import logging
from collections.abc import Mapping

from bot.delivery.pacer import CALLS_A_SECOND, Pacer
from bot.model.change import NotSaved
from bot.play.clock import steady
from bot.store.postgres.peers import Bid, Peers

log = logging.getLogger(__name__)

_BID_SECONDS = 0.25
_LEASE_SECONDS = 3
_FADE_SECONDS = 1.25  # a call counts for a second after its end


class Allowance:
    """A process calls only as fast as it has told the others it may, and as they have left free."""

    def __init__(self, pacer: Pacer, peers: Peers) -> None:
        self._pacer, self._peers = pacer, peers
        self._part = 0
        pacer.allow(0)

    async def keep_up(self) -> None:
        await asyncio.sleep(_FADE_SECONDS)  # the last owner's bid stands until its calls have faded
        while True:
            try:
                await self.renew()
            except Exception as error:  # one would end the loop for good
                self._pacer.allow(0)
                if not isinstance(error, NotSaved):
                    log.exception("Could not share the rate limit")
                    await asyncio.sleep(_LEASE_SECONDS)
            await asyncio.sleep(_BID_SECONDS)

    async def renew(self) -> None:
        pacer, own, began = self._pacer, self._peers.share.first, steady()
        bid = Bid(wanted=2 * pacer.take_peak() + 1, held=max(self._part, pacer.used))
        bids, shut_for = await self._peers.bid(
            bid, _LEASE_SECONDS + _FADE_SECONDS, pacer.limited_for
        )
        pacer.pause(shut_for)
        free = CALLS_A_SECOND - sum(each.held for first, each in bids.items() if first != own)
        self._part = fair_parts({first: each.wanted for first, each in bids.items()})[own]
        pacer.allow(min(self._part, bid.held, free), until=began + _LEASE_SECONDS)


def fair_parts(wanted: Mapping[int, int]) -> dict[int, int]:
    """The modest get all that they want, the others equal parts, and any rest is split evenly."""
    parts: dict[int, int] = {}
    left = CALLS_A_SECOND
    for key in sorted(wanted, key=lambda key: (wanted[key], key)):
        parts[key] = min(wanted[key], left // (len(wanted) - len(parts)))
        left -= parts[key]
    return {key: part + left // len(parts) for key, part in parts.items()}
