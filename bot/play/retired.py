"""Released names that still work, but that nothing here uses."""

from bot.play.retention import Retention


class RetiredHouse:
    _retention: Retention

    async def note_servers(self, *, present: set[int], removed: set[int]) -> None:
        await self._retention.note_servers(present=present, removed=removed)

    async def take_roll(self, present: set[int]) -> None:
        await self._retention.take_roll(present)
