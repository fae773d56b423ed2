"""Taking a finished game off every board and record, and putting it back."""

from typing import NamedTuple

from bot.model.member import Member
from bot.model.records import PastGame, Trophy, Voiding
from bot.play import hooks
from bot.play.services import Services
from bot.store.database import Sql
from bot.store.records import boards, earnings, games, voids


class Consequences(NamedTuple):
    """What voiding or restoring a game changed, besides the boards and stats."""

    trophies: dict[Member, list[Trophy]]  # those that each player lost or regained
    feature_lines: list[str]  # the features' sentences for the moderator


async def set_void(
    services: Services, sql: Sql, server: int, game: PastGame, by: Member | None
) -> Consequences:
    """Void a game in the name of the moderator `by`. If `by` is None, make it count again."""
    await (voids.add(sql, game.id, by) if by else voids.delete(sql, game.id))
    table_id, season = await games.origin_of(sql, game.id)
    trophies = {}
    for player in game.players:
        if player.forgotten:
            continue
        if not game.unranked:
            await boards.recount(sql, server, player, season, game.ended_at)
        if changed := await earnings.settle(sql, player, game):
            trophies[player] = changed
    voiding = Voiding(server, game._replace(voided_by=by), table_id, season)
    told = [await feature.game_voided(services, sql, voiding) for feature in services.features]
    await hooks.boards_changed(services, sql, server)
    return Consequences(trophies, [line for lines in told for line in lines or ()])
