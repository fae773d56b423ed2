import pytest

from bot.play.house import MAX_HOUSE_RULES
from tests.room import controls_of, private, text_of


async def save(room, name, **options):
    return private(await room.slash(room.ana, "houserules save", name=name, **options))


async def suggested(room, command, option, typed=""):
    choices = await room.ana.autocomplete(room.channel, command, option, typed)
    return [choice["name"] for choice in choices]


async def test_rules_are_those_asked_for_else_the_table_s_else_the_default(room):
    await room.slash(room.ana, "settings", rules="battle")
    await room.start(rules="razboi")
    assert "Gary Philippy" in private(await room.slash(room.ana, "rules", rules="Steal War"))
    assert "you take all 20 cards" in private(await room.slash(room.ana, "rules"))
    default = private(await room.slash(room.cy, "rules"))
    assert "you take all 10 cards" in default
    assert "With three or four: one card face down" in default


async def test_a_lobby_s_rules_button_fits_its_size(room):
    await room.challenge(*room.members, rules="battle")
    assert "each fighter lays one card face down" in private(await room.press(room.dee, "Rules"))


async def test_help_names_every_other_command(room):
    text = private(await room.slash(room.ben, "help"))
    names = {command.qualified_name for command in room.env.bot.tree.walk_commands()}
    assert {name for name in names if f"`/{name}" not in text} == {"help"}


async def test_house_rules_are_saved_offered_played_and_deleted(room):
    assert "three cards face down in a war; aces are low" in await save(
        room, "Friday", face_down="3", ace="low"
    )
    assert await suggested(room, "challenge", "rules", "fri") == ["Friday"]
    await room.slash(room.ana, "settings", rules="friday")
    await room.start(piles="A 3 | 2 4")

    deleted = private(await room.slash(room.ana, "houserules delete", name="FRIDAY"))
    assert "default is Classic again" in deleted
    assert await suggested(room, "houserules delete", "name") == []
    await room.flip()
    assert "2 beats ace" in room.text


async def test_saving_under_a_known_name_changes_only_what_is_given(room):
    await save(room, "Friday", ace="low")
    assert "aces are low; two jokers" in await save(room, "friday", jokers="on")
    assert await suggested(room, "houserules delete", "name") == ["friday"]


@pytest.mark.parametrize(
    ("name", "options", "answer"),
    [
        ("Thief", {"steal": "on"}, "Stealing needs a won pile"),
        ("Thief", {"base": "steal", "turns": "together"}, "Stealing needs a won pile"),
        ("Steal war", {}, "is a preset"),
        ("x" * 33, {}, "1 to 32"),
        ("\u202e", {}, "1 to 32"),
        ("Thief", {"base": "poker"}, "no rules called"),
    ],
)
async def test_house_rules_that_cannot_be_are_refused(room, name, options, answer):
    assert answer in await save(room, name, **options)
    assert await suggested(room, "houserules delete", "name") == []


async def test_a_fixed_pickup_order_comes_with_a_warning(room):
    assert "round for ever" in await save(room, "Loop", pickup="high-first")
    assert "round for ever" not in await save(room, "Safe", pickup="won-pile")


async def test_25_house_rules_fit_a_lobby_and_a_26th_is_refused(room):
    for number in range(MAX_HOUSE_RULES):
        await save(room, f"House {number:02}")
    assert "which is the limit" in await save(room, "One more")
    assert "Saved" in await save(room, "House 03", jokers="on")
    await room.challenge(room.ana)
    assert [len(each["options"]) for each in controls_of(room.lobby)[-3:]] == [25, 4, 3]
    await room.choose(room.ana, room.lobby, "House 24")
    assert "**House 24**" in text_of(room.lobby)
