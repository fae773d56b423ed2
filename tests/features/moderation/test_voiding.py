"""What goes with a void game, and comes back with an undo."""

import asyncio
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import pytest

from bot.features.moderation import voiding
from bot.features.moderation.controls import ModerationReason
from bot.model.records import HeadToHead, Trophy
from bot.model.storage import NotSaved
from bot.play import hooks
from bot.play.records import achievements
from bot.play.records.stats import history_of, stats_of
from bot.play.refusals import Refusal
from bot.play.tables import moves
from bot.store.records import results
from tests.features.moderation.club import MIA
from tests.parlour import SERVER

RELEASES = Path(__file__).parents[2] / "releases"


async def test_voiding_a_loss_joins_the_streaks_on_each_side_of_it(club):
    ana, ben = club.ana, club.ben
    _, loss, _ = [await club.win(*pair) for pair in ((ana, ben), (ben, ana), (ana, ben))]
    await club.void(loss)
    stats = await stats_of(club.services, SERVER, ana, ben)
    assert (stats.streak, stats.against_caller) == (2, HeadToHead(2, 2, 0))
    history = await history_of(club.services, SERVER, ana.user)
    assert [game.voided_by for game in history.games] == [None, await club.member(MIA), None]
    await club.win(ana, ben)
    assert await club.db.live.column("SELECT max(streak) FROM standings") == [3]


async def test_two_moderators_at_once_void_a_game_once(club):
    game = await club.win(club.ana, club.ben)
    _, second = await asyncio.gather(club.void(game), club.void(game), return_exceptions=True)
    assert second.reason is ModerationReason.VOID_ALREADY
    await club.undo(game)
    with pytest.raises(Refusal, match="COUNTS_ALREADY"):
        await club.undo(game)
    assert await club.board() == {"Ana": 1, "Ben": 0}


async def test_another_server_s_game_cannot_be_voided(club):
    game = await club.win(club.ana, club.ben)
    with pytest.raises(Refusal, match="UNKNOWN_GAME"):
        await voiding.void(club.services, club.asks(MIA, server=2), game)


async def test_a_void_that_is_cut_off_changes_nothing(club):
    game = await club.win(club.ana, club.ben)
    with patch.object(hooks, "boards_changed", side_effect=NotSaved), pytest.raises(NotSaved):
        await club.void(game)
    assert await club.board() == {"Ana": 1, "Ben": 0}
    await club.void(game)
    assert await club.board() == {}


async def test_a_trophy_stays_while_any_game_that_earned_it_counts(club):
    with patch.object(achievements, "_earned", lambda _, seat: [Trophy.HEIST] * (seat == 0)):
        first, first_at = await club.win(club.ana, club.ben), club.now
        club.now += 60
        second = await club.win(club.ana, club.ben)
    assert (await club.void(first)).trophies == {}
    assert await club.trophies(club.ana) == {Trophy.HEIST: club.now}
    lost = {await club.member(club.ana): [Trophy.HEIST]}
    assert ((await club.void(second)).trophies, await club.trophies(club.ana)) == (lost, {})
    assert (await club.undo(first)).trophies == lost
    assert await club.trophies(club.ana) == {Trophy.HEIST: first_at}


async def season_winners(club):
    people = club.ana, club.ben, club.cy
    return [each.name for each in people if Trophy.SEASON in await club.trophies(each)]


@pytest.mark.parametrize("banned", [False, True])
async def test_a_season_s_win_passes_to_the_true_winner_and_back(club, banned):
    await club.win(club.ana, club.cy)
    traded = [await club.win(club.ben, club.cy) for _ in range(2)]
    await club.end_season()
    if banned:
        await club.ban(club.ben)
    seen = [await season_winners(club)]
    for step in (club.void, club.undo):
        for game in traded:
            await step(game)
            seen.append(await season_winners(club))
    last = ["Ana", "Ben"] if banned else ["Ben"]  # with Ben hidden, Ana still tops the board
    assert seen == [["Ben"], ["Ana", "Ben"], ["Ana"], ["Ana", "Ben"], last]


async def test_the_winner_of_another_season_keeps_the_trophy(club):
    games = []
    for _ in range(2):
        games.append(await club.win(club.ana, club.ben))
        await club.end_season()
    await club.void(games[0])
    assert (await club.board(1), list(await club.trophies(club.ana))) == ({}, [Trophy.SEASON])
    await club.void(games[1])
    assert await club.trophies(club.ana) == {}


class TestGamesOfEarlierReleases:
    @pytest.fixture(params=[1, 2])
    def db_path(self, request, tmp_path):
        path = shutil.copy(RELEASES / f"format-{request.param}.db", tmp_path / "war.db")
        if request.param == 2:
            with closing(sqlite3.connect(path)) as sql, sql:
                sql.execute(
                    "REPLACE INTO trophies SELECT member, 'heist', ended_at FROM results"
                    " JOIN games ON id = game WHERE won AND ranked LIMIT 1"
                )
        return path

    async def test_each_can_be_voided_and_restored(self, club):
        sql = club.db.live
        records = "SELECT * FROM standings ORDER BY 1, 2, 3"
        earned = "SELECT * FROM trophies WHERE trophy = 'heist' ORDER BY 1"
        before = await sql.run(records), await sql.run(earned)
        stored = await sql.run("SELECT id, server FROM games")
        for game, server in stored:
            await voiding.void(club.services, club.asks(MIA, server=server), game)
        assert (await sql.run(records), await sql.run(earned)) == ([], [])
        for game, server in stored:
            await voiding.undo(club.services, club.asks(MIA, server=server), game)
        assert before[0]
        assert (await sql.run(records), await sql.run(earned)) == before


async def test_the_running_score_of_three_leaves_out_a_void_game(club):
    people = club.ana, club.ben, club.cy
    await club.start(*people)
    await club.flip(*people)
    await club.void((await club.play(moves.surrender, *people[1:])).table.result.game)
    players = [await club.member(each) for each in people]
    assert await results.score_between(club.db.live, players) == (0, 0, 0)
