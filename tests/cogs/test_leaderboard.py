"""`/leaderboard`, and the results that fill it."""

import re

from bot.model.boards import GAMES_FOR_A_RATE, RATE, STREAK, WINS, Period
from bot.model.member import Person
from bot.model.records import Unranked
from bot.play.clock import DAY
from bot.play.records.stats import Stats
from bot.play.refusals import Reason
from bot.store import servers
from bot.store.records import games
from bot.ui.records.stats import game_title, stats_page
from bot.ui.tables.endings import UNRANKED
from tests.cogs.reading import (
    board_text,
    board_title,
    leaderboard,
    line_with,
    numbers_in,
    stats_text,
)
from tests.room import Room, controls_of, private, refusal, text_of
from tests.wording import says


async def test_an_empty_board_says_how_to_get_on_it(room):
    assert says(await board_text(room), leaderboard(WINS).empty)
    assert says(await board_text(room, board="rate"), leaderboard(RATE).empty)
    assert GAMES_FOR_A_RATE in numbers_in(leaderboard(RATE).empty)


async def test_equal_scores_share_a_rank_and_an_unranked_caller_is_not_named(room):
    await room.win(room.ana, room.cy)
    await room.win(room.ben, room.cy)
    text = await board_text(room)
    assert re.findall(r"#(\d)\*\* \W*(\w+) · ", text) == [("1", "Ana"), ("1", "Ben")]
    assert "\nCy · 0 wins" in text  # an empty score has no rank
    assert "Dee" not in text


async def test_the_result_says_how_the_winner_moved(room):
    await room.win(room.ana, room.ben)
    await room.win(room.ben, room.ana)
    assert (await room.stored()).result.climb == (None, 1, 1)
    await room.win(room.ana, room.ben)
    assert (await room.stored()).result.climb == (1, 1, 2)
    await room.win(room.ben, room.ana)
    assert (await room.stored()).result.climb == (2, 1, 2)


async def test_pages_show_the_caller_s_row_and_a_bystander_gets_a_private_board(room):
    for number in range(11):
        await room.win(room.server.add_member(room.env.create_user(f"W{number}")), room.ben)
    public = (await room.slash(room.ben, "leaderboard")).response
    assert text_of(public).count("1 win") == 10
    assert "\n**Ben** · 0 wins" in text_of(public)

    first_page = text_of(public)
    assert "W10" not in first_page
    assert numbers_in(public.embeds[0].footer.text) == {1, 2}
    assert "W10" in private(await room.press(room.cy, "Next", public))
    assert text_of(room.now(public)) == first_page
    await room.press(room.ben, "Next", public)
    assert "**#1** 🥇 W10" in text_of(room.now(public))
    await room.choose(room.ben, room.now(public), "streak")
    await room.choose(room.ben, room.now(public), "all")
    assert room.now(public).embeds[0].title == board_title(STREAK, Period.ALL)


async def test_a_week_ends_on_sunday(room):
    await room.win(room.ana, room.ben)  # on Thursday 1 January
    await room.restart(down_for=4 * DAY - 60)
    assert "Ana" in await board_text(room, period="week")
    await room.wait(60)
    assert "Ana" not in await board_text(room, period="week")
    assert "Ana" in await board_text(room)


async def test_a_server_sees_only_its_own_games(room):
    await room.win(room.ana, room.ben)
    elsewhere = Room.furnish(room.env)
    assert says(await board_text(elsewhere), leaderboard(WINS).empty)
    assert refusal(await elsewhere.slash(elsewhere.ana, "replay", game="1")) is Reason.UNKNOWN_GAME
    assert await elsewhere.ana.autocomplete(elsewhere.channel, "replay", "game", "") == []


async def test_trading_surrenders_stops_counting_after_five_a_day(room):
    for _ in range(5):
        await room.win(room.ana, room.ben)
    await room.challenge(room.ana, room.cy, room.ben)
    assert says(text_of(room.lobby), UNRANKED[Unranked.DAILY_LIMIT])
    await room.win(room.ana, room.ben)
    assert (await room.stored()).result.unranked == "daily-limit"
    assert "Ana · 5 wins" in await board_text(room)

    await room.restart(down_for=DAY)
    await room.win(room.ana, room.ben)
    assert "Ana · 6 wins" in await board_text(room)


async def test_a_surrender_before_any_card_leaves_no_result(room):
    await room.start()
    await room.surrender(room.ben)
    assert (await room.stored()).result is None

    await room.start(room.ana, room.ben, room.cy)
    await room.surrender(room.ben)
    await room.flip(room.ana, room.cy)
    await room.surrender(room.cy)
    assert re.findall(r"(\w+) · (\d) win", await board_text(room)) == [("Ana", "1"), ("Cy", "0")]
    no_games = stats_page(Stats("Ben"), Person(room.ben.id, "Ben"))
    assert await stats_text(room, room.ben) == text_of(no_games)
    game = line_with(private(await room.slash(room.cy, "history")), game_title(1))
    assert ("Ana" in game, "Ben" in game) == (True, False)


async def test_a_member_who_left_keeps_their_last_known_name(room):
    await room.start()
    await room.env.bot.http.edit_member(room.server.id, room.ben.id, nick="Benjamin")
    await room.flip()
    await room.surrender(room.ana)
    room.server.remove_member(room.ben)
    assert "Benjamin · 1 win" in await board_text(room)


async def test_the_menu_leads_to_every_past_season(room):
    def listed():
        options = controls_of(room.now(board))[-1]["options"]
        seasons = [int(each["value"].removeprefix("season-")) for each in options[len(Period) :]]
        return seasons, [each["value"] for each in options if each.get("default")]

    await room.win(room.ana, room.ben)
    async with room.services.db.transaction() as sql:
        await servers.save_setting(sql, room.server.id, "season", 30)
    board = (await room.slash(room.dee, "leaderboard")).response
    assert listed() == (list(range(29, 7, -1)), ["season"])
    await room.choose(room.dee, room.now(board), "season-8")
    assert listed() == (list(range(22, 0, -1)), ["season-8"])
    assert "Ana" not in text_of(room.now(board))
    await room.choose(room.dee, room.now(board), "season-1")
    assert "Ana" in text_of(room.now(board))
    assert room.now(board).embeds[0].title == board_title(season=1)


async def test_a_period_that_no_menu_offers_is_refused(room):
    for control in ("period:0:wins:year-1", "board-page:0:wins:season:0:0:999999999"):
        assert refusal(await room.forge(room.ana, f"war:{control}")) is Reason.UNKNOWN_CONTROL


async def test_the_game_whose_number_is_typed_is_suggested_first_however_old(room):
    await room.win(room.ana, room.ben)
    async with room.services.db.transaction() as sql:
        (game,) = await games.latest(sql, room.server.id, 1)
        for table in range(120):
            await games.add(sql, game, table_id=table, server=room.server.id, season=1)
    offered = await room.ana.autocomplete(room.channel, "replay", "game", "1")
    assert [each["value"] for each in offered[:3]] == ["1", "121", "120"]
