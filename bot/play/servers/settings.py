"""What a server's managers decide: its settings, and its house rules (its own variants of War)."""

from collections.abc import Awaitable, Callable, Collection, Iterable
from typing import Any

from bot.engine.rules import Length, Steal, UnworkableHand, UnworkableRules
from bot.engine.variants import CLASSIC, PRESETS, Variant
from bot.model.settings import Settings
from bot.model.spelling import folded
from bot.play.clock import Clock
from bot.play.lobbies import open_lobbies
from bot.play.refusals import Reason, Refusal
from bot.play.tables.live import LiveTables
from bot.store import lobbies, servers, timers
from bot.store.database import Database, Sql

MAX_HOUSE_RULES = 25  # sets of rules, in one server
MAX_NAME = 32  # characters, in the name of house rules
MAX_IDLE_MINUTES = 60


async def variants(sql: Sql, server: int) -> list[Variant]:
    """Return every set of rules that the server can play: the presets, then its house rules."""
    return [*PRESETS.values(), *await servers.house_rules(sql, server)]


async def find_variant(sql: Sql, server: int, name: str | None) -> Variant:
    """Return the rules of that name, or with no name the server's default."""
    if name is None:
        name = (await servers.settings_of(sql, server)).rules
    found = PRESETS.get(name) or _named(name, await variants(sql, server))
    if found is None:
        raise Refusal(Reason.UNKNOWN_RULES, name=name)
    return found


async def choose_terms(
    sql: Sql,
    server: int,
    rules: str | None,
    length: Length | None = None,
    usual_length: Length = Length.FULL,
) -> tuple[Variant, Length]:
    """Return a new game's rules and length. This is the one place where a length is chosen.

    The member's choice comes first, then the managers', and then the usual for this kind of game.
    """
    settings = await servers.settings_of(sql, server)
    variant = await find_variant(sql, server, settings.rules if rules is None else rules)
    if variant.duel.hand_size:  # nobody wants to make hundreds of choices in one game
        usual_length = Length.QUICK
    return variant, length or (settings.length if settings.length_chosen else usual_length)


def _named(name: str, among: Collection[Variant]) -> Variant | None:
    """Find rules by name: as typed, else ignoring case, else ignoring accents too.

    The order matters, since an earlier release could store names that differ only in those ways.
    """
    for spelt in (str.strip, lambda text: text.strip().casefold(), folded):
        for variant in among:
            if spelt(name) in (spelt(variant.name), spelt(variant.title)):
                return variant
    return None


async def _delete_house_rules(sql: Sql, server: int, old: Variant, successor: Variant) -> bool:
    """Delete `old`. If it was the server's default, put `successor` there and return True."""
    was_default = await find_variant(sql, server, None) == old
    await servers.delete_house_rules(sql, server, old.name)
    if was_default:
        settings = await servers.settings_of(sql, server)
        await servers.save_settings(sql, server, settings._replace(rules=successor.name))
    return was_default


async def _redraw_lobbies(sql: Sql, server: int, *changed: Variant | None) -> None:
    """Redraw the lobbies that use these rules, to show whether the rules are now outdated."""
    names = {variant.name for variant in changed if variant}
    for lobby in await lobbies.open_in(sql, server):
        if lobby.variant.name in names and not lobby.draft:
            await open_lobbies.save(sql, lobby)


class ServerSettings:
    def __init__(self, db: Database, clock: Clock, live_tables: LiveTables) -> None:
        self._db, self._clock, self._live_tables = db, clock, live_tables

    async def settings(self, server: int) -> Settings:
        return await servers.settings_of(self._db.live, server)

    async def variants(self, server: int) -> list[Variant]:
        return await variants(self._db.live, server)

    async def house_rules(self, server: int) -> list[Variant]:
        return await servers.house_rules(self._db.live, server)

    async def variant(self, server: int, name: str | None = None) -> Variant:
        return await find_variant(self._db.live, server, name)

    async def terms(self, server: int, rules: str | None) -> tuple[Variant, Length]:
        """Return the rules and length that a challenge would have, if it named no length."""
        return await choose_terms(self._db.live, server, rules)

    async def change_settings(
        self, server: int, also: Iterable[Callable[[Sql], Awaitable[None]]] = (), **changes: Any
    ) -> None:
        """Change fields of `Settings`. Each of `also` is called in the same transaction."""
        if changes.get("idle", MAX_IDLE_MINUTES) not in range(1, MAX_IDLE_MINUTES + 1):
            raise Refusal(Reason.BAD_IDLE)
        if "length" in changes:
            changes["length_chosen"] = True
        async with self._db.transaction() as sql:
            if "rules" in changes:
                changes["rules"] = (await find_variant(sql, server, changes["rules"])).name
            settings = (await servers.settings_of(sql, server))._replace(**changes)
            await servers.save_settings(sql, server, servers.read_settings(settings))
            for save in also:
                await save(sql)
            if "idle" in changes:
                await timers.wake_tables(sql, server)
        self._live_tables.reread()
        self._clock.wake_by(0)

    async def save_rules(self, server: int, name: str, base: str | None, **options: str) -> Variant:
        """Save house rules under a name, made by applying `options` to existing rules.

        Those are the rules named `base`, else any already saved under this name, else Classic.
        """
        if len(name) > MAX_NAME or not folded(name):
            raise Refusal(Reason.BAD_NAME)
        if _named(name, PRESETS.values()):
            raise Refusal(Reason.PRESET_NAME, name=name)
        async with self._db.transaction() as sql:
            saved = await servers.house_rules(sql, server)
            earlier = _named(name, saved)
            if not earlier and len(saved) >= MAX_HOUSE_RULES:
                raise Refusal(Reason.TOO_MANY_HOUSE_RULES)
            start = await find_variant(sql, server, base) if base else earlier or CLASSIC
            try:
                variant = start.changed(name, **options)
            except UnworkableHand:
                steals = options.get("steal", start.duel.steal) == Steal.ON
                reason = Reason.HAND_WITH_STEALING if steals else Reason.HAND_NEEDS_TURNS
                raise Refusal(reason) from None
            except UnworkableRules:
                raise Refusal(Reason.UNWORKABLE) from None
            if earlier:
                await _delete_house_rules(sql, server, earlier, variant)
            await servers.save_house_rules(sql, server, variant)
            await _redraw_lobbies(sql, server, earlier, variant)
        return variant

    async def delete_rules(self, server: int, name: str) -> tuple[Variant, bool]:
        """Delete house rules. Return them, and whether they were the default (Classic now is)."""
        async with self._db.transaction() as sql:
            variant = _named(name, await servers.house_rules(sql, server))
            if variant is None:
                raise Refusal(Reason.UNKNOWN_HOUSE_RULES, name=name)
            was_default = await _delete_house_rules(sql, server, variant, CLASSIC)
            await _redraw_lobbies(sql, server, variant)
        return variant, was_default
