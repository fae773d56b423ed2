"""What tournaments add to `/surrender` and `/stats`."""

from bot.features.tournaments import titles
from bot.model.member import Person
from bot.play.records.stats import stats_of
from bot.store import members
from bot.ui.controls import Action, custom_id, read_custom_id
from tests.cogs.reading import numbers_in, stats_text
from tests.room import controls_of, private


async def test_surrender_asks_which_game_of_a_member_who_has_two(room):
    await room.start(room.ana, room.dee)
    casual = await room.table_id(room.ana)
    await room.slash(room.ana, "tournament create")
    for member in (room.ben, room.cy):
        await room.press(member, "Join")
    await room.press(room.ana, "Start")

    asked = await room.slash(room.ana, "surrender")
    assert all(name in private(asked) for name in ("Ben", "Cy", "Dee"))
    offered = [read_custom_id(each["custom_id"]) for each in controls_of(asked.response)]
    assert offered[1] == (Action.ASK_SURRENDER, [str(casual)])
    confirmation = await room.ana.click(
        asked.response, custom_id=custom_id(Action.ASK_SURRENDER, casual)
    )
    assert [name in private(confirmation) for name in ("Ben", "Dee")] == [False, True]
    await room.press(room.ana, "Surrender", confirmation.response)
    assert await room.table_id(room.ana) is None
    assert await room.services.db.live.value("SELECT count(taken_in) FROM seats") == 3


async def test_stats_count_the_titles_of_all_time(room):
    await room.win(room.ana, room.ben)
    async with room.services.db.transaction() as sql:
        ana = await members.find(sql, room.server.id, room.ana.id)
        for season in (1, 2):
            await titles.add(sql, room.server.id, [0, season], ana)
    ana, ben = (Person(each.id, each.name) for each in (room.ana, room.ben))
    (line,) = (await stats_of(room.services, room.server.id, ana, ana)).feature_lines
    assert numbers_in(line) == {2}
    assert line in await stats_text(room, room.ana)
    assert not (await stats_of(room.services, room.server.id, ben, ben)).feature_lines
