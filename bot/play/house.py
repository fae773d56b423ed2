"""What a server's managers decide: settings, house rules and seasons."""

from typing import Any, NamedTuple

from bot.engine.rules import UnworkableRules
from bot.engine.variants import CLASSIC, PRESETS, Variant, find_preset
from bot.play.clock import DAY, Clock
from bot.play.keeper import Keeper
from bot.play.refusals import Refusal, Why
from bot.store import servers, timers
from bot.store.boards import Board, Period, Ranking, Row
from bot.store.database import Database, Sql
from bot.store.servers import Settings

MAX_HOUSE_RULES = 25
MAX_NAME = 32
MAX_IDLE = 60
DAYS_KEPT = 30
"""After the bot is removed from a server."""


class SeasonEnd(NamedTuple):
    season: int
    leaders: dict[Board, list[Row]]


async def variants(sql: Sql, server: int) -> list[Variant]:
    return [*PRESETS.values(), *await servers.house_rules(sql, server)]


async def find_variant(sql: Sql, server: int, name: str | None) -> Variant:
    """The rules of that name, or with none the server's default."""
    if name is None:
        name = (await servers.settings_of(sql, server)).rules
    found = find_preset(name) or _named(name, await servers.house_rules(sql, server))
    if found is None:
        raise Refusal(Why.UNKNOWN_RULES, name=name)
    return found


def _named(name: str, among: list[Variant]) -> Variant | None:
    return next((each for each in among if each.name.casefold() == name.strip().casefold()), None)


class House:
    def __init__(self, db: Database, clock: Clock, keeper: Keeper) -> None:
        self._db, self._clock, self._keeper = db, clock, keeper

    async def settings(self, server: int) -> tuple[Settings, Variant]:
        settings = await servers.settings_of(self._db.live, server)
        return settings, await find_variant(self._db.live, server, settings.rules)

    async def change_settings(self, server: int, **changes: Any) -> None:
        if changes.get("idle", MAX_IDLE) not in range(1, MAX_IDLE + 1):
            raise Refusal(Why.BAD_IDLE)
        async with self._db.transaction() as sql:
            if "rules" in changes:
                changes["rules"] = (await find_variant(sql, server, changes["rules"])).name
            settings = await servers.settings_of(sql, server)
            await servers.save_settings(sql, server, settings._replace(**changes))
            if "idle" in changes:
                await timers.wake_tables(sql, server)
        self._keeper.reread()
        self._clock.wake_by(0)

    async def save_rules(self, server: int, name: str, base: str | None, **options: str) -> Variant:
        """Build on `base`, else on the house rules of this name, else on Classic."""
        if not 0 < len(name) <= MAX_NAME:
            raise Refusal(Why.BAD_NAME)
        if find_preset(name):
            raise Refusal(Why.PRESET_NAME, name=name)
        async with self._db.transaction() as sql:
            saved = await servers.house_rules(sql, server)
            earlier = _named(name, saved)
            if not earlier and len(saved) >= MAX_HOUSE_RULES:
                raise Refusal(Why.TOO_MANY_HOUSE_RULES)
            start = await find_variant(sql, server, base) if base else earlier or CLASSIC
            try:
                variant = start.changed(name, **options)
            except UnworkableRules:
                raise Refusal(Why.UNWORKABLE) from None
            await servers.save_house_rules(sql, server, variant)
        return variant

    async def delete_rules(self, server: int, name: str) -> tuple[Variant, bool]:
        """Return the rules, and whether they were the default, which Classic now is."""
        async with self._db.transaction() as sql:
            variant = _named(name, await servers.house_rules(sql, server))
            if variant is None:
                raise Refusal(Why.UNKNOWN_HOUSE_RULES, name=name)
            await servers.delete_house_rules(sql, server, variant.name)
            settings = await servers.settings_of(sql, server)
            if was_default := _named(settings.rules, [variant]) is not None:
                await servers.save_settings(sql, server, settings._replace(rules=CLASSIC.name))
        return variant, was_default

    async def end_season(self, server: int, season: int) -> SeasonEnd:
        """Naming the season keeps a second press from ending the next one."""
        async with self._db.transaction() as sql:
            settings = await servers.settings_of(sql, server)
            if settings.season != season:
                raise Refusal(Why.SEASON_OVER)
            await servers.save_settings(sql, server, settings._replace(season=season + 1))
        span = Period.SEASON.span(season, self._clock.now())
        rankings = {board: Ranking(self._db.records, server, span, board) for board in Board}
        return SeasonEnd(season, {b: (await each.page(0)).rows for b, each in rankings.items()})

    async def note_servers(self, *, present: set[int], removed: set[int]) -> None:
        purge_at = self._clock.now() + DAYS_KEPT * DAY
        async with self._db.transaction() as sql:
            await servers.mark_present(sql, present)
            await servers.mark_removed(sql, removed, purge_at)
        self._clock.wake_by(purge_at)

    async def take_roll(self, present: set[int]) -> None:
        """A removal while the bot was down shows only as a gap in its list of servers."""
        missing = await servers.known(self._db.live) - present
        await self.note_servers(present=present, removed=missing)
