"""What a server's managers decide: settings, house rules and seasons."""

from typing import Any, NamedTuple

from bot.engine.rules import UnworkableRules
from bot.engine.variants import CLASSIC, PRESETS, Variant, find_preset
from bot.model.boards import Board, Entry
from bot.model.notice import Notice, Topic
from bot.model.settings import Settings
from bot.play.clock import Clock
from bot.play.keeper import Keeper
from bot.play.refusals import Refusal, Why
from bot.play.request import Request
from bot.play.retention import DAYS_KEPT as DAYS_KEPT
from bot.play.retention import Retention
from bot.play.retired import RetiredHouse
from bot.store import notices, servers, timers
from bot.store.boards import Ranking
from bot.store.database import Database, Sql

MAX_HOUSE_RULES = 25
MAX_NAME = 32
MAX_IDLE = 60


class SeasonEnd(NamedTuple):
    season: int
    leaders: dict[Board, list[Entry]]


async def variants(sql: Sql, server: int) -> list[Variant]:
    return [*PRESETS.values(), *await servers.house_rules(sql, server)]


async def house_rules(sql: Sql, server: int) -> list[Variant]:
    return await servers.house_rules(sql, server)


async def find_variant(sql: Sql, server: int, name: str | None) -> Variant:
    """The rules of that name, or with none the server's default."""
    if name is None:
        name = (await servers.settings_of(sql, server)).rules
    found = find_preset(name) or _named(name, await servers.house_rules(sql, server))
    if found is None:
        raise Refusal(Why.UNKNOWN_RULES, name=name)
    return found


async def season_end(sql: Sql, server: int, season: int) -> SeasonEnd:
    rankings = {board: Ranking(sql, server, season, board) for board in Board}
    return SeasonEnd(season, {b: (await each.page(0)).rows for b, each in rankings.items()})


def _named(name: str, among: list[Variant]) -> Variant | None:
    return next((each for each in among if each.name.casefold() == name.strip().casefold()), None)


class House(RetiredHouse):
    def __init__(self, db: Database, clock: Clock, keeper: Keeper) -> None:
        self._db, self._clock, self._keeper = db, clock, keeper
        self._retention = Retention(db, clock)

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

    async def end_season(
        self, server: int, season: int, request: Request | None = None
    ) -> SeasonEnd:
        """Its winners are posted where the request was made.

        Naming the season keeps a second press from ending the next one.
        """
        async with self._db.transaction() as sql:
            settings = await servers.settings_of(sql, server)
            if settings.season != season:
                raise Refusal(Why.SEASON_OVER)
            await servers.save_settings(sql, server, settings._replace(season=season + 1))
            if request:
                copy = request.response and request.response.for_a_new_post()
                await notices.add(
                    sql, Notice(request.place, Topic.SEASON, season, self._clock.now(), copy)
                )
        return await season_end(self._db.records, server, season)
