"""`/replay`, and its buttons."""

from bot.engine.outcome import Ending
from bot.play.refusals import Reason
from bot.ui.records.stats import game_title
from bot.ui.tables import endings
from bot.ui.tables.shown import names_at
from tests.cogs.reading import battle_story
from tests.deals import seed_where
from tests.room import controls_of, labels_of, private, refusal, text_of


async def replay_of_a_game(room, member):
    await room.start(length="quick")
    for player in (room.ana, room.ben):
        await room.press(player, "Auto")
    await room.wait(30)
    return (await room.press(member, "Replay")).response


async def test_a_replay_jumps_to_the_turning_point(room, shoe):
    shoe.next.append(seed_where(lambda game: game.wars > 2, battles=26))
    replay = await replay_of_a_game(room, room.ana)
    view = await room.view()
    turn = view.story.turning_point
    moment = (await room.press(room.ana, "Turning point", replay)).response.embeds[1]
    assert turn > 1
    assert moment.title.endswith(f"Battle {turn}")
    assert endings.turning_point_line(view.story, names_at(view)) in moment.description


async def test_share_posts_the_moment_on_show_once(room):
    replay = await replay_of_a_game(room, room.ana)
    moment = (await room.press(room.ana, "Next", replay)).response.embeds[1]
    share, posts = controls_of(replay)[-1]["custom_id"], len(room.posts)
    await room.press(room.ana, "Share", replay)
    assert "Share" not in labels_of(replay, enabled=True)
    await room.restart()
    assert refusal(await room.forge(room.ben, share)) is Reason.SHARED_ALREADY
    (post,) = room.posts[posts:]
    assert (post.embeds[0].title, post.embeds[0].description) == (moment.title, moment.description)
    assert (labels_of(post), len(post.attachments)) == (["Replay"], 1)


async def test_only_a_player_of_that_game_may_share_it(room):
    replay = await replay_of_a_game(room, room.cy)
    posts = len(room.posts)
    assert "Share" not in labels_of(replay, enabled=True)
    assert refusal(await room.forge(room.cy, "war:share:1:1")) is Reason.NOT_YOUR_GAME
    assert len(room.posts) == posts


async def test_a_replay_shows_what_the_table_showed(room, shoe):
    shoe.next.append(seed_where(lambda game: game.wars == game.last.wars == 1, battles=3))
    await room.start()
    verdicts = []
    for flips in (1, 1, 2, 1):
        await room.flip(times=flips)
        verdicts.append(battle_story(await room.view()))
    await room.surrender(room.ben)

    replay = (await room.press(room.cy, "Replay")).response
    assert [each.filename[:5] for each in replay.attachments] == ["chart", "table"]
    assert verdicts[0] in text_of(replay)
    await room.press(room.cy, "Next war", replay)
    assert verdicts[2] in text_of(replay)
    await room.press(room.cy, "Previous", replay)
    assert verdicts[1] in text_of(replay)
    await room.press(room.cy, "Last", replay)
    view = await room.view()
    assert view.game.outcome == (Ending.SURRENDER, (1, 2))
    assert endings.how_it_ended(view.game, view.game.outcome, names_at(view)) in text_of(replay)
    assert "Next" not in labels_of(replay, enabled=True)


async def test_replay_defaults_to_the_caller_s_last_game_and_never_shows_a_live_one(room):
    await room.win(room.ana, room.ben)
    await room.win(room.cy, room.dee)
    await room.start()
    assert game_title(1) in private(await room.slash(room.ana, "replay"))
    (choice,) = await room.ana.autocomplete(room.channel, "replay", "game", "dee")
    for typed in (choice["value"], choice["name"], "#2"):
        assert game_title(2) in private(await room.slash(room.ana, "replay", game=typed))
    for typed in ("3", "nonsense", "9" * 30, "#"):
        assert refusal(await room.slash(room.ana, "replay", game=typed)) is Reason.UNKNOWN_GAME


async def test_a_log_that_breaks_the_rules_is_not_replayed(room):
    await room.win(room.ana, room.ben)
    await room.services.db.write("UPDATE games SET log = ?", '[[0, "steal", 0, 0]]')
    assert refusal(await room.slash(room.ana, "replay")) is Reason.UNKNOWN_GAME
