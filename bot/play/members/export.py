"""Gathering all that is stored about a user, for the file that `/privacy` sends."""

from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from bot.engine.cards import RANK_LABELS, SUITS, rank_of, suit_of
from bot.engine.choices import Act, Choice
from bot.model.boards import FIRST_WEEK
from bot.model.member import Member
from bot.model.place import is_conversation
from bot.model.records import PastGame, Score
from bot.play.services import Services
from bot.store import lobbies, members, tables
from bot.store.database import Sql
from bot.store.records import boards, games, results


async def export(services: Services, user: int) -> dict[str, Any]:
    """Return the file's contents. IDs are strings, since many JSON readers round large numbers."""
    sql, servers = services.db.records, []
    for server, member in (await members.everywhere(sql, user)).items():
        record = await _export_server(sql, server, member)
        for feature in services.features:
            record |= await feature.export(sql, server, member) or {}
        servers.append(record)
    return {"user_id": str(user), "servers": servers}


async def _export_server(sql: Sql, server: int, member: Member) -> dict[str, Any]:
    totals = await boards.totals_of(sql, server, member)
    return {
        "conversation_id" if is_conversation(server) else "server_id": str(abs(server)),
        "name": member.name,
        "has_met_strategy_war": await members.knows_strategy(sql, member),
        "open_lobbies": [str(each.id) for each in await lobbies.with_guest(sql, server, member)],
        "live_games": list(map(str, await tables.of_member(sql, member))),
        "results": await _export_results(sql, member),
        "standings": [_export_standing(span, each) for span, each in totals.items()],
        "trophies": [
            {"trophy": trophy, "earned_at": datetime.fromtimestamp(at, UTC)}
            for trophy, at in (await results.trophies_of(sql, member)).items()
        ],
    }


async def _export_results(sql: Sql, member: Member) -> list[dict[str, Any]]:
    """Read the games a few at a time, so that a long record holds up nobody's press."""
    exported, last = [], 0
    while scores := await results.of_member(sql, member, after=last):
        played = await games.played_by(sql, member, [score.game for score in scores])
        exported += [_export_result(s, played[s.game]) for s in scores if s.game in played]
        last = scores[-1].game
    return exported


def _export_standing(span: int, totals: boards.Totals) -> dict[str, Any]:
    rate = round(totals.wins / totals.games, 2)  # as a board shows it; the stored rate only sorts
    return {"period": period_name(span), **totals._asdict(), "rate": rate}


def period_name(span: int) -> str:
    """Name a leaderboard's stored span, such as "week 2026-W14", "season 2" or "all time"."""
    if span >= FIRST_WEEK:
        return f"week {span // 100}-W{span % 100:02}"
    return f"season {span}" if span else "all time"


def export_choices(choices: Iterable[Choice], seat: int) -> list[str]:
    """List the choices that one seat made in a game, each as a line of text."""
    own = (choice for choice in choices if choice.seat == seat and choice.act is not Act.TIME_UP)
    return [f"{choice.step} {choice.act} {_chosen(choice)}".strip() for choice in own]


def _chosen(choice: Choice) -> str:
    if choice.act is Act.CARD:
        return RANK_LABELS[rank_of(choice.value)] + SUITS[suit_of(choice.value)]
    return str(choice.value or "")


def _export_result(score: Score, game: PastGame) -> dict[str, Any]:
    seat = [player.id for player in game.players].index(score.member)
    return {
        "game": game.id,
        "ended_at": datetime.fromtimestamp(game.ended_at, UTC),
        "rules": game.variant.title,
        "options": str(game.variant.rules_for(len(game.players))),
        "length": game.length,
        "players": len(game.players),
        "seat": seat,
        "seed": game.seed.hex(),
        "choices": export_choices(game.log, seat),
        "battles": game.battles,
        "place": score.place,
        "won": bool(score.won),
        "wars_won": score.wars_won,
        "biggest_pot": score.biggest_pot,
        "unranked": game.unranked,
    }
