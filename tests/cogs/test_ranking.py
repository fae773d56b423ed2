"""Which games count, and that no player can undo that once they have seen a card."""

import pytest

from bot.model.boards import Period
from bot.model.records import Unranked
from bot.model.table import Closing
from bot.play.clock import DAY, MINUTE
from bot.play.records.ranking import RANKED_A_DAY
from bot.play.refusals import Reason
from bot.store.records.boards import Ranking
from bot.ui.controls import Action, custom_id
from bot.ui.records.boards import CORE_BOARDS
from tests.cogs.reading import numbers_in, seat_line
from tests.room import refusal, text_of


async def forget(room, member):
    await room.forge(member, custom_id(Action.FORGET))


async def reasons(room):
    """Why each finished game was unranked, or None for a ranked one."""
    return await room.services.db.live.column("SELECT unranked FROM games ORDER BY id")


async def names_on_boards(room, season=1):
    sql, spans = room.services.db.records, Period.spans(season, room.services.clock.now())
    boards = (
        Ranking(sql, room.server.id, span, each.board) for span in spans for each in CORE_BOARDS
    )
    return {row.name for board in boards for row in (await board.page(0)).rows}


async def test_a_player_who_never_presses_still_has_a_ranked_game(room):
    await room.start(length="quick")
    await room.press(room.ana, "Auto")
    await room.wait(7 * MINUTE)
    assert await reasons(room) == [None]


@pytest.mark.parametrize("deleting", ["ben", "ana ben"])
async def test_the_daily_limit_outlasts_a_deletion(room, deleting):
    for _ in range(RANKED_A_DAY + 1):
        await room.start()
        await room.flip()
        for name in deleting.split():  # the first of which surrenders
            await forget(room, getattr(room, name))
    assert await reasons(room) == [None] * RANKED_A_DAY + [Unranked.DAILY_LIMIT]


async def test_the_limit_and_its_hashes_end_with_the_day(room):
    for _ in range(RANKED_A_DAY):
        await room.win(room.ana, room.ben)
    await room.restart(down_for=DAY)
    for table in ("ranked_pairs", "ranked_days"):
        assert await room.services.db.live.run(f"SELECT * FROM {table}") == []
    await room.win(room.ana, room.ben)
    assert await reasons(room) == [None] * (RANKED_A_DAY + 1)


async def test_a_game_dealt_as_ranked_stays_ranked_while_others_fill_the_limit(room):
    await room.start()
    await room.flip()
    elsewhere = room.moved_to(room.server.create_text_channel("elsewhere"))
    for _ in range(RANKED_A_DAY):
        await elsewhere.win(room.ana, room.ben)
    await room.surrender(room.ana)
    assert await reasons(room) == [None] * (RANKED_A_DAY - 1) + [Unranked.DAILY_LIMIT, None]


async def test_a_game_with_no_result_does_not_use_up_the_limit(room):
    for _ in range(RANKED_A_DAY):
        await room.start()
        await room.surrender(room.ben)
    await room.win(room.ana, room.ben)
    assert await reasons(room) == [None]


@pytest.mark.parametrize("named", ["ana", "ben"])
async def test_endgame_on_a_moderators_own_game_is_their_surrender(room, named):
    await room.start()
    await room.flip()
    await room.slash(room.ana, "endgame", member=getattr(room, named))
    assert (await room.winner(), await reasons(room)) == (room.ben, [None])


async def test_a_moderator_who_has_lost_cannot_close_the_game(room):
    players = room.members[:3]
    await room.start(*players)
    await room.flip(*players)
    await room.surrender(room.ana)
    assert refusal(await room.slash(room.ana, "endgame", member=room.ben)) is Reason.OWN_GAME
    assert not (await room.view()).over


async def test_the_moderator_of_anothers_game_is_named(room):
    await room.start(room.ben, room.cy)
    await room.slash(room.ana, "endgame", member=room.ben)
    view = await room.view()
    assert (view.closing, view.closed_by.user) == (Closing.MODERATOR, room.ana.id)
    assert "Ana" in room.text
    assert "Ana" in text_of(room.posts[-1])


async def test_a_deleted_member_leaves_the_boards_and_wins_no_season(room):
    await room.win(room.ben, room.ana)
    await room.win(room.ben, room.ana)
    await room.win(room.ana, room.ben)
    await room.start()
    await room.flip()
    await forget(room, room.ben)
    assert await names_on_boards(room) == {"Ana"}
    (ana,) = (await Ranking(room.services.db.records, room.server.id, 1).page(0)).rows
    assert (ana.rank, ana.wins, ana.games) == (1, 2, 4)


async def test_the_score_leaves_out_a_player_who_left_before_the_first_card(room):
    for _ in range(2):
        await room.start(*room.members[:3])
        await room.surrender(room.ana)
        await room.flip(room.ben, room.cy)
        await room.surrender(room.ben)
    assert (await room.view()).result.score == (None, 0, 2)
    assert [numbers_in(seat_line(room.text, seat)) for seat in (0, 1)] == [set(), {0}]
    assert 2 in numbers_in(seat_line(room.text, 2))
