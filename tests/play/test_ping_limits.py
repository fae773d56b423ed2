"""How many members one person can ping, and how soon again."""

import pytest

from bot.model.member import Person
from bot.play.clock import MINUTE
from bot.play.limits import QUIET_MINUTES, UNANSWERED_MINUTES, UNANSWERED_PINGS
from bot.play.lobbies import hosting, matchmaker, pings
from bot.play.refusals import Reason, Refusal
from tests.parlour import Parlour

CROWD = [Person(100 + n, f"Member {n}") for n in range(90)]


@pytest.fixture
def parlour(db, shoe, monkeypatch):
    for module in (matchmaker, pings):
        monkeypatch.setattr(module, "monotonic", lambda: parlour.now)
    parlour = Parlour(db, shoe)
    return parlour


async def pester(parlour, people, **place):
    """Have Ana challenge each, and cancel. Return how many were pinged before she was refused."""
    pinged = 0
    for person in people:
        try:
            lobby = await parlour.challenge(parlour.ana, person, **place)
        except Refusal as refusal:
            assert refusal.reason is Reason.TOO_MANY_PINGS  # noqa: PT017
            break
        pinged += len(lobby.to_ping)
        await hosting.cancel(parlour.services, parlour.asks(parlour.ana, **place), lobby.id)
    return pinged


async def test_a_pest_is_stopped_until_their_pings_are_old(parlour):
    assert await pester(parlour, CROWD) == UNANSWERED_PINGS
    parlour.now += UNANSWERED_MINUTES * MINUTE - 1
    assert await pester(parlour, CROWD[50:]) == 0
    parlour.now += 2
    assert await pester(parlour, CROWD[50:]) == UNANSWERED_PINGS


async def test_neither_another_server_nor_a_deletion_lifts_the_limit(parlour):
    await pester(parlour, CROWD)
    await parlour.services.erasure.forget(parlour.ana.user)
    assert await pester(parlour, CROWD) == 0
    assert await pester(parlour, CROWD, server=2) == 0


async def test_each_guest_of_a_party_counts(parlour):
    await pester(parlour, CROWD[: UNANSWERED_PINGS - 2])
    with pytest.raises(Refusal, match=Reason.TOO_MANY_PINGS.name):
        await parlour.challenge(parlour.ana, *CROWD[-3:])
    assert len((await parlour.challenge(parlour.ana, *CROWD[-2:])).to_ping) == 2


async def test_at_the_limit_one_can_still_open_a_lobby_and_be_challenged(parlour):
    await pester(parlour, CROWD)
    assert (await parlour.challenge(parlour.ana)).host.user == parlour.ana.user
    assert await parlour.start(parlour.ben, parlour.ana) == await parlour.seated(parlour.ana)


async def test_challenges_that_someone_accepts_never_meet_the_limit(parlour):
    for channel in range(1, UNANSWERED_PINGS + 1):
        guests = CROWD[3 * channel : 3 * channel + 3]
        lobby = await parlour.challenge(parlour.ana, *guests, channel=channel)
        assert len(lobby.to_ping) == 3
        await parlour.services.matchmaker.accept(parlour.asks(guests[0], channel), lobby.id, 0)
        await hosting.start(parlour.services, parlour.asks(parlour.ana, channel), lobby.id)


async def test_a_second_account_s_acceptance_does_not_clear_other_challenges(parlour):
    await pester(parlour, CROWD[: UNANSWERED_PINGS - 1])
    await parlour.start(parlour.ana, parlour.ben, channel=2)
    assert await pester(parlour, CROWD[50:]) == 1


async def test_a_decline_starts_the_quiet_time_afresh(parlour):
    await pester(parlour, [parlour.ben])
    parlour.now += (QUIET_MINUTES - 1) * MINUTE
    lobby = await parlour.challenge()
    await parlour.services.matchmaker.leave(parlour.asks(parlour.ben), lobby.id)
    parlour.now += 2 * MINUTE
    assert await pester(parlour, [parlour.ben]) == 0
    parlour.now += QUIET_MINUTES * MINUTE
    assert await pester(parlour, [parlour.ben]) == 1


async def test_a_decline_after_accepting_also_stops_the_next_ping(parlour):
    lobby = await parlour.challenge(parlour.ana, parlour.ben, parlour.cy)
    await parlour.services.matchmaker.accept(parlour.asks(parlour.ben), lobby.id, 0)
    await parlour.services.matchmaker.leave(parlour.asks(parlour.ben), lobby.id)
    assert await pester(parlour, [parlour.ben]) == 0
