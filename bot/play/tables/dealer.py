"""Every change to a table: lock it, make the move, play the automatic seats, and commit.

A table is one game with its seated players. A seat is automatic if the bot flips for it.
"""

from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple, TypeAlias

from bot.engine.choices import IllegalMove
from bot.model.member import Member, Person
from bot.model.messages import PostedMessage
from bot.model.notice import Notice, Topic
from bot.model.settings import Feed
from bot.model.table import Closing, FlipMode, Table
from bot.play.clock import HOUR, Clock
from bot.play.refusals import Reason, Refusal
from bot.play.request import Request
from bot.play.tables import automatic, deadlines, moves, pings
from bot.play.tables.endings import counted_seats
from bot.play.tables.live import LiveTables
from bot.play.tables.view import TableView, table_view
from bot.store import members, tables
from bot.store.database import Database, Sql

Move: TypeAlias = Callable[[Table, int], None]

_PRESSES_KEPT = 8  # interaction IDs that a table remembers, to ignore a repeated one
# The moves that are not refused once time is up, and Auto is finishing the game for everyone.
_ALLOWED_ON_AUTO = moves.come_back, moves.surrender


class Reply(Enum):
    """How to answer the interaction that made a move."""

    IN_PLACE = auto()  # the pressed message shows the move
    POST = auto()  # a new message becomes the table
    PRIVATE = auto()  # a private reply, and the newest posted message shows the move


class MoveOutcome(NamedTuple):
    """The table after a move, the seat that moved, and how to answer its player."""

    table: TableView
    seat: int
    reply: Reply
    auto_turned_off: bool = False  # by a second press of Auto or Until war


class _Progress(NamedTuple):
    """How far a table has come. Comparing two shows what a move did."""

    step: int
    rounds: tuple[int, int]  # battles and wars
    over: bool
    to_flip: tuple[int, ...]
    out: frozenset[int]
    plays_itself: bool
    details: object  # whatever else calls for a redraw, such as each seat's flip mode

    @classmethod
    def of(cls, table: Table) -> "_Progress":
        game = table.game
        seats = [(seat.mode, seat.pressed, seat.waiting) for seat in table.seats]
        return cls(
            step=game.step,
            rounds=(game.battles, game.wars),
            over=table.over,
            to_flip=tuple(game.to_flip),
            out=frozenset(game.out),
            plays_itself=automatic.plays_itself(table),
            details=(seats, game.log[-1:], table.started_at),
        )

    @property
    def game_state(self) -> object:
        """The fields from `step` to `out`, which only a move in the game itself changes."""
        return self[:5]


class Dealer:
    """Makes each change to a table, whether a player, a moderator or a deadline calls for it."""

    def __init__(self, db: Database, clock: Clock, live_tables: LiveTables) -> None:
        self._db, self._clock, self._live_tables = db, clock, live_tables

    async def play(
        self,
        request: Request,
        move: Move,
        table_id: int,
        *,
        within_limit: Callable[[], bool] = lambda: True,
    ) -> MoveOutcome:
        """Make a player's move and the automatic moves that follow it, and save the table.

        `within_limit` checks the member's rate limit. It is called only if no card moves.
        """
        async with self._live_tables.hold(table_id) as table:
            seat = _seat_of(request, table, may_be_out=move is moves.come_back)
            if table.locked_on_auto and move not in _ALLOWED_ON_AUTO and not table.over:
                raise Refusal(Reason.TIME_UP)
            await self._update_name(table, seat, request.person)
            before, was_pinged = _Progress.of(table), table.seats[seat].pinged
            deadlines.call_time(table, self._clock)
            mode = table.seats[seat].mode
            if not (table.over or seat in table.game.out or request.id in table.presses):
                _press(table, seat, move, request.id)
            # Playing a card also ends Auto, but only a press of its own button needs confirming.
            left_auto = mode is not FlipMode.HAND and table.seats[seat].mode is FlipMode.HAND
            by_playing = move in (moves.flip, moves.come_back) or table.game.step != before.step
            turned_off = left_auto and not by_playing
            table.seats[seat].pinged = False
            await self._autoplay(table, before, may_run=not before.plays_itself)
            after = _Progress.of(table)
            if after.game_state == before.game_state and not within_limit():
                raise Refusal(Reason.TOO_FAST)
            reply = _choose_reply(table, request, seat, move, before, after)
            if after != before or was_pinged:
                table.posted = request.pressed if reply is Reply.IN_PLACE else table.posted
                await self._commit(table, before, request.response)
            return MoveOutcome(self._live_tables.final_view(table), seat, reply, turned_off)

    async def own_table(self, request: Request, table_id: int) -> TableView:
        """Return the table, or refuse unless the member is still playing at it."""
        async with self._live_tables.hold(table_id) as table:
            _seat_of(request, table)
            if table.over:
                raise Refusal(Reason.GAME_OVER)
            return table_view(table)

    async def live_in_channel(self, request: Request, most: int) -> tuple[list[TableView], int]:
        """Return the channel's newest live tables, and how many it has in all."""
        live = await tables.live_in(self._db.live, request.place)
        views = [await self._live_tables.view(table_id) for table_id in live[:most]]
        return [view for view in views if view], len(live)

    async def current_or_last_table(self, request: Request) -> tuple[int | None, bool]:
        """Return the ID of the member's current or last table here, and whether it is current."""
        user = request.person.user
        return await tables.current_or_last_table(self._db.live, *request.place, user)

    async def playing_at(self, request: Request) -> list[TableView]:
        """Return every table here at which the member is still playing."""
        seated = await tables.playing_at(self._db.live, request.place, request.person.user)
        return [view for table_id in seated if (view := await self._live_tables.view(table_id))]

    async def close(self, request: Request, player: Person) -> TableView:
        """End a player's game with no result. A moderator who plays in it surrenders instead."""
        seated = await tables.playing_at(self._db.live, request.place, player.user)
        if not seated:
            raise Refusal(Reason.THEY_HAVE_NO_GAME, name=player.name)
        async with self._live_tables.hold(seated[-1]) as table:
            if table.over:
                raise Refusal(Reason.GAME_OVER)
            before, own = _Progress.of(table), table.seat_of(request.person.user)
            if own not in counted_seats(table) or not table.game.step:  # the moderator has no stake
                async with self._db.transaction() as sql:
                    table.closed_by = await members.remember(sql, table.server, request.person)
                table.closing = Closing.MODERATOR
            elif own in table.game.out:
                raise Refusal(Reason.OWN_GAME)
            else:
                _press(table, own, moves.surrender, request.id)
                await self._autoplay(table, before, may_run=False)
            await self._commit(table, before, request.response)
            return table_view(table)

    async def instruct(self, table_id: int, instruction: Callable[[Table], None]) -> None:
        """Make a change that no player asked for, and save the table, unless its game is over."""
        async with self._live_tables.hold(table_id) as table:
            if not table.over:
                before = _Progress.of(table)
                instruction(table)
                await self._autoplay(table, before, may_run=False)
                await self._commit(table, before)

    async def abandon(self, table_id: int, closing: Closing) -> None:
        """For a deleted channel, forget a table's message, and close its game if unfinished."""
        with suppress(Refusal):
            async with self._live_tables.hold(table_id) as table:
                table.posted = None
                if not table.over:
                    table.closing = closing
                await self._live_tables.commit(table)

    async def unseat(self, table_id: int, user: int) -> None:
        """Have the user leave that table, if they are still playing there."""
        with suppress(Refusal):
            async with self._live_tables.hold(table_id) as table:
                seat = table.seat_of(user)
                if seat is not None and not table.over and seat not in table.game.out:
                    async with self._db.transaction() as sql:
                        await self.remove_player(sql, table, seat)

    async def remove_player(self, sql: Sql, table: Table, seat: int) -> None:
        """Have a seat leave an unfinished game, and save it. The caller must have locked it."""
        before, now = _Progress.of(table), self._clock.now()
        if seat not in table.game.out:
            table.seats[seat].pressed = True
            moves.leave(table, seat)
            await self._autoplay(table, before, may_run=False)
        _mark_changed(table, now)
        await self._live_tables.save(sql, table, pings.cut_short_notice(table, before.out, now))

    async def close_held(self, sql: Sql, table: Table, by: Member) -> None:
        """End a game with no result, for a moderator. The caller must have locked its table."""
        now = self._clock.now()
        table.closing, table.closed_by = Closing.MODERATOR, by
        _mark_changed(table, now)
        notice = pings.cut_short_notice(table, frozenset(table.game.out), now)
        await self._live_tables.save(sql, table, notice)

    async def tick(self, table_id: int) -> None:
        """Act on any deadline of the table that has passed. An early or second call is harmless."""
        clock = self._clock
        async with self._live_tables.hold(table_id) as table:
            due = clock.now() >= deadlines.next_event_at(table, clock)
            if table.over and due:
                await tables.delete_if_shown(self._db, table_id, else_at=clock.now() + HOUR)
                return
            before = _Progress.of(table)
            deadlines.call_time(table, clock)
            idle = due and not (before.plays_itself or table.over)
            nudged = idle and deadlines.act_on_idleness(table, clock)
            await self._autoplay(table, before, may_run=due)
            topic = Topic.NUDGE if nudged else Topic.YOUR_TURN
            until = deadlines.idle_ends_at(table, clock) if nudged else None
            ping = pings.turn_ping(table, topic, clock.now(), until or 0) if idle else None
            await self._commit(table, before, notice=ping)

    async def _update_name(self, table: Table, seat: int, person: Person) -> None:
        """Store the player's name, if it has changed in Discord."""
        own = table.seats[seat]
        if own.member.name != person.name:
            await members.rename(self._db, table.server, person)
            own.member = own.member._replace(name=person.name)
            self._live_tables.reread()  # for their tables in other channels

    async def _autoplay(self, table: Table, before: _Progress, *, may_run: bool) -> None:
        """Make the automatic moves that follow a change, and bring the idle timer up to date.

        A game whose seats are all automatic advances only if `may_run`.
        """
        recap = table.recap
        await automatic.catch_up(table, may_run=may_run)
        game, clock = table.game, self._clock
        stepped = game.step != before.step or (game.battles, game.wars) != before.rounds
        if stepped and table.recap is recap:
            table.recap = None
        deadlines.note_who_waits(table, clock.now(), stepped=stepped, downtime=clock.downtime)

    async def _commit(
        self,
        table: Table,
        before: _Progress,
        response: PostedMessage | None = None,
        notice: Notice | None = None,
    ) -> None:
        """Save the table with `notice`, or else with any notice that the game was cut short."""
        now = self._clock.now()
        if _Progress.of(table) != before:
            _mark_changed(table, now)
        if not (notice or before.over):
            notice = pings.cut_short_notice(table, before.out, now, response)
        await self._live_tables.commit(table, notice=notice)


def _mark_changed(table: Table, now: float) -> None:
    """Raise the table's version, so that its message is redrawn."""
    table.version += 1
    table.changed_at = now


def _seat_of(request: Request, table: Table, *, may_be_out: bool = False) -> int:
    """Return the seat of the member who made the request, or refuse if they cannot play here."""
    # A table elsewhere gets the same answer as one that is gone, which reveals nothing.
    if table.place != request.place and (table.server, table.moved_to) != request.place:
        raise Refusal(Reason.GAME_OVER)
    seat = table.seat_of(request.person.user)
    if seat is None:
        raise Refusal(Reason.GAME_OVER if table.over else Reason.BYSTANDER)
    if seat in table.game.out and not (table.over or may_be_out):
        raise Refusal(Reason.OUT)
    return seat


def _press(table: Table, seat: int, move: Move, interaction: int) -> None:
    """Make a move and note who pressed. A move that no longer applies is ignored."""
    with suppress(IllegalMove):
        move(table, seat)
        table.seats[seat].pressed = table.seats[seat].waiting = True
        table.presses = [*table.presses, interaction][-_PRESSES_KEPT:]


def _choose_reply(
    table: Table, request: Request, seat: int, move: Move, before: _Progress, after: _Progress
) -> Reply:
    """Choose whether to answer a move by editing the pressed message, by a post, or in private."""
    round_ended, game = after.rounds != before.rounds or after.over != before.over, table.game
    if request.pressed is None:  # a command, or a button on a private message
        return Reply.POST if round_ended else Reply.PRIVATE
    by_hand = table.seats[seat].mode is FlipMode.HAND and table.recap is None
    if round_ended and by_hand and table.settings.feed is Feed.EVERY:  # a post for each battle
        return Reply.POST
    if table.posted is not None and request.pressed.message < table.posted.message:
        return Reply.PRIVATE  # the pressed message is an old copy of the table
    # If no card moved because the game awaits a decision or an earlier turn, say so in private.
    must_wait = game.offered or game.choosing or (seat in game.to_flip and seat not in game.due)
    too_early = after.step == before.step and must_wait
    out_of_turn = by_hand and game.choosing and seat not in game.due
    if too_early and (move is moves.flip or out_of_turn):
        return Reply.PRIVATE
    return Reply.POST if request.pressed_is_old else Reply.IN_PLACE
