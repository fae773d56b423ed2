"""Moving the trophy of an ended season, when one of its games is voided or restored."""

from bot.model.records import Trophy, Voiding
from bot.play.services import Services
from bot.store import members, servers
from bot.store.database import Sql, placeholders
from bot.store.records import results
from bot.store.records.boards import IS_SHOWN, Ranking
from bot.ui.records.trophies import trophy_change

# The SQL condition that the row `own` tops its season: nobody on that board has more wins. The
# row's member may be hidden, so that a ban alone never costs a trophy.
_TOPS = f"""
    own.wins > 0 AND NOT EXISTS (
        SELECT 1 FROM standings WHERE server = ?1 AND span = own.span AND wins > own.wins
        AND {IS_SHOWN}
    )
"""


async def game_voided(services: Services, sql: Sql, voiding: Voiding) -> list[str]:
    """Correct who has an ended season's trophy, and return lines that tell the moderator.

    The season's leaders get the trophy. A member who no longer leads any ended season loses it.
    """
    server, game, _, season = voiding
    current = (await servers.settings_of(sql, server)).season
    if season == current or game.unranked or game.places.count(1) > 1:
        return []
    winner = game.players[game.places.index(1)].id
    leaders = await Ranking(sql, server, season).leaders()
    if voiding.is_void:
        overtaken = [winner]
    elif await _topping(sql, server, [winner], season, season):
        overtaken = await _one_win_behind(sql, server, season, winner)
        leaders.append(winner)
    else:
        return []
    safe = await _topping(sql, server, overtaken, 1, current - 1)
    now, trophy = services.clock.now(), Trophy.SEASON
    lost = [m for m in overtaken if m not in safe and await results.take_trophy(sql, m, trophy)]
    gained = [m for m in leaders if await results.add_trophy(sql, m, trophy, now)]
    known = await members.by_id(sql, lost + gained)
    return [
        trophy_change([known[member] for member in some], [trophy], gained=some is gained)
        for some in (lost, gained)
        if some
    ]


async def _topping(sql: Sql, server: int, among: list[int], first: int, last: int) -> set[int]:
    """Return the members `among` these who have the most wins in any season, `first` to `last`."""
    if not among:
        return set()
    query = f"""
        SELECT member FROM standings AS own WHERE server = ?1 AND span BETWEEN ?2 AND ?3
        AND member IN ({placeholders(among)}) AND {_TOPS}
    """
    return set(await sql.column(query, server, first, last, *among))


async def _one_win_behind(sql: Sql, server: int, season: int, member: int) -> list[int]:
    """Return the holders of the trophy who were level with the member until this last win."""
    in_season = "FROM standings WHERE server = ?1 AND span = ?2"
    query = f"""
        SELECT member {in_season} AND wins = (SELECT wins - 1 {in_season} AND member = ?3)
        AND EXISTS (SELECT 1 FROM trophies WHERE trophies.member = standings.member AND trophy = ?4)
    """
    return await sql.column(query, server, season, member, Trophy.SEASON)
