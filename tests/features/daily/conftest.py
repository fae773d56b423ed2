"""A second server for the daily deal, which is the same everywhere."""

import pytest

from tests.room import Room

pytest.register_assert_rewrite("tests.features.daily.playing")


@pytest.fixture
async def abroad(room):
    """A second server, with the same members."""
    server = room.env.create_guild()
    members = [server.add_member(member.user) for member in room.members]
    return Room(room.env, server.create_text_channel("general"), members)
