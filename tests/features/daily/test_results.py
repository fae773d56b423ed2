"""A finished try: its score, its board, sharing it and reviewing it."""

import re

from bot.features.daily.feature import DAILY
from bot.model.records import Trophy
from bot.play.clock import MINUTE
from bot.play.refusals import Reason
from bot.ui.records.trophies import TROPHY_TEXTS
from tests.cogs.reading import board_text
from tests.features.daily.playing import (
    board,
    by_hand,
    card_on_auto,
    daily,
    id_of,
    numbers_in,
    on_auto,
    surrendered,
    tomorrow,
    view_on,
)
from tests.room import labels_of, private, refusal, text_of


async def test_a_try_is_one_a_day_and_is_listed_elsewhere_only_once_shared(room, abroad):
    score = (await view_on(room, room.ana, await by_hand(room, room.ana))).score
    again = await daily(abroad, abroad.ana)
    card = await view_on(abroad, abroad.ana, again)
    assert (card.score, card.placing.listed, await board(abroad)) == (score, False, [])
    await abroad.press(abroad.ana, "Share", again)
    assert await board(abroad) == await board(room) == [("Ana", score, 1)]
    assert (await view_on(abroad, abroad.ana, again)).placing.listed


async def test_the_result_compares_the_score_with_the_others_here(room):
    best = (await card_on_auto(room, room.ana)).score
    result = await on_auto(room, room.ben)
    assert (await view_on(room, room.ben, result)).placing.best == best
    hers = (await view_on(room, room.ana, await daily(room, room.ana))).placing
    assert (hers.rank, hers.others) == (1, 1)
    assert await board(room) == [("Ana", best, 1), ("Ben", best, 1)]
    assert "Ana" in private(await room.press(room.ben, "Leaderboard", result))


async def test_a_tie_is_called_one(room):
    alone = await card_on_auto(room, room.ana)
    assert (alone.placing.tied, "tied" in await board_text(room, board="daily")) == (0, False)
    assert (await card_on_auto(room, room.ben)).placing.tied == 1
    assert (await board_text(room, board="daily")).count("tied") == 2


async def test_yesterday_s_board_opens_from_a_result_on_it_and_from_the_menu(room):
    result = await on_auto(room, room.ana)
    yesterday = (await view_on(room, room.ana, result)).day
    await tomorrow(room)
    assert "Ana" in private(await room.press(room.ana, "Leaderboard", result))
    page = (await room.slash(room.dee, "leaderboard", board="daily")).response
    for value, is_listed in ((f"day-{yesterday}", True), ("season", False)):
        await room.choose(room.dee, room.now(page), value)
        assert ("Ana" in text_of(room.now(page))) is is_listed


async def test_share_posts_squares_once_and_names_the_last_closed_day_s_winner(room):
    best = (await card_on_auto(room, room.ben)).score
    await surrendered(room, room.cy)
    await tomorrow(room)
    result = await on_auto(room, room.ana)
    share = id_of("Share", result)
    await room.press(room.ana, "Share", result)
    assert "Share" not in labels_of(result, enabled=True)
    await room.restart()
    await room.forge(room.ana, share)
    (post,) = room.posts
    text = text_of(post)
    own, winners = text.split("🏆")
    score = (await view_on(room, room.ana, result)).score
    assert ("Ana" in own, score in numbers_in(own)) == (True, True)
    won, lost = (len(re.findall(marks, own)) for marks in ("[🟩🟢]", "[🟥🔴]"))
    assert 26 + won - lost == score
    assert ("Ben" in winners, "Cy" in winners, best in numbers_in(winners)) == (True, False, True)
    assert (re.findall("[♠♥♦♣]", text), post.attachments) == ([], [])


async def test_a_day_that_is_still_open_has_no_winner(room):
    await on_auto(room, room.ben)
    await tomorrow(room, at=10 * MINUTE)
    await room.press(room.ana, "Share", await on_auto(room, room.ana))
    assert "Ben" not in text_of(room.posts[0])


async def test_the_seventh_day_in_a_row_shows_its_trophy(room):
    results = []
    for _ in range(8):
        results.append(text_of(await on_auto(room, room.ana)))
        await tomorrow(room)
    shown = [TROPHY_TEXTS[Trophy.WEEK].icon in text for text in results]
    assert shown == [False] * 6 + [True, False]


async def test_a_surrendered_try_is_on_no_board_and_cannot_be_shared(room):
    result = await surrendered(room, room.ana)
    assert "🔥" not in text_of(result)
    assert "Share" not in labels_of(result, enabled=True)
    share = id_of("Share", result)
    assert refusal(await room.forge(room.ana, share)) is Reason.UNKNOWN_CONTROL
    assert room.posts == []
    assert await board(room) == []
    assert text_of(await daily(room, room.ana)) == text_of(result)


async def test_the_result_s_review_is_private_and_only_for_a_finished_try_of_one_s_own(room):
    await daily(room, room.ana)
    assert refusal(await room.forge(room.ana, "war:review-daily:1")) is Reason.UNKNOWN_CONTROL
    result = await by_hand(room, room.ana)
    shown = text_of(result)
    await room.restart()
    review = (await room.press(room.ana, "Review", result)).response
    first = text_of(review)
    await room.press(room.ana, "Next", review)
    assert (review.ephemeral, text_of(result), room.posts) == (True, shown, [])
    assert text_of(review) != first
    assert refusal(await room.forge(room.ben, id_of("Review", result))) is Reason.GAME_OVER


async def test_stats_count_a_daily_deal_only_where_it_is_on_the_board(room, abroad):
    await on_auto(room, room.ana)
    await tomorrow(room)
    member, _ = (await card_on_auto(room, room.ana)).players
    db = room.services.db
    best = await db.live.value("SELECT max(score) FROM tries")
    await db.write("UPDATE days SET par = ?", best)
    lines = await DAILY.stats_lines(db.live, room.server.id, member)
    assert [numbers_in(line) for line in lines] == [[2], [best], [1]]
    here, there = [text_of((await r.slash(r.ana, "stats")).response) for r in (room, abroad)]
    assert [(line in here, line in there) for line in lines] == [(True, False)] * 3
