"""Tables in threads, as members meet them."""

import pytest
import simcord
from discord import PermissionOverwrite, Permissions

from bot.features.threads.creating import lacking_for_threads
from bot.features.threads.pages import thread_name
from bot.model.table import Closing, FlipMode
from bot.play.refusals import Reason
from bot.play.tables.view import table_view
from bot.ui.tables import endings
from bot.ui.tables.shown import names_at
from tests.room import labels_of, private, refusal, text_of


def threads_of(room):
    found = (
        room.env.backend.channels[key] for key in room.env.backend.guilds[room.server.id].thread_ids
    )
    return [room.moved_to(simcord.ChannelHandle(room.env, room.server, each)) for each in found]


def said_in(room):
    """Without Discord's own note of a new thread."""
    return [text_of(post) for post in room.posts if not post.is_system()]


def link_to(room):
    return f"/channels/{room.server.id}/{room.channel.id}/{room.table.id})"


@pytest.fixture
async def thread(room):
    """Where Ana and Ben are playing."""
    await room.slash(room.ana, "settings", threads=True)
    await room.challenge(room.ana, room.ben)
    await room.press(room.ben, "Accept")
    (thread,) = threads_of(room)
    await room.stack(room.ana, "A K Q J | 2 3 4 5")
    return thread


async def test_threads_are_off_at_first(room):
    at_first = (await room.slash(room.ana, "settings")).response.embeds[0].fields
    await room.start()
    assert threads_of(room) == []
    for on in (True, False):
        answer = (await room.slash(room.ana, "settings", threads=on)).response
        assert (answer.embeds[0].fields != at_first) is on


async def test_the_commands_work_in_the_thread(room, thread):
    await thread.slash(room.ana, "flip")
    await thread.slash(room.ben, "flip")
    assert (await thread.view()).game.battles == 1
    await thread.slash(room.ana, "auto")
    assert await thread.modes() == [FlipMode.AUTO, FlipMode.HAND]
    assert "Flip" in labels_of((await thread.slash(room.ben, "table")).response)
    assert link_to(thread) in private(await thread.slash(room.cy, "table"))
    assert refusal(await thread.slash(room.cy, "flip")) is Reason.NO_GAME
    await thread.surrender(room.ben)
    assert await thread.winner() is room.ana
    (starter,), view = said_in(room), await thread.view()
    assert f"**Ana** and **Ben** · {endings.headline(view, names_at(view))}" in starter


async def test_from_the_channel_they_answer_in_private_with_the_way_there(room, thread):
    assert link_to(thread) in private(await room.slash(room.ana, "flip"))
    battle = private(await room.slash(room.ben, "flip"))
    assert "Battle 1" in battle
    assert link_to(thread) in battle
    assert (await thread.view()).game.battles == 1
    for member in (room.ana, room.cy):
        assert link_to(thread) in private(await room.slash(member, "table"))
    await room.surrender(room.ben)
    await room.wait(10)  # with no press in the thread, its edits are paced
    assert await thread.winner() is room.ana
    assert len(said_in(room)) == 1


@pytest.mark.parametrize("inside", [True, False])
async def test_a_seat_holds_in_the_thread_and_in_its_channel(room, thread, inside):
    here = thread if inside else room
    question = (await here.challenge(room.ana, room.bot)).response
    assert (question.ephemeral, labels_of(question)) == (True, ["Resume", "Leave and play"])
    await here.slash(room.ana, "endgame", member=room.ben)
    assert (await thread.view()).closing is Closing.MODERATOR
    assert endings.headline(await thread.view(), []) in said_in(room)[0]


async def test_a_rematch_stays_in_the_thread(room, thread):
    await thread.flip()
    await thread.surrender(room.ben)
    await thread.press(room.ben, "Rematch")
    await thread.press(room.ana, "Accept")
    await thread.slash(room.ana, "flip")
    view = await thread.view()
    assert (view.over, view.shown_in, view.game.due) == (False, thread.channel.id, (0,))
    assert len(said_in(room)) == len(threads_of(room)) == 1


async def test_the_panel_starts_a_game_in_a_thread_and_stays(room):
    await room.slash(room.ana, "settings", threads=True)
    await room.slash(room.ana, "panel")
    await room.press(room.ben, "Play the bot")
    (thread,) = threads_of(room)
    await thread.flip(room.ben)
    assert (await thread.view()).game.step == 1
    assert link_to(thread) in private(await room.slash(room.ben, "table"))
    assert "Play the bot" in labels_of(room.posts[0])


async def test_turning_threads_off_moves_no_table(room, thread):
    await room.slash(room.ana, "settings", threads=False)
    await thread.flip()
    await room.start(room.cy, room.bot)
    assert (await thread.view()).game.battles == len(threads_of(room)) == 1


async def test_settings_name_what_threads_lack_and_play_stays(room):
    closed = {room.bot: PermissionOverwrite(create_public_threads=False)}
    there = room.moved_to(room.server.create_text_channel("closed", overwrites=closed))
    assert "⚠️" not in private(await there.slash(room.ana, "settings"))
    answer = private(await there.slash(room.ana, "settings", threads=True))
    (lacking,) = lacking_for_threads(~Permissions(create_public_threads=True))
    assert lacking in answer.partition("⚠️")[2]
    assert "Flip" in labels_of((await there.challenge(room.ana, room.bot)).response)


async def test_a_threads_name_fits_however_long_the_names(thread):
    view = table_view(await thread.stored())
    seats = [s._replace(member=s.member._replace(name="🂡" * 32)) for s in view.seats]
    assert 98 <= len(thread_name(view._replace(seats=seats)).encode("utf-16-le")) / 2 <= 100
