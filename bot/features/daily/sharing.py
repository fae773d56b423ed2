"""Posting a member's score at the daily deal in a channel."""

from typing import NamedTuple

from bot.features.daily import game, queries
from bot.features.daily.model import DAILY_BOARD, DailyReason, last_closed_day
from bot.features.daily.tries import own_try
from bot.model.boards import Entry
from bot.model.notice import Notice
from bot.play import hooks
from bot.play.messages import announce
from bot.play.refusals import Reason, Refusal
from bot.play.request import Request
from bot.play.servers.retention import store_server
from bot.play.services import Services
from bot.store import members
from bot.store.database import Sql
from bot.store.records.boards import Ranking

SHARED_SCORE = "daily"  # the notice's topic, as it is stored


class SharedScore(NamedTuple):
    """A score to post in a channel. It reveals no card, which would spoil the deal."""

    day: int
    score: int
    par: int  # the day's score to beat
    streak: int
    gains: list[game.Gain]
    closed_day: int  # the latest day that has closed
    winners: list[Entry]  # who had the server's best score on `closed_day`
    unlisted: int = 0  # how many more members had that score


async def share(services: Services, request: Request, try_id: int) -> None:
    """Post a score, once in each server. It joins that server's board, so its day must be open."""
    now = services.clock.now()
    async with services.db.transaction() as sql:
        await hooks.check_entry(services, sql, request.server, request.person.user)
        await queries.lock(sql, try_id)
        done = await own_try(sql, request, try_id)
        if not done.streak:  # unfinished or surrendered
            raise Refusal(Reason.UNKNOWN_CONTROL)
        if not done.deal.is_open(now):
            raise Refusal(DailyReason.DAY_CLOSED)
        await store_server(sql, request.server, services.clock)
        member = await members.remember(sql, request.server, request.person)
        if await queries.claim_share(sql, done, request.server, member):
            await announce(sql, request, SHARED_SCORE, done.id, now, by=member)
            await hooks.boards_changed(services, sql, request.server)


async def shared_score(sql: Sql, notice: Notice) -> SharedScore | None:
    """Load the score that a notice is to post, or return None if its try has been deleted."""
    if (done := await queries.load(sql, notice.about)) is None:
        return None
    closed_day = last_closed_day(notice.made_at)
    board = Ranking(sql, notice.place.server, closed_day, DAILY_BOARD)
    winners = [row for row in (await board.page(0)).rows if row.rank == 1 and row.score]
    unlisted = await board.count_from(winners[0].score) - len(winners) if winners else 0
    day, par, gains = done.deal.day, done.deal.par, game.finish_of(done).gains
    return SharedScore(day, done.score, par, done.streak, gains, closed_day, winners, unlisted)
