"""The posts (notices) that call players back to their game. Editing a message notifies nobody."""

from collections.abc import Iterable

from bot.model.messages import PostedMessage
from bot.model.notice import Notice, Topic
from bot.model.place import Place
from bot.model.table import Closing, FlipMode, Seat, Table


def turn_ping(table: Table, topic: Topic, now: float, until: float = 0) -> Notice | None:
    """Return a ping for the players whom the game is waiting for, and note it in their seats."""
    for number, seat in enumerate(table.seats):
        seat.pinged = number in table.game.due and seat.mode is FlipMode.HAND and not table.over
    notice = _notice(table, topic, now, (seat for seat in table.seats if seat.pinged), table.posted)
    if notice:
        notice.is_ping, notice.until = True, until
    return notice


def cut_short_notice(
    table: Table, out_before: frozenset[int], now: float, response: PostedMessage | None = None
) -> Notice | None:
    """Return a notice for the others, if a player surrendered or a moderator closed the table."""
    out = table.game.out
    left = [table.seats[n] for n in out.keys() - out_before if out[n].surrendered]
    if not (left or table.closing is Closing.MODERATOR):
        return None
    others = (table.seats[n] for n in table.game.still_in)
    notice = _notice(table, Topic.CUT_SHORT, now, others, response or table.posted)
    if notice and left:
        notice.by = left[0].member
    return notice


def _notice(
    table: Table, topic: Topic, now: float, seats: Iterable[Seat], token_of: PostedMessage | None
) -> Notice | None:
    """Return a notice for the people in those seats, or None if there is only the bot.

    `token_of` is the message whose interaction token may be used to send the notice.
    """
    people = [seat.member for seat in seats if not seat.member.is_bot]
    place, posted = Place(table.server, table.shown_in), token_of and token_of.for_a_new_post()
    notice = Notice(place, topic, table.id, now, posted, people, language=table.language)
    return notice if people else None
