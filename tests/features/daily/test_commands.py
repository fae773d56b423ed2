"""Playing the daily deal, by its commands and buttons."""

import json

from bot.engine.choices import Act
from bot.engine.game import Game
from bot.engine.level import Level
from bot.engine.rules import QUICK_BATTLES
from bot.engine.strategy import play_out
from bot.engine.variants import PRESETS
from bot.features.daily.game import VARIANT
from bot.features.daily.model import DailyReason, closes_at
from bot.features.daily.pages import PICK_A_CARD, auto_question, surrender_question
from bot.features.daily.tries import LiveTry, Scorecard
from bot.play.clock import HOUR, MINUTE, day_of
from bot.play.refusals import Reason
from bot.ui.controls import Action, custom_id
from bot.ui.options import title_of
from bot.ui.tables.replies import DECIDE_FIRST
from bot.ui.text import when
from tests.deals import seeds
from tests.features.daily.known_deals import KNOWN
from tests.features.daily.playing import (
    board,
    card_on_auto,
    cards_on,
    daily,
    exported,
    finish_on_auto,
    forget,
    numbers_in,
    on_auto,
    step,
    tomorrow,
    view_on,
)
from tests.room import controls_of, labels_of, private, refusal, text_of


async def test_two_members_two_servers_a_restart_and_midnight(room, abroad):
    await tomorrow(room, at=-10 * MINUTE)
    hers = await step(room, room.ana, await daily(room, room.ana), times=8)
    his = await step(abroad, abroad.ben, await daily(abroad, abroad.ben), times=8)
    assert text_of(hers).replace("Ana", "Ben") == text_of(his)
    await finish_on_auto(abroad, abroad.ben, his)
    his_card = await view_on(abroad, abroad.ben, his)
    assert await board(abroad) == [("Ben", his_card.score, 1)]

    await tomorrow(room, at=10 * MINUTE)
    back = await daily(abroad, abroad.ana)
    closes = when(closes_at(his_card.day))
    assert cards_on(back) == cards_on(hers)
    assert (closes in hers.content, closes in back.content) == (False, True)
    await finish_on_auto(abroad, abroad.ana, back)
    her_card = await view_on(abroad, abroad.ana, back)
    assert (her_card.score, her_card.is_today) == (his_card.score, False)
    assert (her_card.placing.rank, her_card.placing.others) == (1, 1)
    assert await board(room) == await board(abroad) == []  # hers counted for its own day

    new = await on_auto(room, room.ana)
    assert new.content != back.content
    assert await board(room) == [("Ana", (await view_on(room, room.ana, new)).score, 2)]
    assert await board(abroad) == []


async def test_a_day_closes_at_one_with_its_unfinished_tries(room):
    table = await step(room, room.ana, await daily(room, room.ana), times=3)
    result = await on_auto(room, room.ben)
    await tomorrow(room, at=HOUR - 20)
    assert cards_on(await daily(room, room.ana)) == cards_on(table)
    await room.wait(20)
    assert refusal(await room.press(room.ana, "Auto", table)) is DailyReason.DAY_CLOSED
    assert refusal(await room.press(room.ben, "Share", result)) is DailyReason.DAY_CLOSED
    assert await room.services.db.live.run("SELECT * FROM marks") == []
    assert (await card_on_auto(room, room.ana)).streak == 1


async def test_it_is_never_posted_and_takes_no_seat(room):
    await room.slash(room.ana, "settings", feed="every", idle=1)
    table = await step(room, room.ana, await daily(room, room.ana), times=6)
    shown = cards_on(table)
    assert refusal(await room.slash(room.ben, "table")) is Reason.NO_GAME
    await room.wait(3 * MINUTE)
    await room.restart(down_for=HOUR)
    assert cards_on(await daily(room, room.ana)) == shown
    assert room.posts == []

    await room.start()
    await finish_on_auto(room, room.ana, table)
    assert (await room.game()).battles == 0
    assert refusal(await room.slash(room.ana, "replay")) is Reason.NO_HISTORY
    assert "Ana" not in text_of((await room.slash(room.ana, "leaderboard")).response)


async def test_nobody_else_can_press_or_see_a_try(room):
    table = await daily(room, room.ana)
    for control in controls_of(table):
        assert refusal(await room.forge(room.ben, control["custom_id"])) is Reason.GAME_OVER
    assert refusal(await room.forge(room.ana, "war:share-daily:1")) is Reason.UNKNOWN_CONTROL
    assert cards_on(await daily(room, room.ana)) == cards_on(table)


async def test_the_panel_opens_it_in_private_and_stays_as_it_is(room):
    await room.slash(room.ana, "panel")
    (panel,) = room.posts
    table = (await room.press(room.ben, "Daily deal")).response
    assert table.ephemeral
    assert isinstance(await view_on(room, room.ben, table), LiveTry)
    assert [(text_of(post), labels_of(post)) for post in room.posts] == [
        (text_of(panel), labels_of(panel))
    ]


async def test_the_file_has_the_seed_only_once_the_day_has_closed(room):
    seed, _ = KNOWN[0]
    card = await card_on_auto(room, room.ana)
    await tomorrow(room, at=10 * MINUTE)
    early = await exported(room, room.ana)
    (server,) = json.loads(early)["servers"]
    assert server["daily_tries"][0]["score"] == card.score
    assert server["daily_board"][0]["streak"] == 1
    assert seed.hex().encode() not in early
    await room.restart(down_for=HOUR)
    assert seed.hex().encode() in await exported(room, room.ana)


async def test_deleting_removes_it_all_but_buys_no_second_try(room, abroad):
    await on_auto(room, room.ana)
    await tomorrow(room)
    result = await on_auto(room, room.ana)
    await forget(room, room.ana)
    assert await board(room) == []
    assert refusal(await room.press(room.ana, "Share", result)) is Reason.GAME_OVER
    assert refusal(await abroad.slash(abroad.ana, "daily")) is DailyReason.TRIED_TODAY
    assert json.loads(await exported(room, room.ana))["servers"] == []
    assert await room.services.db.live.run("SELECT * FROM tries") == []
    await tomorrow(room)
    assert (await card_on_auto(room, room.ana)).streak == 1


async def test_the_commands_reach_a_try_in_private_once_no_seat_is_taken(room, abroad):
    await room.start()
    first = cards_on(await daily(room, room.ana))
    await room.slash(room.ana, "flip")
    await room.surrender(room.ana)
    posts = len(room.posts)
    assert cards_on((await room.slash(room.ana, "table")).response) == first

    weakest = labels_of(await daily(room, room.ana))[0]
    flipped = (await abroad.slash(abroad.ana, "flip", card=weakest)).response
    assert cards_on(await daily(room, room.ana)) == cards_on(flipped) != first
    until_war = (await room.slash(room.ana, "auto", until="war")).response
    assert until_war.ephemeral
    try_id = (await view_on(room, room.ana, await daily(room, room.ana))).table.id
    assert private(await room.slash(room.ana, "surrender")) == surrender_question(try_id).content
    assert (len(room.posts), abroad.posts) == (posts, [])


async def test_auto_asks_first_however_often_the_table_s_button_is_tapped(room):
    table = await step(room, room.ana, await daily(room, room.ana), times=3)
    cards, try_id = cards_on(table), (await view_on(room, room.ana, table)).table.id
    await room.press(room.ana, "Auto", table)
    await room.forge(room.ana, custom_id(Action.AUTO, try_id))
    assert table.content == auto_question(try_id).content
    await room.press(room.ana, "Keep playing", table)
    assert cards_on(table) == cards


async def test_flip_chooses_no_card_and_says_what_to_press(room):
    table = await daily(room, room.ana)
    dealt = cards_on(table)
    assert private(await room.press(room.ana, "Flip", table)) == PICK_A_CARD.content
    assert cards_on(await daily(room, room.ana)) == dealt
    assert "Until war" not in labels_of(table)


async def test_a_double_tap_or_an_old_copy_plays_no_second_card(room):
    table, wars = await daily(room, room.ana), 0
    while "Share" not in labels_of(table):
        old, label = await daily(room, room.ana), labels_of(table, enabled=True)[0]
        hand = [each["custom_id"] for each in controls_of(table) if ":card:" in each["custom_id"]]
        await room.press(room.ana, label, table)
        await room.forge(room.ana, hand[0])
        await room.press(room.ana, labels_of(old, enabled=True)[label != "Flip"], old)
        assert cards_on(old) == cards_on(table)
        if (wars := wars + (label == "Flip")) > 0:
            break
    assert wars


async def test_flip_suggests_the_hand(room):
    hand = labels_of(await daily(room, room.ana))[:4]
    suggested = await room.ana.autocomplete(room.channel, "flip", "card", "")
    assert [each["value"] for each in suggested] == hand


async def test_a_day_of_steal_war_is_played_out_as_one_and_the_next_day_is_not(room):
    await as_release_1_1_0_opened_today(room)
    table = await daily(room, room.ana)
    assert title_of(PRESETS["steal"]) in private(await room.slash(room.ana, "rules"))
    await room.press(room.ana, "Until war", table)
    while "Steal" not in labels_of(table, enabled=True):
        assert not (await room.press(room.ana, "Flip", table)).followups
    assert private(await room.press(room.ana, "Flip", table)) == DECIDE_FIRST.content
    offered = cards_on(table)
    await room.press(room.ana, "Steal", table)
    assert cards_on(table) != offered
    await finish_on_auto(room, room.ana, table)
    assert labels_of(table) == ["Flip", "Share", "Leaderboard"]
    await room.press(room.ana, "Share", table)
    await tomorrow(room)
    card = await card_on_auto(room, room.ana)
    assert (card.finish.game.rules, card.streak) == (VARIANT.duel, 2)


async def as_release_1_1_0_opened_today(room):
    """Open a day with no rules stored, in which the member is soon offered a steal."""
    rules, levels = PRESETS["steal"].duel, (Level.CASUAL, Level.SHARP)
    games = (play_out(Game.deal(rules, 2, seed), 8, levels) for seed in seeds())
    seed = next(g.seed for g in games if (Act.STEAL, 0) in [choice[1:3] for choice in g.log])
    day = day_of(room.env.now().timestamp())
    query = "INSERT INTO days (id, par, seed, secret, due_at) VALUES (?, 27, ?, ?, ?)"
    await room.services.db.write(query, day, seed, b"secret", closes_at(day))


async def test_a_deal_is_ready_before_each_day_s_first_press(room):
    for seed, _ in KNOWN[:2]:
        await room.wait(2)
        assert await room.services.db.live.column("SELECT seed FROM next_deal") == [seed]
        await daily(room, room.ana)
        assert await room.services.db.live.value("SELECT seed FROM days ORDER BY id DESC") == seed
        await tomorrow(room)


async def test_the_auto_command_asks_first(room):
    table = await step(room, room.ana, await daily(room, room.ana), times=3)
    try_id = (await view_on(room, room.ana, table)).table.id
    question = (await room.slash(room.ana, "auto")).response
    assert question.content == auto_question(try_id).content
    assert cards_on(await daily(room, room.ana)) == cards_on(table)
    await room.press(room.ana, "Auto", question)
    assert isinstance(await view_on(room, room.ana, question), Scorecard)
    assert refusal(await room.slash(room.ana, "flip")) is Reason.NO_GAME


async def test_the_rules_are_the_daily_s_while_it_is_being_played(room):
    table = await daily(room, room.ana)
    text = private(await room.slash(room.ana, "rules"))
    assert (title_of(VARIANT) in text, QUICK_BATTLES in numbers_in(text)) == (True, True)
    await finish_on_auto(room, room.ana, table)
    assert title_of(VARIANT) not in private(await room.slash(room.ana, "rules"))
