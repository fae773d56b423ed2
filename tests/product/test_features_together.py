"""What members see where several features meet."""

import re

from bot.features.tournaments import titles
from bot.model.member import Person
from bot.play.members.export import export
from bot.store import members
from tests.cogs.reading import board_text, line_with, numbers_in
from tests.room import controls_of, labels_of, text_of


async def test_the_board_menu_and_the_command_keep_the_order_of_release_1_1_0(room):
    order = ["wins", "rate", "streak", "wars", "pot", "daily", "titles"]
    board = (await room.slash(room.ana, "leaderboard")).response
    menu = next(each for each in controls_of(board) if "options" in each)
    assert [option["value"] for option in menu["options"]] == order
    command = room.services.client.tree.get_command("leaderboard")
    assert [choice.value for choice in command.get_parameter("board").choices] == order


async def test_titles_are_ranked_by_season_and_are_in_the_privacy_file(room):
    async def crown(*champions, season):
        async with room.services.db.transaction() as sql:
            for each in champions:
                member = await members.remember(sql, room.server.id, Person(each.id, each.name))
                await titles.add(sql, room.server.id, [0, season], member)

    async def board(**options):
        text = await board_text(room, board="titles", **options)
        return re.findall(r"#(\d)\*\* . (\w+) · \D*(\d)", text)

    await crown(room.ana, room.ben, room.ben, season=1)
    question = (await room.slash(room.ana, "newseason")).response
    for label in ("New season", "Yes, end season 1"):
        await room.press(room.ana, label, question)
    leader = line_with(text_of(room.posts[-1]), room.services.boards["titles"].label)
    assert ("Ben" in leader, "Ana" in leader, numbers_in(leader)) == (True, False, {2})
    await crown(room.ana, season=2)
    assert await board() == [("1", "Ana", "1")]
    assert await board(season=1) == [("1", "Ben", "2"), ("2", "Ana", "1")]
    assert await board(period="all") == [("1", "Ana", "2"), ("1", "Ben", "2")]
    (server,) = (await export(room.services, room.ben.id))["servers"]
    assert server["titles"] == [{"period": name, "titles": 2} for name in ("all time", "season 1")]


async def test_the_panel_has_every_feature_s_buttons(room):
    await room.slash(room.ana, "panel")
    labels = labels_of(room.posts[-1])
    assert labels == [
        "Play the bot",
        "Find an opponent",
        "Try Strategy War",
        "Daily deal",
        "Leaderboard",
    ]
