"""Who goes on after a bye, a tie, a walkover or a damaged game."""

import json

import pytest

from bot.features.tournaments.bracket import DecidedBy
from bot.features.tournaments.model import PAUSE_SECONDS, Phase
from bot.features.tournaments.pages import entrants as replies
from bot.features.tournaments.pages.bracket import NOTES
from bot.features.tournaments.pages.champion import champion_page
from bot.features.tournaments.pages.table import MUST_CLAIM, WON_TOSS
from bot.features.tournaments.pages.words import NO_CHAMPION
from tests.features.tournaments.cup import AUTO, ROUND
from tests.room import labels_of, private
from tests.wording import says


async def test_a_bye_alone_crowns_nobody(room, cup):
    await cup.start(room.ana, room.ben, room.cy, seats=2)
    ((_, players),) = await cup.pairings()
    resting = next(each for each in room.members if each not in players)
    assert says(private(await room.press(resting, "My table")), replies.HAS_BYE)
    await room.wait(ROUND + AUTO)
    assert await cup.phase() is Phase.DESERTED
    assert not cup.announcements
    assert says(room.posts[-1].content, NO_CHAMPION)


async def test_a_tie_is_decided_by_a_coin_toss_that_is_shown(room, cup):
    await cup.start(seats=2)
    (table, players), _ = await cup.pairings()
    await room.stack_table((await room.stored(table)).id, "5 | 5")
    await cup.play_round()
    decided_by, user = (await cup.decisions(0))[0]
    assert decided_by is DecidedBy.TOSS
    assert user in [each.id for each in players]
    assert says(room.now(table).content, WON_TOSS)
    assert says(cup.text, NOTES[DecidedBy.TOSS])


@pytest.mark.parametrize("claimed", [True, False])
async def test_a_walkover_is_for_a_player_who_turns_up(room, cup, claimed):
    await cup.start(seats=2)
    (table, (quitter, other)), _ = await cup.pairings()
    await room.press(quitter, "Flip", table)
    await room.surrender(quitter)
    ping = room.posts[-1]
    assert f"<@{other.id}>" in ping.content
    for message in (ping, room.now(table)):
        assert says(message.content, MUST_CLAIM)
        assert "My table" in labels_of(message)
    if claimed:
        assert says(private(await room.press(other, "My table", ping)), replies.GOES_ON)
    await room.wait(ROUND + AUTO)
    assert (await cup.decisions())[0] == (
        (DecidedBy.WALKOVER, other.id) if claimed else (DecidedBy.NOBODY, None)
    )
    assert await cup.phase() is (Phase.WON if claimed else Phase.DESERTED)


async def test_endgame_tosses_a_coin_among_those_who_pressed(room, cup):
    await cup.start(room.ben, room.cy, room.dee)
    ((table, (*present, absent)),) = await cup.pairings()
    for player in present:
        await room.press(player, "Flip", table)
    await room.slash(room.ana, "endgame", member=absent)
    ((decided_by, user),) = await cup.decisions()
    assert decided_by is DecidedBy.TOSS
    assert user in [each.id for each in present]
    (post,) = cup.announcements
    assert named_in(room, post) == {each.id for each in present}

    state = json.loads(await room.services.db.live.value("SELECT state FROM tournaments"))
    (((pairing,), _byes),) = state["rounds"]
    pairing[-1] = pairing[-1][:2]  # its decision, as release 1.1.0 stored one
    await room.services.db.write("UPDATE tournaments SET state = ?", json.dumps(state))
    assert named_in(room, champion_page(await cup.stored(), pictures=False)) == {user}


def named_in(room, post):
    return {each.id for each in room.members if each.name in post.embeds[0].description}


@pytest.mark.parametrize(
    "damage", ["UPDATE tables SET state = '{' WHERE id = ?", "DELETE FROM tables WHERE id = ?"]
)
async def test_a_damaged_game_is_decided_by_lot(room, cup, errors, damage):
    await cup.start(seats=2)
    (lost, unlucky), (sound, players) = await cup.pairings()
    await room.services.db.write(damage, (await room.stored(lost)).id)
    room.services.live_tables.reread()
    for player in players:
        await room.press(player, "Auto", sound)
    await room.wait(ROUND + PAUSE_SECONDS + 5)
    decided_by, user = (await cup.decisions(0))[0]
    assert decided_by is DecidedBy.LOT
    assert user in [each.id for each in unlucky]
    assert (await cup.stored()).rounds[-1].is_final
    errors.clear()


async def test_a_mended_game_stalls_no_bracket(room, cup, errors):
    await cup.start(seats=2)
    (lost, unlucky), (sound, players) = await cup.pairings()
    db, key = room.services.db, (await room.stored(lost)).id
    state = await db.live.value("SELECT state FROM tables WHERE id = ?", key)
    await db.write("UPDATE tables SET state = '{' WHERE id = ?", key)
    room.services.live_tables.reread()
    await room.press(unlucky[0], "Flip", lost)
    errors.clear()
    await db.write("UPDATE tables SET state = ? WHERE id = ?", state, key)
    await room.restart()
    for player in players:
        await room.press(player, "Auto", sound)
    await room.wait(AUTO + PAUSE_SECONDS)
    assert (await cup.stored()).rounds[-1].is_final
