"""When a live board looks for changes. A check draws it afresh, which may lead to no edit."""

from bot.features.live_boards import queries
from bot.play.clock import DAY, HOUR, MINUTE, day_of
from bot.play.services import Services
from bot.store import messages
from bot.store.database import Sql

BETWEEN_EDITS = MINUTE
_GATHER_SECONDS = 5  # so that a rush of results costs one check
_ROUTINE = HOUR  # between routine checks, which catch new nicknames and restored permissions


async def check_soon(services: Services, sql: Sql, server: int) -> None:
    """Have each of the server's boards checked in a few seconds, or once it may be edited again."""
    soonest = services.clock.now() + _GATHER_SECONDS
    if times := await queries.bring_forward(sql, server, soonest, BETWEEN_EDITS):
        sql.on_commit.append(lambda: services.clock.wake_by(min(times)))


async def check_if_due(services: Services, board_id: int) -> None:
    """Have the outbox draw the board afresh, and set the time of its next routine check."""
    now = services.clock.now()
    midnight = (day_of(now) + 1) * DAY  # when a new day's or week's board begins
    async with services.db.transaction() as sql:
        board = await queries.load(sql, board_id)
        if board is None or board.due_at is None or board.due_at > now:
            return
        if board.posted is None and board.shown == board.version:  # Discord refused its post
            await messages.delete(sql, board.message_key)
            return
        await queries.set_due(sql, board_id, min(now + _ROUTINE, midnight))
        await messages.renew(sql, board.message_key)


async def rewind(services: Services, sql: Sql) -> None:
    """Check the boards whose times were set while the machine's clock was ahead."""
    now = services.clock.now()
    await queries.rewind(sql, services.shards, now, latest=now + _ROUTINE)
