"""The sharp bot, from `/challenge` to the rematch."""

from bot.engine.choices import Act
from bot.engine.game import Game
from bot.engine.level import Level
from bot.engine.strategy import play_out
from tests.room import private, text_of

CASUAL, SHARP = Level
LUCK = "pure luck, so **sharp** changes nothing"


async def levels(room):
    return [seat.level for seat in (await room.stored()).seats]


async def test_the_bot_is_casual_unless_asked(room):
    await room.start(room.ana, room.bot, rules="steal")
    assert await levels(room) == [CASUAL, CASUAL]
    assert "%" in room.text
    assert "sharp" not in room.text


async def test_a_sharp_game_says_so_has_no_odds_and_replays_and_rematches(room):
    await room.start(room.ana, room.bot, rules="steal", level="sharp")
    assert " · sharp" in room.text
    assert "%" not in room.text
    dealt = await room.game()
    await room.restart()
    await room.press(room.ana, "Auto")
    await room.wait(60)

    game = play_out(Game.deal(dealt.rules, 2, dealt.seed), levels=[CASUAL, SHARP])
    assert {choice.seat for choice in game.log if choice.act is Act.TOP} == {1}
    result = text_of(room.newest("Rematch"))
    assert f"Battle {game.battles}" in result
    assert " · sharp" in result
    assert "%" not in result
    replay = private(await room.press(room.ana, "Replay"))
    assert f"{game.battles} battles" in replay
    assert "%" not in replay
    await room.press(room.ana, "Rematch")
    assert await levels(room) == [CASUAL, SHARP]


async def test_the_level_waits_in_an_open_lobby_for_the_rules_and_the_bot(room):
    await room.challenge(room.ben)
    plain = text_of(room.lobby)
    await room.challenge(room.ana, level="sharp")
    assert LUCK in text_of(room.lobby)
    assert text_of(room.lobby).count("\n") == plain.count("\n")
    await room.choose(room.ana, room.lobby, "steal")
    await room.restart()
    await room.press(room.ana, "Add bot")
    await room.press(room.cy, "Join")
    assert "The bot plays **sharp**." in text_of(room.lobby)
    await room.press(room.ana, "Start")
    assert await levels(room) == [CASUAL, SHARP, CASUAL]


async def test_in_a_game_of_luck_it_says_that_it_changes_nothing(room):
    await room.start(room.ana, room.bot, level="sharp")
    assert LUCK in room.text
    assert "50%" in room.text
    await room.flip(room.ana)
    assert "sharp" not in room.text


async def test_without_the_bot_it_says_the_same(room):
    await room.challenge(room.ana, room.ben, rules="steal", level="sharp")
    assert "not in this game, so **sharp** changes nothing" in text_of(room.lobby)
    await room.press(room.ben, "Accept")
    assert await levels(room) == [CASUAL, CASUAL]


async def test_the_rules_teach_counting_only_where_it_pays(room):
    for rules, taught in (("steal", True), ("battle", False)):
        text = private(await room.slash(room.ana, "rules", rules=rules))
        assert ("least likely to turn next" in text) is taught
