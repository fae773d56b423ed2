"""`/tournament cancel`, and what it means for the games under way."""

import re

import pytest

from bot.features.tournaments.controls import TournamentReason
from bot.features.tournaments.model import Phase
from bot.features.tournaments.pages.bracket import STATES
from bot.model.table import Closing
from bot.play.clock import DAY
from tests.features.tournaments.cup import AUTO
from tests.room import labels_of, private, refusal
from tests.wording import says


async def test_a_moderator_can_cancel_it_and_its_tables_close(room, cup):
    await cup.start(room.ben, room.cy, room.dee)
    ((table, _),) = await cup.pairings()
    assert (
        refusal(await room.slash(room.cy, "tournament cancel"))
        is TournamentReason.NOT_YOURS_TO_CANCEL
    )
    await cup.cancel(room.ana)
    await room.wait(2)
    assert (await room.view(table)).closing is Closing.CALLED_OFF
    assert not any("My table" in labels_of(post) for post in room.posts)
    assert (
        refusal(await room.slash(room.ana, "tournament cancel")) is TournamentReason.NO_TOURNAMENT
    )
    await room.restart(down_for=DAY + 10)
    assert await cup.stored() is None


async def results(room):
    """By user, whether they won the one game on record, and whether it was ranked."""
    query = 'SELECT "user", won, ranked FROM results JOIN members ON members.id = member'
    return {user: (won, ranked) for user, won, ranked in await room.services.db.live.run(query)}


@pytest.mark.parametrize("down_for", [None, 5, 2 * DAY])
@pytest.mark.parametrize("seats", [2, 4])
async def test_a_player_who_cancels_after_a_card_loses_that_game(room, cup, seats, down_for):
    await cup.start(seats=seats)
    pairings = await cup.pairings()
    for table, players in pairings:
        for player in players:
            await room.press(player, "Flip", table)
    if down_for:
        room.env.bot.timers.loop.cancel()
    await cup.cancel(room.ana)
    if down_for:
        await room.restart(down_for=down_for)
    await room.wait(AUTO)
    recorded = await results(room)
    assert recorded[room.ana.id] == (False, True)
    for table, players in pairings:
        if room.ana in players:
            assert recorded.keys() == {each.id for each in players}
        else:
            assert (await room.stored(table)).closing is Closing.CALLED_OFF
    assert (await cup.phase(), cup.announcements) == (Phase.CANCELLED, [])


async def test_cancelling_takes_back_no_surrender_at_a_table_that_plays_on(room, cup):
    await cup.start()
    await room.flip(*room.members)
    await room.surrender(room.ana)
    await cup.cancel(room.ana)
    await room.wait(AUTO)
    assert (await results(room))[room.ana.id] == (False, True)


async def test_a_player_who_cancels_before_any_card_loses_nothing(room, cup):
    await cup.start()
    await room.flip(room.ana)
    await cup.cancel(room.ana)
    await room.wait(AUTO)
    assert ((await room.stored()).closing, await results(room)) == (Closing.CALLED_OFF, {})


async def test_cancel_asks_first_once_anyone_else_has_joined(room, cup):
    await cup.open(room.ana)
    await room.press(room.ana, "Cancel")
    assert await cup.phase() is Phase.CANCELLED
    await cup.open(room.ana, room.ben)
    for answer, phase in (("Keep it", Phase.SIGN_UP), ("Yes, cancel it", Phase.CANCELLED)):
        asked = await room.press(room.ana, "Cancel")
        assert re.search(r"\b2\b", private(asked))
        await room.press(room.ana, answer, asked.response)
        assert await cup.phase() is phase
    assert says(cup.text, STATES[Phase.CANCELLED])
