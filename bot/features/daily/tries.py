"""Beginning a try (one member's game of one day's deal), moving in it, and scoring it.

No try is held in memory, so any process can serve any press. A try is shown only in answer to its
own member, and never redrawn in the background as a table is.
"""

import asyncio
import hmac
from collections.abc import Callable
from typing import NamedTuple

from bot.engine.choices import IllegalMove
from bot.features.daily import deals, game, queries
from bot.features.daily.model import DailyReason, DayRank, Try
from bot.features.review.reviews import Review, review_of
from bot.model.member import Member, Person
from bot.model.records import Trophy
from bot.model.table import Table
from bot.play import hooks
from bot.play.clock import day_of
from bot.play.records.achievements import STREAK_DAYS, award
from bot.play.refusals import Reason, Refusal
from bot.play.request import Request
from bot.play.servers.retention import store_server
from bot.play.services import Services
from bot.play.tables import endings
from bot.play.tables.dealer import Move
from bot.play.tables.view import TableView, table_view
from bot.store import members, servers
from bot.store.database import Sql
from bot.store.records import results


class LiveTry(NamedTuple):
    """A try that is still being played, as its member sees it."""

    day: int
    table: TableView
    overdue: bool  # whether midnight has passed


class Scorecard(NamedTuple):
    """A finished try, as its member sees it in one server."""

    id: int
    day: int
    players: list[Member]
    finish: game.Finish
    score: int
    par: int
    streak: int  # 0 after a surrender, which does not count as a day played
    placing: DayRank
    trophies: list[Trophy]  # those that this try earned
    pictures: bool
    is_open: bool
    is_today: bool


class Tries:
    """Begins, plays and shows members' tries."""

    def __init__(self, services: Services) -> None:
        self._services, self._db, self._clock = services, services.db, services.clock
        self._opening = asyncio.Lock()  # if no deal is ready, a rush of members shares one pick

    async def open(self, request: Request, bot: Person) -> LiveTry | Scorecard:
        """Return the member's current try, and begin it if they have had none today."""
        attempt = await self.current(request.person.user) or await self._begin(request)
        return await self._view(attempt, request, bot)

    async def view(self, request: Request, bot: Person, try_id: int) -> LiveTry | Scorecard:
        return await self._view(await own_try(self._db.live, request, try_id), request, bot)

    async def review(self, request: Request, bot: Person, try_id: int) -> Review:
        """Review the member's try, which must be over, since its advice would be a hint."""
        done = await own_try(self._db.live, request, try_id)
        if done.ended_at is None:
            raise Refusal(Reason.UNKNOWN_CONTROL)
        if done.is_damaged:
            raise Refusal(DailyReason.TRY_DAMAGED)
        script, players = game.script_of(done), _players(done, request, bot)
        try:
            return await review_of(self._services, request, script, players)
        except IllegalMove:
            raise Refusal(DailyReason.TRY_DAMAGED) from None

    async def current(self, user: int) -> Try | None:
        """Return today's try, or yesterday's while that is live, so that streaks grow in order."""
        now = self._clock.now()
        late = await queries.on_day(self._db.live, user, day_of(now) - 1)
        if late and late.is_live(now):
            return late
        return await queries.on_day(self._db.live, user, day_of(now))

    async def play(
        self,
        request: Request,
        bot: Person,
        try_id: int,
        move: Move,
        *,
        within_limit: Callable[[], bool] = lambda: True,
    ) -> LiveTry | Scorecard:
        """Make the member's move and the bot's answer, and save the try.

        `within_limit` checks the member's rate limit, and is called only if no card moves.
        """
        while True:  # until no other press comes between the read and the save
            old = await own_try(self._db.live, request, try_id)
            if old.ended_at is not None or old.press == request.id:
                if not within_limit():
                    raise Refusal(Reason.TOO_FAST)
                return await self._view(old, request, bot)
            table = await self._table(old, request, bot)
            step, log = table.game.step, tuple(table.game.log)
            await game.make_move(table, move)
            new = old._replace(step=table.game.step, log=tuple(table.game.log), press=request.id)
            if game.is_over(table.game):
                if done := await self._finish(table, new, old):
                    return await self._view(done, request, bot)
            elif new.step == step and not within_limit():
                raise Refusal(Reason.TOO_FAST)
            elif (new.step, new.log) == (step, log) or await self._save(new, old):
                return self._live(new, table)

    async def _begin(self, request: Request) -> Try:
        """Begin today's try, or refuse if the user has had one that was since deleted."""
        user, day = request.person.user, day_of(self._clock.now())
        await hooks.check_entry(self._services, self._db.live, request.server, user)
        if (deal := await queries.deal_of(self._db.live, day)) is None:
            async with self._opening:
                deal = await deals.open_day(self._services, day)
        if deal.secret is None:  # the machine's clock has gone back
            raise Refusal(DailyReason.DAY_CLOSED)
        async with self._db.transaction() as sql:
            if await queries.claim_try(sql, day, hmac.digest(deal.secret, b"%d" % user, "sha256")):
                await store_server(sql, request.server, self._clock)
                member = await members.remember(sql, request.server, request.person)
                return await queries.begin(sql, deal, request.server, member)
            if just_begun := await queries.on_day(sql, user, day):
                return just_begun
            raise Refusal(DailyReason.TRIED_TODAY)

    async def _save(self, new: Try, old: Try) -> bool:
        async with self._db.transaction() as sql:
            return await queries.save(sql, new, old)

    async def _finish(self, table: Table, new: Try, old: Try) -> Try | None:
        """Score and save a try that has just ended. Return None if another press came first."""
        now, finish = self._clock.now(), game.finish_of(new)
        async with self._db.transaction() as sql:
            day_before = await queries.on_day(sql, new.member.user, new.deal.day - 1)
            streak = 0 if finish.surrendered else (day_before.streak if day_before else 0) + 1
            done = new._replace(ended_at=now, score=finish.score, streak=streak)
            if not await queries.save(sql, done, old):
                return None
            await endings.end(self._services, sql, table.id, table, recorded=False)
            if not finish.surrendered:
                await queries.add_score(sql, done)
                await hooks.boards_changed(self._services, sql, done.server)
                earned = (trophy for trophy, days in STREAK_DAYS.items() if streak >= days)
                await award(sql, done.member, earned, now)
        return done

    async def _table(self, attempt: Try, request: Request, bot: Person) -> Table:
        if not attempt.deal.is_open(self._clock.now()):
            raise Refusal(DailyReason.DAY_CLOSED)
        pictures = (await servers.settings_of(self._db.live, request.server)).pictures
        return await game.table_of(attempt, _players(attempt, request, bot), pictures=pictures)

    def _live(self, attempt: Try, table: Table) -> LiveTry:
        day = attempt.deal.day
        return LiveTry(day, table_view(table), overdue=day_of(self._clock.now()) > day)

    async def _view(self, attempt: Try, request: Request, bot: Person) -> LiveTry | Scorecard:
        if attempt.ended_at is None:
            return self._live(attempt, await self._table(attempt, request, bot))
        sql, deal, now = self._db.records, attempt.deal, self._clock.now()
        held = await results.trophies_of(sql, attempt.member)
        return Scorecard(
            id=attempt.id,
            day=deal.day,
            players=_players(attempt, request, bot),
            finish=game.finish_of(attempt),
            score=attempt.score,
            par=deal.par,
            streak=attempt.streak,
            placing=await queries.placing(sql, attempt, request.server),
            trophies=[trophy for trophy, at in held.items() if at == attempt.ended_at],
            pictures=(await servers.settings_of(sql, request.server)).pictures,
            is_open=deal.is_open(now),
            is_today=deal.day == day_of(now),
        )


async def own_try(sql: Sql, request: Request, try_id: int) -> Try:
    """Load the member's try. Another member's is refused as if it were gone, to reveal nothing."""
    attempt = await queries.load(sql, try_id)
    if attempt is None or attempt.member.user != request.person.user:
        raise Refusal(Reason.GAME_OVER)
    return attempt


def _players(attempt: Try, request: Request, bot: Person) -> list[Member]:
    """Return the member and the bot, named as in the request's server. The bot needs no real ID."""
    return [Member(attempt.member.id, *request.person), Member(-1, *bot)]
