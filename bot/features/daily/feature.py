"""Registering the daily deal with the bot: its deadlines, leaderboard, help, stats and export."""

from datetime import UTC, datetime
from typing import Any

from bot.delivery.feature import Feature
from bot.delivery.services import BotServices
from bot.features.daily import deals, queries
from bot.features.daily.controls import DailyGames
from bot.features.daily.game import MEMBER_SEAT
from bot.features.daily.model import DAILY_BOARD, DailyAction, Try, date_of
from bot.features.daily.pages import play_button, shared_score_page
from bot.features.daily.sharing import SHARED_SCORE, shared_score
from bot.model.boards import Entry
from bot.model.member import Member
from bot.model.notice import Notice
from bot.play.hooks import Deadline
from bot.play.members.export import export_choices
from bot.store.database import Sql
from bot.ui.controls import button
from bot.ui.page import Page
from bot.ui.panel import HelpLine
from bot.ui.records.boards import Leaderboard
from bot.ui.text import dotted
from bot.ui.wording import later, say, say_count


async def _draw_shared_score(services: BotServices, notice: Notice) -> Page | None:
    shared = await shared_score(services.db.records, notice)
    return shared_score_page(shared, notice.by) if shared and notice.by else None


async def _export(sql: Sql, _server: int, member: Member) -> dict[str, Any]:
    """Return a member's tries and scores, for the export of their data."""
    scores = [
        {"day": date_of(day), "score": score, "streak": streak, "shared": bool(shared)}
        for day, score, streak, shared in await queries.scores_of(sql, member)
    ]
    tries = list(map(_export_try, await queries.of_member(sql, member)))
    return {"daily_tries": tries, "daily_board": scores}


def _export_try(attempt: Try) -> dict[str, Any]:
    """Describe a try. The seed would give away everyone's cards, so it waits for the day's end."""
    deal, choices = attempt.deal, export_choices(attempt.log, MEMBER_SEAT)
    seed = deal.seed.hex() if deal.secret is None else None
    facts: dict[str, Any] = {"day": date_of(deal.day), "seed": seed, "choices": choices}
    if attempt.ended_at is not None:
        ended_at = datetime.fromtimestamp(attempt.ended_at, UTC)
        facts.update(ended_at=ended_at, score=attempt.score, par=deal.par, streak=attempt.streak)
    return facts


async def _stats_lines(sql: Sql, _server: int, member: Member) -> list[str]:
    record = await queries.record_of(sql, member)
    if not record.days:
        return []
    return [
        say("Daily deals finished: {deals}", deals=record.days),
        say_count("Best daily score: {count} card", "Best daily score: {count} cards", record.best),
        say("Daily deals at par or better: {deals}", deals=record.days_at_par),
    ]


def _board_score(row: Entry) -> str:
    cards = say_count("{count} card", "{count} cards", int(row.score))
    streak = say_count("🔥 streak of {count} day", "🔥 streak of {count} days", row.streak)
    return dotted(cards, streak)


_BOARD = Leaderboard(
    DAILY_BOARD,
    later("Daily deal"),
    _board_score,
    footer=later(
        "The daily deal is a puzzle: the same cards for everyone, one try a day. Your score is the"
        " cards you hold at the end. Press “Daily deal” to play. A new deal comes at midnight UTC."
    ),
    empty=later("Nobody here has finished today's deal yet. Press **Daily deal** to be the first."),
    buttons=play_button,
)

_HELP = HelpLine(
    "challenge", later("`/daily` starts today's puzzle: the same cards for everyone, and one try")
)

DAILY = Feature(
    games=DailyGames,
    notices={SHARED_SCORE: _draw_shared_score},
    deadlines=[
        Deadline("days", deals.close_day, any_process=True),
        Deadline("next_deal", deals.prepare_requested, any_process=True),
    ],
    check_deadlines=deals.request_next,  # so that a deal is ready after each start
    server_tables={"tries": "id", "daily_scores": "server, day, member"},
    boards=[_BOARD],
    help_lines=[_HELP],
    panel_buttons=lambda: [button(say("Daily deal"), DailyAction.OPEN)],
    before_forget=lambda _, sql, user: queries.delete_user(sql, user),
    after_forget=lambda _, sql, _server, member: queries.delete_member(sql, member),
    export=_export,
    stats_lines=_stats_lines,
)
