"""Members' text stays text, wherever it is written."""

import re

import pytest

from bot.ui.text import escaped, plain
from tests.room import Room, controls_of, text_of

NAMES = [
    "_sam_",
    "[a](https://b.c) [d](e)",
    "@everyone <@1> <t:1:R>",
    "# \u202egnp.exe\u2066 {0}",
    "﷽" * 32,
    "*" * 32,
]


def unescaped(text):
    return re.sub(r"\\(.)", r"\1", text)


@pytest.mark.parametrize("name", NAMES)
async def test_a_name_shows_as_typed_everywhere_and_pings_nobody(room, name):
    room = Room.furnish(room.env, names=[name] * 4)
    host, *guests = room.members
    await room.slash(host, "houserules save", name=name, base="steal")
    await room.start(*room.members, rules=plain(name))
    shown = [room.table, (await room.slash(host, "rules")).response]
    for member in room.members:
        await room.press(member, "Auto")
    await room.wait(60)
    for command in ("leaderboard", "stats", "history", "replay"):
        shown.append((await room.slash(host, command)).response)
    await room.press(host, "Rematch")
    shown.append((await room.press(guests[0], "Cancel")).response)

    for message in (*shown, *room.posts):
        markup = text_of(message)
        for embed in message.embeds:  # Discord reads no markup in a footer
            markup = markup.replace(embed.footer.text or "", "")
        assert plain(name) in unescaped(markup)
        assert not re.search("[\u202e\u2066]", text_of(message))
        assert escaped(name) == name or plain(name) not in markup
    assert plain(name) in [option["label"] for option in controls_of(room.lobby)[-2]["options"]]
    assert set(room.pinged()) == {member.id for member in room.members}


def test_escaping_drops_control_characters_and_nothing_else():
    assert escaped("a\u202eb\nc_👩\u200d💻") == "abc\\_👩\u200d💻"
    assert escaped("\u202e") == "(no name)"
