"""A champion's title, which stands while none of their games in that tournament is void."""

from collections.abc import Sequence

from bot.features.tournaments.model import Tournament
from bot.model.boards import Period
from bot.model.member import Member
from bot.model.records import Trophy, Voiding
from bot.play import hooks
from bot.play.records import achievements
from bot.play.services import Services
from bot.store import servers
from bot.store.database import Sql, insert
from bot.store.records import results
from bot.ui.records.trophies import trophy_change
from bot.ui.text import bold
from bot.ui.wording import say

_COLUMNS = ("server", "table_id", "tournament", "member", "season", "won_at")
_ADD_TITLE = """
    INSERT INTO titles (server, span, member, titles) VALUES (?, ?, ?, 1)
    ON CONFLICT (server, span, member) DO UPDATE SET titles = titles.titles + 1
"""


async def add(sql: Sql, server: int, spans: Sequence[int], champion: Member) -> None:
    await sql.each(_ADD_TITLE, [(server, span, champion.id) for span in spans])


async def _take(sql: Sql, server: int, spans: Sequence[int], champion: Member) -> None:
    keys = [(server, span, champion.id) for span in spans]
    where = "WHERE server = ? AND span = ? AND member = ?"
    await sql.each(f"DELETE FROM titles {where} AND titles = 1", keys)
    await sql.each(f"UPDATE titles SET titles = titles - 1 {where}", keys)


async def by_span(sql: Sql, server: int, member: Member) -> dict[int, int]:
    """Return the member's titles by span."""
    query = "SELECT span, titles FROM titles WHERE server = ? AND member = ? ORDER BY span"
    return dict(await sql.run(query, server, member.id))


async def count(sql: Sql, server: int, member: Member) -> int:
    # This finds one row by its key, whereas `by_span` scans all the server's titles.
    query = "SELECT titles FROM titles WHERE server = ? AND span = 0 AND member = ?"
    return int(await sql.value(query, server, member.id) or 0)


async def delete_of_user(sql: Sql, user: int) -> None:
    theirs = 'SELECT server, id FROM members WHERE "user" = ?'
    for table in ("titles", "title_tables"):
        await sql.run(f"DELETE FROM {table} WHERE (server, member) IN ({theirs})", user)


async def has_void_game(sql: Sql, server: int, tournament: int, except_table: int = 0) -> bool:
    """Whether any game that led to the tournament's title is void."""
    query = """
        SELECT 1 FROM title_tables JOIN games USING (table_id) JOIN voids ON game = games.id
        WHERE title_tables.server = ? AND tournament = ? AND table_id <> ?
    """
    return bool(await sql.run(query, server, tournament, except_table))


async def tournament_won_at(sql: Sql, server: int, table_id: int) -> int | None:
    """Return the tournament whose champion played at that table on the way to a title, if any."""
    query = "SELECT tournament FROM title_tables WHERE server = ? AND table_id = ?"
    return next(iter(await sql.column(query, server, table_id)), None)


async def award(services: Services, sql: Sql, tournament: Tournament, champion: Member) -> None:
    """Give the champion a title, unless one of their games has been voided meanwhile."""
    server, now = tournament.server, services.clock.now()
    season = (await servers.settings_of(sql, server)).season
    pairings = (pairing for each in tournament.rounds for pairing in each.pairings)
    tables = [pairing.table for pairing in pairings if champion.id in pairing.players]
    rows = [(server, table, tournament.id, champion.id, season, now) for table in tables]
    await sql.each(insert("title_tables", _COLUMNS), rows)
    if not await has_void_game(sql, server, tournament.id):
        await add(sql, server, Period.spans(season, now), champion)
        tournament.trophies = await achievements.award(sql, champion, [Trophy.TOURNAMENT], now)
        await hooks.boards_changed(services, sql, server)


async def game_voided(_: Services, sql: Sql, voiding: Voiding) -> list[str]:
    """Take a title away when one of its games is voided, or give it back when that is undone.

    Return the lines to add to the moderator's reply.
    """
    server, game, table_id, _season = voiding
    query = "SELECT tournament, member, season, won_at FROM title_tables"
    if not (found := await sql.run(f"{query} WHERE server = ? AND table_id = ?", server, table_id)):
        return []
    ((tournament, member, season, won_at),) = found
    if await has_void_game(sql, server, tournament, except_table=table_id):  # lost either way
        return []
    champion = next(player for player in game.players if player.id == member)
    spans, trophy, name = Period.spans(season, won_at), Trophy.TOURNAMENT, bold(champion.name)
    if voiding.is_void:
        await _take(sql, server, spans, champion)
        line = say("{name} loses the tournament title that this game led to.", name=name)
        has_others = await count(sql, server, champion)
        changed = not has_others and await results.take_trophy(sql, member, trophy)
    else:
        await add(sql, server, spans, champion)
        line = say("{name} gets back the tournament title that this game led to.", name=name)
        changed = await results.add_trophy(sql, member, trophy, won_at)
    gained = not voiding.is_void
    return [line, trophy_change([champion], [trophy], gained=gained)] if changed else [line]
