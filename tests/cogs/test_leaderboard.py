import re

import pytest

from bot.model.member import Person
from bot.play import privacy, records
from bot.play.clock import DAY
from bot.play.privacy import export
from bot.play.refusals import Why
from bot.store import members, titles
from bot.ui.boards import season_page
from tests.deals import seed_where
from tests.room import Room, controls_of, labels_of, private, refusal, text_of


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


async def test_pages_show_the_caller_s_row_and_a_bystander_gets_a_private_copy(room):
    for number in range(11):
        await room.win(room.server.add_member(room.env.create_user(f"W{number}")), room.ben)
    public = (await room.slash(room.ben, "leaderboard")).response
    assert text_of(public).count("1 win") == 10
    assert "\n**Ben** · 0 wins" in text_of(public)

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
    assert refusal(await room.forge(room.ben, yes)) is Why.NEEDS_PERMISSION

    await room.press(room.ana, "Yes, end season 1", question)
    assert "Season 1 is over\n**#1** 🥇 Ben · 1 win" in text_of(room.posts[-1])
    assert refusal(await room.forge(room.ana, yes)) is Why.SEASON_OVER
    assert "Ben" not in await board(room)
    assert "Ben" in await board(room, period="all")


async def test_a_server_sees_only_its_own_games(room):
    await room.win(room.ana, room.ben)
    elsewhere = Room.furnish(room.env)
    assert "Nobody is here" in await board(elsewhere)
    assert refusal(await elsewhere.slash(elsewhere.ana, "replay", game="1")) is Why.UNKNOWN_GAME
    assert await elsewhere.ana.autocomplete(elsewhere.channel, "replay", "game", "") == []


async def test_trading_surrenders_stops_counting_after_five_a_day(room):
    for _ in range(5):
        await room.win(room.ana, room.ben)
    await room.challenge(room.ana, room.cy, room.ben)
    assert "already share 5 ranked games" in text_of(room.lobby)
    await room.win(room.ana, room.ben)
    assert (await room.stored()).result.unranked == "daily-limit"
    assert "Ana · 5 wins" in await board(room)

    await room.restart(down_for=DAY)
    await room.win(room.ana, room.ben)
    assert "Ana · 6 wins" in await board(room)


async def test_a_surrender_before_any_card_leaves_no_result(room):
    await room.start()
    await room.surrender(room.ben)
    assert (await room.stored()).result is None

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
    assert (await room.stored()).result.unranked == "bot"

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
    (replay,) = (await room.choose(room.cy, history.response, "1")).followups
    assert "Game 1" in text_of(replay)


async def test_a_replay_shows_what_the_table_showed(room, shoe):
    shoe.next.append(seed_where(lambda game: game.wars == game.last.wars == 1, battles=3))
    await room.start()
    verdicts = []
    for flips in (1, 1, 2, 1):
        await room.flip(times=flips)
        verdicts.append(room.table.embeds[0].description.splitlines())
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
        assert refusal(await room.slash(room.ana, "replay", game=typed)) is Why.UNKNOWN_GAME


async def test_a_member_who_left_keeps_their_last_known_name(room):
    await room.start()
    await room.env.bot.http.edit_member(room.server.id, room.ben.id, nick="Benjamin")
    await room.flip()
    await room.surrender(room.ana)
    room.server.remove_member(room.ben)
    assert "Benjamin · 1 win" in await board(room)


async def test_a_season_s_end_counts_all_who_tie_and_its_boards_can_be_seen_later(room):
    for number in range(12):
        await room.win(room.server.add_member(room.env.create_user(f"W{number}")), room.ben)
    question = (await room.slash(room.ana, "newseason")).response
    for label in ("New season", "Yes, end season 1"):
        await room.press(room.ana, label, question)
    await room.wait(60)  # so many games have used up the channel's share of calls
    end = text_of(room.posts[-1])
    assert (end.count("🥇"), "and 2 others" in end, "and 9 others" in end) == (10, True, True)

    past = (await room.slash(room.dee, "leaderboard", season=1)).response
    await room.press(room.dee, "Next", past)
    assert "W11 · 1 win" in text_of(room.now(past))
    await room.choose(room.dee, room.now(past), "streak")
    assert "W0 · 1 win in a row" in text_of(room.now(past))
    await room.choose(room.dee, room.now(past), "season")
    assert "W0" not in text_of(room.now(past))
    for season in (3, 202601):
        assert (
            refusal(await room.slash(room.dee, "leaderboard", season=season)) is Why.UNKNOWN_SEASON
        )


async def stats_of(room, member, caller):
    people = (Person(each.id, "") for each in (member, caller))
    return await records.stats_of(room.club.db.records, room.server.id, *people)


async def test_a_game_with_a_friend_and_the_bot_is_one_among_people(room):
    await room.start(room.ana, room.ben, room.bot, piles="A | 2 | 3")
    await room.flip()
    got = await stats_of(room, room.ana, room.ben)
    assert ([tally.wins for tally in got.among_people], got.with_bot) == ([1], ())
    assert (got.streak, got.against_caller) == (1, (1, 1, 0))


async def test_rules_saved_again_under_another_spelling_keep_one_row(room):
    for name in ("Ours", "OURS"):
        await room.slash(room.ana, "houserules save", name=name)
        await room.slash(room.ana, "settings", rules=name)
        await room.win(room.ana, room.ben)
    (tally,) = (await stats_of(room, room.ana, room.ben)).among_people
    assert (tally.variant, tally.games, tally.wins) == ("OURS", 2, 2)


@pytest.mark.parametrize(
    "damage",
    [
        *("log = '[[1, \"surr'", "log = '7'", "log = '[[1, \"surrender\", 9, 0]]'"),
        *("players = 'x'", "players = '[1, 99]'", "places = '[1]'", "duel = 'ace'"),
        *("length = ''", "ended_at = 1e300"),
    ],
)
async def test_a_damaged_game_is_skipped_and_logged(room, caplog, damage):
    for _ in range(2):
        await room.win(room.ana, room.ben)
    await room.club.db.write(f"UPDATE games SET {damage} WHERE id = 2")
    history = (await room.slash(room.ana, "history")).response
    assert [each["value"] for each in controls_of(history)[-1]["options"]] == ["1"]
    assert "Game 1" in private(await room.slash(room.ana, "replay"))
    assert refusal(await room.slash(room.ana, "replay", game="2")) is Why.UNKNOWN_GAME
    assert (await room.slash(room.ana, "privacy")).response.attachments
    (server,) = (await export(room.club.db.records, room.ana.id))["servers"]
    assert [each["game"] for each in server["results"]] == [1]
    assert "game 2" in caplog.text


async def test_a_log_that_breaks_the_rules_is_not_replayed(room):
    await room.win(room.ana, room.ben)
    await room.club.db.write("UPDATE games SET log = ?", '[[0, "steal", 0, 0]]')
    assert refusal(await room.slash(room.ana, "replay")) is Why.UNKNOWN_GAME


async def test_titles_are_ranked_by_season_and_are_in_the_privacy_file(room):
    async def crown(*champions, season):
        async with room.club.db.transaction() as sql:
            for each in champions:
                member = await members.remember(sql, room.server.id, Person(each.id, each.name))
                await titles.add(sql, room.server.id, [0, season], member)

    async def board(**options):
        page = (await room.slash(room.dee, "leaderboard", board="titles", **options)).response
        return re.findall(r"#(\d)\*\* . (\w+) · (\d) title", text_of(page))

    await crown(room.ana, room.ben, room.ben, season=1)
    end = await room.club.house.end_season(room.server.id, 1)
    assert "**Titles:** Ben · 2 titles" in text_of(season_page(end))
    await crown(room.ana, season=2)
    assert await board() == [("1", "Ana", "1")]
    assert await board(season=1) == [("1", "Ben", "2"), ("2", "Ana", "1")]
    assert await board(period="all") == [("1", "Ana", "2"), ("1", "Ben", "2")]
    (server,) = (await privacy.export(room.club.db.live, room.ben.id))["servers"]
    assert server["titles"] == [{"period": name, "titles": 2} for name in ("all time", "season 1")]
