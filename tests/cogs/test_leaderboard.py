import re

from bot.play.clock import DAY
from tests.deals import seed_where
from tests.room import Room, controls_of, labels_of, private, text_of


async def board(room, member=None, **options):
    result = await room.slash(member or room.dee, "leaderboard", **options)
    assert not result.ephemeral
    return text_of(result.response)


async def stats(room, caller, **options):
    return text_of((await room.slash(caller, "stats", **options)).response)


async def test_an_empty_board_says_how_to_get_on_it(room):
    assert "`/challenge` a friend and finish a game" in await board(room)
    assert "finish 5 games" in await board(room, board="rate")


async def test_equal_scores_share_a_rank_and_an_unranked_caller_is_not_named(room):
    await room.win(room.ana, room.cy)
    await room.win(room.ben, room.cy)
    text = await board(room)
    assert re.findall(r"#(\d)\*\* \W*(\w+) · ", text) == [("1", "Ana"), ("1", "Ben"), ("3", "Cy")]
    assert "Dee" not in text


async def test_the_result_says_how_the_winner_moved(room):
    await room.win(room.ana, room.ben)
    await room.win(room.ben, room.ana)
    assert "**Ben** climbs from #2 to #1" in room.text
    await room.win(room.ben, room.ana)
    assert "**Ben** stays at #1 on this season's leaderboard, with 2 wins" in room.text


async def test_pages_show_the_caller_s_row_and_a_bystander_gets_a_private_copy(room):
    for number in range(11):
        await room.win(room.server.add_member(room.env.create_user(f"W{number}")), room.ben)
    public = (await room.slash(room.ben, "leaderboard")).response
    assert text_of(public).count("1 win") == 10
    assert "**#12** **Ben** · 0 wins" in text_of(public)

    assert "Page 2 of 2" in private(await room.press(room.cy, "Next", public))
    assert "Page 1 of 2" in text_of(room.now(public))
    await room.press(room.ben, "Next", public)
    assert "**#1** 🥇 W10" in text_of(room.now(public))
    await room.choose(room.ben, room.now(public), "streak")
    await room.choose(room.ben, room.now(public), "all")
    assert "Best streak · All time" in text_of(room.now(public))


async def test_a_week_ends_on_sunday(room):
    await room.win(room.ana, room.ben)  # on Thursday 1 January
    await room.restart(down_for=4 * DAY - 60)
    assert "Ana" in await board(room, period="week")
    await room.wait(60)
    assert "Ana" not in await board(room, period="week")
    assert "Ana" in await board(room)


async def test_a_new_season_asks_twice_names_the_winners_and_deletes_nothing(room):
    await room.win(room.ben, room.cy)
    question = (await room.slash(room.ana, "newseason")).response
    await room.press(room.ana, "New season", question)
    assert "Ben" in await board(room)
    yes = controls_of(question)[1]["custom_id"]
    assert "Manage Server" in private(await room.forge(room.ben, yes))

    await room.press(room.ana, "Yes, end season 1", question)
    assert "Season 1 is over\n**#1** 🥇 Ben · 1 win" in text_of(room.posts[-1])
    assert "already ended" in private(await room.forge(room.ana, yes))
    assert "Ben" not in await board(room)
    assert "Ben" in await board(room, period="all")


async def test_a_server_sees_only_its_own_games(room):
    await room.win(room.ana, room.ben)
    elsewhere = Room.furnish(room.env)
    assert "Nobody is here" in await board(elsewhere)
    assert "no finished game" in private(await elsewhere.slash(elsewhere.ana, "replay", game="1"))
    assert await elsewhere.ana.autocomplete(elsewhere.channel, "replay", "game", "") == []


async def test_trading_surrenders_stops_counting_after_five_a_day(room):
    for _ in range(5):
        await room.win(room.ana, room.ben)
    await room.challenge(room.ana, room.cy, room.ben)
    assert "already share 5 ranked games" in text_of(room.lobby)
    await room.win(room.ana, room.ben)
    assert "already share 5 ranked games" in room.text
    assert "Ana · 5 wins" in await board(room)

    await room.restart(down_for=DAY)
    await room.win(room.ana, room.ben)
    assert "Ana · 6 wins" in await board(room)


async def test_a_surrender_before_any_card_leaves_no_result(room):
    await room.start()
    await room.surrender(room.ben)
    assert "no result" in room.text

    await room.start(room.ana, room.ben, room.cy)
    await room.surrender(room.ben)
    await room.flip(room.ana, room.cy)
    await room.surrender(room.cy)
    assert re.findall(r"(\w+) · (\d) win", await board(room)) == [("Ana", "1"), ("Cy", "0")]
    assert "not finished a game" in await stats(room, room.ben)
    assert "Lost against Ana ·" in private(await room.slash(room.cy, "history"))


async def test_stats_add_up_and_count_the_bot_apart(room):
    for winner, loser in [(room.ana, room.ben)] * 2 + [(room.ben, room.ana)]:
        await room.win(winner, loser)
    await room.start(rules="razboi", piles="2 3 J | 2 4 5")
    await room.flip(times=2)
    await room.start(room.ana, room.bot)
    await room.flip(room.ana)
    await room.surrender(room.ana)
    assert "games with the bot never count" in room.text

    text = await stats(room, room.ben, member=room.ana)
    for line in (
        *("Games: 4 (4 ranked)", "Wins: 3 (75%)", "Streak: 1 now, 2 at best", "Wars won: 1"),
        *("Biggest pot: 6 cards", "Longest game: 1 battle", "Classic: 2 won, 1 lost"),
        *("Război: 1 won, 0 lost", "Ana 3 – 1 Ben, in 4 games", "the bot\n0 won, 1 lost"),
    ):
        assert line in text


async def test_history_pages_through_games_newest_first(room):
    for _ in range(11):
        await room.win(room.ana, room.ben)
    history = await room.slash(room.cy, "history", member=room.ben)
    assert re.findall(r"Game (\d+)\*\* · Lost", private(history)) == [*map(str, range(11, 1, -1))]
    await room.press(room.cy, "Next", history.response)
    assert "**Game 1** · Lost against Ana · Classic" in text_of(history.response)
    assert "Replay · Game 1" in private(await room.choose(room.cy, history.response, "1"))


async def test_a_replay_shows_what_the_table_showed(room, shoe):
    shoe.next.append(seed_where(lambda game: game.wars == game.last.wars == 1, battles=3))
    await room.start()
    verdicts = []
    for flips in (1, 1, 2, 1):
        await room.flip(times=flips)
        verdicts.append(re.search(r".* takes the pot.*", room.text))
    await room.surrender(room.ben)

    replay = (await room.press(room.cy, "Replay")).response
    assert [each.filename[:5] for each in replay.attachments] == ["chart", "table"]
    assert verdicts[0][0] in text_of(replay)
    await room.press(room.cy, "Next war", replay)
    assert verdicts[2][0] in text_of(replay)
    await room.press(room.cy, "Previous", replay)
    assert verdicts[1][0] in text_of(replay)
    await room.press(room.cy, "Last", replay)
    assert "**Ben** surrendered" in text_of(replay)
    assert "Next" not in labels_of(replay, enabled=True)


async def test_replay_defaults_to_the_caller_s_last_game_and_never_shows_a_live_one(room):
    await room.win(room.ana, room.ben)
    await room.win(room.cy, room.dee)
    await room.start()
    assert "Replay · Game 1" in private(await room.slash(room.ana, "replay"))
    (choice,) = await room.ana.autocomplete(room.channel, "replay", "game", "dee")
    for typed in (choice["value"], choice["name"], "#2"):
        assert "Replay · Game 2" in private(await room.slash(room.ana, "replay", game=typed))
    for typed in ("3", "nonsense", "9" * 30, "#"):
        assert "no finished game" in private(await room.slash(room.ana, "replay", game=typed))


async def test_a_member_who_left_keeps_their_last_known_name(room):
    await room.start()
    await room.env.bot.http.edit_member(room.server.id, room.ben.id, nick="Benjamin")
    await room.flip()
    await room.surrender(room.ana)
    room.server.remove_member(room.ben)
    assert "Benjamin · 1 win" in await board(room)
