"""Monthly seasons, and a season's trophy. The simulator's clock starts on 1 January 2026."""

from discord import PermissionOverwrite

from bot.features.seasons.pages import CANNOT_POST, NO_SCHEDULE, Leaders, season_page
from bot.play.clock import DAY
from bot.ui.records.boards import CORE_BOARDS
from tests.room import Room, private, text_of
from tests.wording import says

FEBRUARY = 1_769_904_000


def with_no_winners(season):
    return season_page(season, Leaders(CORE_BOARDS[0], [])).embeds[0]


def announced(room):
    """Return the number of each season whose end has been announced in the room."""
    seasons = {with_no_winners(season).title: season for season in range(1, 10)}
    titles = (embed.title for post in room.posts for embed in post.embeds)
    return [seasons[title] for title in titles if title in seasons]


async def season(room):
    return (await room.services.servers.settings(room.server.id)).season


async def is_a_winner(room, member):
    return "🌟" in text_of((await room.slash(member, "stats")).response)


async def until_just_before_february(room):
    await room.restart(down_for=31 * DAY - 10)


async def test_midnight_ends_the_season_of_the_server_that_chose_it(room):
    elsewhere, news = Room.furnish(room.env), room.moved_to(room.server.create_text_channel("news"))
    await room.slash(room.ana, "settings", seasons="monthly")
    text = private(await news.slash(room.ana, "settings", seasons="monthly"))
    assert f"<t:{FEBRUARY}:R>" in text
    assert f"<#{news.channel.id}>" in text
    for each in (room, elsewhere):
        await each.win(each.ana, each.ben)
    await until_just_before_february(room)
    assert await season(room) == 1
    await room.wait(15)
    await room.restart()
    assert [announced(each) for each in (news, room, elsewhere)] == [[1], [], []]
    assert "🥇 Ana · 1 win" in text_of(news.posts[-1])
    assert (await season(room), await season(elsewhere)) == (2, 1)
    assert [await is_a_winner(room, each) for each in (room.ana, room.ben)] == [True, False]
    assert not await is_a_winner(elsewhere, elsewhere.ana)


async def test_an_outage_of_months_ends_one_season_and_the_next_first_another(room):
    await room.slash(room.ana, "settings", seasons="monthly")
    await room.restart(down_for=130 * DAY)  # to 11 May
    await room.restart(down_for=20 * DAY)
    assert announced(room) == [1]
    await room.restart(down_for=DAY)
    assert announced(room) == [1, 2]
    assert room.posts[-1].embeds[0].description == with_no_winners(2).description


async def test_newseason_crowns_all_who_are_level_and_leaves_the_date(room):
    await room.slash(room.ana, "settings", seasons="monthly")
    for winner in (room.ana, room.ben, room.ana, room.ben, room.cy):
        await room.win(winner, room.dee)
    question = (await room.slash(room.ana, "newseason")).response
    await room.press(room.ana, "New season", question)
    await room.press(room.ana, "Yes, end season 1", question)
    assert [await is_a_winner(room, each) for each in room.members] == [True, True, False, False]
    await room.wait(10)  # for its post's turn in the channel, lest the next overtake it
    await room.restart(down_for=31 * DAY)
    assert announced(room) == [1, 2]


async def test_going_back_to_manual_calls_it_off(room):
    await room.slash(room.ana, "settings", seasons="monthly")
    answer = private(await room.slash(room.ana, "settings", seasons="manual"))
    assert NO_SCHEDULE in answer
    await room.restart(down_for=40 * DAY)
    await room.slash(room.ana, "settings", seasons="monthly")
    await room.wait(5)
    assert (await season(room), announced(room)) == (1, [])


async def test_a_season_ends_though_its_channel_is_gone_or_closed(room):
    elsewhere = Room.furnish(room.env)
    closed = {elsewhere.bot: PermissionOverwrite(send_messages=False)}
    muted = elsewhere.moved_to(elsewhere.server.create_text_channel("muted", overwrites=closed))
    gone = room.moved_to(room.server.create_text_channel("gone"))
    for each in (gone, muted):
        await each.slash(each.ana, "settings", seasons="monthly")
    assert not says(private(await room.slash(room.ana, "settings")), CANNOT_POST)
    room.env.backend.delete_channel(gone.channel.id)
    await room.env.settle()
    for each in (room, elsewhere):
        assert says(private(await each.slash(each.ana, "settings")), CANNOT_POST)
    await room.restart(down_for=31 * DAY)
    await room.wait(5)
    assert (await season(room), await season(elsewhere)) == (2, 2)
    assert announced(room) == announced(muted) == []
    assert await room.services.messages.unshown(room.services.sender.kinds) == []


async def test_a_server_that_removed_the_bot_is_told_nothing_and_then_forgotten(room):
    await room.slash(room.ana, "settings", seasons="monthly")
    await room.win(room.ana, room.ben)
    await until_just_before_february(room)
    room.env.backend.remove_guild(room.server.id)
    await room.env.settle()
    calls = len(room.env.http_requests)
    await room.wait(15)
    assert (await season(room), room.env.http_requests[calls:]) == (2, [])

    async def rows():
        tables = ("schedules", "trophies", "servers")
        return [
            await room.services.db.live.value(f"SELECT count(*) FROM {each}") for each in tables
        ]

    assert await rows() == [1, 1, 1]
    await room.restart(down_for=30 * DAY)
    await room.wait(5)
    assert await rows() == [0, 0, 0]
