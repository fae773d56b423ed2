"""How tournaments join the core."""

from typing import Any

from bot.delivery.feature import Feature
from bot.delivery.rendering import MessageKind
from bot.features.tournaments import deadlines, drawing, queries, removals, rounds, titles
from bot.features.tournaments.model import TOURNAMENT_ROWS
from bot.features.tournaments.pages import table
from bot.model.boards import Board
from bot.model.member import Member
from bot.play.hooks import Deadline
from bot.play.members.export import period_name
from bot.store import messages
from bot.store.database import Sql
from bot.ui.panel import HelpLine
from bot.ui.records.boards import Leaderboard
from bot.ui.wording import later, say, say_count


async def _export(sql: Sql, server: int, member: Member) -> dict[str, Any]:
    won = await titles.by_span(sql, server, member)
    entered = [
        {
            "id": str(each.id),
            "name": each.options.name,
            "phase": each.phase,
            "host": each.host.id == member.id,
            "entered": member.id in each.members,
            "dropped_out": member.id in each.dropped_out,
        }
        for each in await queries.of_member(sql, server, member)
    ]
    by_period = [{"period": period_name(span), "titles": count} for span, count in won.items()]
    return {"tournaments": entered, "titles": by_period}


async def _stats_lines(sql: Sql, server: int, member: Member) -> list[str]:
    won = await titles.count(sql, server, member)
    return [say("Tournaments won: {titles}", titles=won)] if won else []


TITLES = Leaderboard(
    Board("titles", "titles", table="titles", details="0, 0"),
    later("Titles"),
    lambda row: say_count("{count} title", "{count} titles", int(row.score)),
    footer=later("A title is a win in a tournament of 4 or more players."),
    empty=later("Nobody has won a title yet. Type `/tournament create` to open a tournament."),
)
_HELP = (
    later("`/tournament create` opens a knockout tournament, once or every week"),
    later("`/tournament show` posts the tournament again, and `/tournament cancel` cancels it"),
)

TOURNAMENTS = Feature(
    messages=[MessageKind(TOURNAMENT_ROWS, "tournament", drawing.render)],
    notices=drawing.NOTICES,
    deadlines=[Deadline(TOURNAMENT_ROWS, deadlines.tick)],
    server_tables={
        TOURNAMENT_ROWS: "id",
        "role_pings": "server, role",
        "titles": "server, span, member",
        "title_tables": "server, table_id",
    },
    boards=[TITLES],
    help_lines=[HelpLine("surrender", text) for text in _HELP],
    table_ended=rounds.table_ended,
    game_voided=titles.game_voided,
    member_excluded=removals.member_excluded,
    channel_deleted=lambda _, sql, place: messages.delete_in(sql, TOURNAMENT_ROWS, place),
    before_forget=lambda _, sql, user: titles.delete_of_user(sql, user),
    after_forget=removals.after_forget,
    check_deadlines=lambda services, sql: queries.make_all_due(sql, services.shards),
    export=_export,
    stats_lines=_stats_lines,
    rules_here=drawing.rules_here,
    decorate_table=table.decorate_table,
    decorate_news=table.decorate_news,
    table_heading=table.table_heading,
    table_label=table.table_label,
)
