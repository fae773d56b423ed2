"""What a ban ends, what it refuses, and what it outlasts."""

from unittest.mock import patch

import pytest

from bot.features.daily.model import DAILY_BOARD
from bot.features.daily.sharing import share
from bot.features.daily.tries import Tries
from bot.features.moderation import banning
from bot.features.moderation.controls import ModerationReason
from bot.model.storage import NotSaved
from bot.model.table import Closing, FlipMode
from bot.play import hooks
from bot.play.clock import DAY, day_of
from bot.play.members.export import export
from bot.play.records import replays
from bot.play.refusals import Refusal
from bot.play.tables import moves
from bot.play.tables.automatic import toggle_mode
from bot.store import retention
from tests.features.moderation.club import MIA
from tests.parlour import BOT, SERVER
from tests.play.support import two_processes


async def why(request):
    with pytest.raises(Refusal) as refusal:
        await request
    return refusal.value.reason


async def test_a_ban_closes_every_live_game_and_lobby_with_no_result(club):
    tables = [await club.start(channel=channel) for channel in (1, 2)]
    elsewhere = await club.start(server=2)
    await club.flip()
    lobby = await club.challenge(club.cy, club.ben, channel=3)
    assert (await club.ban(club.ben)).games_closed == 2
    closings = [(await club.stored(each)).closing for each in (*tables, elsewhere)]
    assert closings == [Closing.MODERATOR, Closing.MODERATOR, None]
    assert await club.services.matchmaker.waiting(lobby.id) is None
    assert await club.db.live.run("SELECT * FROM results") == []
    assert await club.seated(club.ana) is None


async def test_a_game_that_the_member_is_out_of_goes_on_and_lists_only_the_others(club):
    people = club.ana, club.ben, club.cy
    await club.start(*people)
    await club.flip(*people)
    await club.play(moves.surrender, club.ben)
    assert (await club.ban(club.ben)).games_closed == 0
    await club.play(moves.surrender, club.cy)
    assert await club.board() == {"Ana": 1, "Cy": 0}


async def test_a_ban_that_is_cut_off_changes_nothing(club):
    table = await club.start()
    with patch.object(hooks, "boards_changed", side_effect=NotSaved), pytest.raises(NotSaved):
        await club.ban(club.ben)
    assert not (await club.flip()).table.closing
    assert (await club.ban(club.ben)).games_closed == 1
    assert (await club.stored(table)).over


async def test_a_banned_member_gets_no_seat_here_but_plays_elsewhere(club):
    game, matchmaker = await club.win(club.ben, club.ana), club.services.matchmaker
    await club.ban(club.ben)
    lobby = await club.challenge(club.cy)
    for request in (
        club.challenge(club.ben, BOT),
        matchmaker.accept(club.asks(club.ben), lobby.id, 0),
        matchmaker.find_opponent(club.asks(club.ben)),
        matchmaker.rematch(club.asks(club.ben), game),
        Tries(club.services).open(club.asks(club.ben), BOT),
    ):
        assert await why(request) is ModerationReason.YOU_ARE_BANNED
    assert await why(club.challenge(club.ana, club.ben)) is ModerationReason.THEY_ARE_BANNED
    assert await club.stored(await club.start(server=2))
    assert await Tries(club.services).open(club.asks(club.ben, server=2), BOT)


async def test_a_daily_score_is_hidden_and_cannot_be_shared_until_the_unban(club):
    tries, cards = Tries(club.services), {}

    def auto(table, seat):
        toggle_mode(table, seat, mode=FlipMode.AUTO)

    for person in (club.ben, club.ana):
        table = (await tries.open(club.asks(person), BOT)).table
        cards[person] = await tries.play(club.asks(person), BOT, table.id, auto)
    await club.ban(club.ben)
    assert list(await club.board(day_of(club.now), DAILY_BOARD)) == ["Ana"]
    assert (await tries.open(club.asks(club.ana), BOT)).placing.others == 0
    sharing = share(club.services, club.asks(club.ben), cards[club.ben].id)
    assert await why(sharing) is ModerationReason.YOU_ARE_BANNED
    await club.unban(club.ben)
    assert sorted(await club.board(day_of(club.now), DAILY_BOARD)) == ["Ana", "Ben"]


async def test_nobody_bans_themselves_a_bot_or_twice(club):
    await club.ban(club.ben)
    assert [await why(club.ban(each)) for each in (MIA, BOT, club.ben)] == [
        ModerationReason.BAN_SELF,
        ModerationReason.BAN_BOT,
        ModerationReason.BANNED_ALREADY,
    ]
    assert await why(club.unban(club.ana)) is ModerationReason.NOT_BANNED


async def test_only_a_manager_lifts_their_own_ban_and_only_in_its_server(club):
    await club.ban(club.ben)
    (ban,) = (await banning.ban_list(club.services, SERVER)).bans
    own, abroad = club.asks(club.ben), club.asks(MIA, server=2)
    refused = banning.lift(club.services, own, ban.id, is_manager=False)
    assert await why(refused) is ModerationReason.UNBAN_SELF
    refused = banning.lift(club.services, abroad, ban.id, is_manager=True)
    assert await why(refused) is ModerationReason.LIFTED_ALREADY
    assert await banning.lift(club.services, own, ban.id, is_manager=True) == ban


async def test_a_ban_outlasts_a_deletion_as_a_hash_alone(club):
    await club.win(club.ben, club.ana)
    await club.ban(club.ben)
    assert (await export(club.services, club.ben.user))["servers"][0]["banned_at"]
    await club.services.erasure.forget(club.ben.user)
    assert await why(club.challenge(club.ben, club.ana)) is ModerationReason.YOU_ARE_BANNED
    assert await why(club.challenge(club.ana, club.ben)) is ModerationReason.THEY_ARE_BANNED
    assert await club.member(club.ben) is None
    links = "SELECT member FROM bans UNION ALL SELECT member FROM hidden_members"
    assert await club.db.live.column(links) == [None]
    assert (await club.unban(club.ben)).member is None
    await club.win(club.ben, club.ana)
    assert await club.board() == {"Ben": 1, "Ana": 0}


async def test_a_purge_leaves_no_ban_or_void(club):
    await club.void(await club.win(club.ben, club.ana))
    await club.ban(club.ben)
    await club.services.retention.note_servers(present=set(), removed={SERVER})
    while await retention.purge_some(club.db, SERVER, club.now + 31 * DAY, {"bans": "id"}):
        pass
    for table in ("bans", "voids", "hidden_members", "servers"):
        assert await club.db.live.run(f"SELECT * FROM {table}") == []


@pytest.mark.postgresql
async def test_a_deletion_in_another_process_unlinks_the_ban_at_once(database, shoe):
    async with two_processes(database, shoe) as (low, high):
        await banning.ban(high.services, high.asks(MIA), high.ben)
        await low.services.erasure.forget(low.ben.user)
        (ban,) = (await banning.ban_list(high.services, high.server)).bans
        assert ban.member is None
        assert await why(high.challenge(high.ben, high.ana)) is ModerationReason.YOU_ARE_BANNED


async def test_a_banned_member_cannot_share_a_battle_until_the_unban(club):
    game = await club.win(club.ana, club.ben)
    await club.ban(club.ana)
    with pytest.raises(Refusal) as refusal:
        await replays.share(club.services, club.asks(club.ana), game, 1)
    assert refusal.value.reason is ModerationReason.YOU_ARE_BANNED
    await club.unban(club.ana)
    await replays.share(club.services, club.asks(club.ana), game, 1)
