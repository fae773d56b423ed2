"""A process that is killed or stopped, and what the next one finds."""

import os
import signal
import time

import pytest

from benchmarks.kills import kill_under_load
from bot.engine.game import Game
from bot.engine.rules import Rules
from bot.engine.strategy import play_out
from bot.play.clock import DAY, MINUTE
from bot.store import lobbies
from bot.store.tables import Order
from tests.deals import opening_with, seed_where
from tests.faults.database import downtime
from tests.faults.duel import Duel
from tests.standin import until

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_kills_under_load_lose_no_move_and_double_no_result(bot):
    toll = await kill_under_load(bot, kills=3, tables=5)
    assert (toll.moves_lost, toll.results_doubled) == (0, 0)
    assert toll.presses_shown > 0
    assert toll.games_finished > 0


async def test_after_a_death_in_a_double_war_the_old_buttons_go_on_with_the_same_cards(bot, duel):
    seed = opening_with(wars=2)
    async with downtime(bot) as sql, duel.editing(sql) as table:
        table.game = Game.deal(Rules(), 2, seed)
    await duel.play_round()
    await duel.play_round()
    await duel.flip(duel.ana)
    assert duel.table.title == "Double war! · Battle 1"

    await bot.restart()
    await duel.flip(duel.ben)
    unbroken = play_out(Game.deal(Rules(), 2, seed), battles=1)
    assert (await duel.stored()).game == unbroken
    assert await duel.is_current()


async def test_an_abandoned_lobby_and_game_block_nobody_and_expire_across_a_restart(bot, duel):
    asked = await Duel(bot, duel.channel).challenge()
    newer = await Duel(bot, duel.channel).start()
    shown = duel.table
    async with downtime(bot) as sql:
        lobby = await lobbies.load(sql, asked.id)
        lobby.expires_at -= DAY
        await lobbies.save(sql, lobby)
        async with duel.editing(sql) as table:
            table.changed_at -= DAY
    await until(lambda: asked.lobby.title == "Challenge expired")
    await until(duel.is_cleared)
    assert "nobody played for a day" in shown.text
    assert shown.enabled == asked.lobby.enabled == []
    await newer.play_round()
    assert await newer.step() == 1


async def test_time_that_the_bot_was_down_puts_nobody_on_auto(bot, duel):
    await duel.flip(duel.ana)
    async with downtime(bot) as sql, duel.editing(sql) as table:
        table.waiting_since -= 60 * MINUTE
    assert await until(duel.due_at) > time.time() + MINUTE
    assert [seat.order for seat in (await duel.stored()).seats] == [Order.HAND] * 2
    assert duel.ben.pings == 1  # the challenge, and no nudge


async def test_everyone_on_auto_takes_at_most_25_calls_and_a_restart_resumes_it(bot, duel):
    async with downtime(bot) as sql, duel.editing(sql) as table:
        table.game = Game.deal(
            Rules(), 2, seed_where(lambda game: 320 < game.battles < 370, battles=None)
        )
    before = len(duel.calls())
    await duel.go_on_auto()
    await bot.restart()
    await until(duel.is_cleared, timeout=60)
    assert "wins the game" in duel.table.text
    assert await duel.results() == [1, 1]
    assert len(duel.calls()) - before <= 25


async def test_a_result_that_was_saved_but_never_shown_is_shown_after_a_restart(bot, duel):
    await duel.play_round()
    bot.discord.faults.fail(50027, route="original", channel=duel.channel, times=None)
    duel.channel.deny("view_channel", "send_messages")
    bot.discord.faults.fail(50027, route="followup", channel=duel.channel, times=None)
    await duel.surrender(duel.ana)
    await until(duel.failures)
    assert await duel.due_at() < time.time() + MINUTE
    async with downtime(bot) as sql, duel.editing(sql):
        assert "Rematch" not in duel.table.buttons
        bot.discord.faults.clear()
    await until(duel.is_cleared)
    assert "Rematch" in duel.table.buttons
    assert await duel.results() == [1, 1]


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT], ids=["SIGTERM", "Ctrl-C"])
async def test_a_stop_finishes_the_move_under_way_and_exits_cleanly(bot, duel, how):
    async def is_stopping():
        return "shutting down" in (await duel.ben.slash(duel.channel, "rules")).text

    # /flip answers first and edits the table afterwards, so there is a call still to make.
    slow = bot.discord.faults.stall(route="callback", channel=duel.channel, after=True)
    await duel.ana.slash(duel.channel, "flip")
    os.kill(bot.pid, how)
    await until(is_stopping)
    slow.lift()
    assert await bot.exit_code() == 0
    assert "next card is down" in duel.table.text
    assert bot.output.endswith("Stopped. Every game is saved.\n")
