import pytest

from bot.play.limits import CHALLENGES_A_MINUTE, OPEN_LOBBIES
from tests.room import controls_of, labels_of, private, text_of


async def test_a_challenge_pings_the_opponent_and_accepting_pings_the_host(room):
    lobby = (await room.challenge(room.ana, room.ben)).response
    assert labels_of(lobby) == ["Accept", "Decline", "Rules", "Cancel"]
    assert room.pinged() == [room.ben.id]

    await room.press(room.ben, "Accept")
    assert room.table.id > lobby.id
    assert room.title == "Battle 1"
    assert "Press **Flip**" in room.text
    assert room.pinged() == [room.ben.id, room.ana.id]
    assert labels_of(room.now(lobby)) == []


async def test_a_lobby_says_its_rules_and_estimates_each_length(room):
    await room.challenge(room.ana, room.ben, rules="razboi")
    assert "a war takes as many cards as the tied rank" in text_of(room.lobby)
    full, quick, _ = (option["description"] for option in controls_of(room.lobby)[-1]["options"])
    assert 60 <= int(full.split()[1]) <= 130  # the mean is 119, and the median lower
    assert quick.startswith("About 26 battles: 2 min")


@pytest.mark.parametrize(("who", "label"), [("ben", "Decline"), ("ana", "Cancel")])
async def test_declining_or_cancelling_closes_the_lobby(room, who, label):
    lobby = (await room.challenge(room.ana, room.ben)).response
    await room.press(getattr(room, who), label)
    assert label.lower() in text_of(room.now(lobby))
    assert labels_of(room.now(lobby)) == []


async def test_a_lobby_expires_after_ten_minutes(room):
    lobby = (await room.challenge(room.ana, room.ben)).response
    await room.wait(598)
    assert "Accept" in labels_of(room.now(lobby))
    await room.wait(3)
    assert "expired" in text_of(room.now(lobby))


@pytest.mark.parametrize(
    ("who", "label", "cause"),
    [
        ("cy", "Accept", "for someone else"),
        ("cy", "Decline", "for someone else"),
        ("ben", "Cancel", "Only the host"),
        ("ana", "Accept", "You are the host"),
        ("ana", "Decline", "You are the host"),
    ],
)
async def test_a_press_that_is_not_theirs_is_refused(room, who, label, cause):
    await room.challenge(room.ana, room.ben)
    before = text_of(room.lobby)
    assert cause in private(await room.press(getattr(room, who), label))
    assert text_of(room.lobby) == before


async def test_a_challenge_that_makes_no_sense_is_refused(room):
    ana, ben = room.ana, room.ben
    robot = room.server.add_member(room.env.create_user("Robot", bot=True))
    assert "cannot challenge yourself" in private(await room.challenge(ana, ben, ana))
    assert "**Robot** is a bot" in private(await room.challenge(ana, robot))
    assert "**Ben** twice" in private(await room.challenge(ana, ben, ben))
    assert "no rules called **poker**" in private(await room.challenge(ana, ben, rules="poker"))
    assert room.posts == []


async def test_crossed_challenges_give_one_game(room):
    await room.challenge(room.ana, room.ben)
    assert "already challenged you" in private(
        await room.challenge(room.ben, room.ana, rules="steal")
    )
    await room.challenge(room.ben, room.ana)
    assert [labels_of(post)[:1] for post in room.posts] == [[], ["Flip"]]


async def test_someone_who_does_not_answer_is_pinged_once_and_never_blocked(room):
    for _ in range(4):
        await room.challenge(room.ana, room.ben)
    assert room.pinged() == [room.ben.id]
    assert sum("Accept" in labels_of(post) for post in room.posts) == 1
    await room.start(room.ben, room.cy)
    assert room.title == "Battle 1"


async def test_a_party_starts_when_all_have_answered(room):
    await room.challenge(*room.members)
    await room.press(room.ben, "Accept")
    await room.press(room.cy, "Decline")
    assert len(room.posts) == 1
    await room.press(room.dee, "Accept")
    assert room.text.count("17 cards") == 3
    assert "Cy" not in room.text


async def test_the_host_can_start_with_two(room):
    await room.challenge(*room.members)
    assert "Start" not in labels_of(room.lobby, enabled=True)
    await room.press(room.cy, "Accept")
    assert "Only the host" in private(await room.press(room.cy, "Start"))
    await room.press(room.ana, "Start")
    assert room.text.count("26 cards") == 2


async def test_a_fourth_player_starts_an_open_lobby(room):
    await room.challenge(room.ana)
    for member in (room.ben, room.cy):
        await room.press(member, "Join")
    await room.press(room.cy, "Leave")
    await room.press(room.dee, "Join")
    assert len(room.posts) == 1
    await room.press(room.cy, "Join")
    assert room.text.count("13 cards") == 4


async def test_hosting_passes_on_when_the_host_leaves(room):
    lobby = (await room.challenge(room.ana)).response
    await room.press(room.ben, "Join")
    await room.press(room.ana, "Leave")
    assert "**Ben** · host" in text_of(room.lobby)
    await room.press(room.ben, "Leave")
    assert "closed" in text_of(room.now(lobby))


async def test_the_bot_can_be_challenged_or_added(room):
    await room.challenge(room.ana, room.bot)
    assert [post.embeds[0].title for post in room.posts] == ["Battle 1"]

    await room.challenge(room.ben)
    await room.press(room.ben, "Add bot")
    assert "Unranked" in text_of(room.lobby)
    assert "Add bot" not in labels_of(room.lobby, enabled=True)
    await room.press(room.ben, "Start")
    assert "Waiting for **Ben** to flip" in room.text


async def test_new_terms_are_put_again_to_those_who_had_accepted(room):
    await room.challenge(room.ana, room.ben, room.cy)
    await room.press(room.ben, "Accept")
    stale = controls_of(room.lobby)[0]["custom_id"]
    assert "Only the host" in private(await room.choose(room.ben, room.lobby, "steal"))

    calls = len(room.env.http_requests)
    await room.choose(room.ana, room.lobby, "steal")
    await room.choose(room.ana, room.lobby, "quick")
    assert room.pinged(calls) == [room.ben.id]
    assert "**Ben** · invited" in text_of(room.lobby)
    assert "changed the rules" in private(await room.forge(room.cy, stale))

    await room.press(room.cy, "Accept")
    await room.press(room.ben, "Accept")
    assert "Steal War · Quick: 26 battles" in room.text


async def test_taking_a_seat_withdraws_a_member_from_other_lobbies(room):
    joined = (await room.challenge(room.cy)).response
    await room.press(room.ben, "Join")
    hosted = (await room.challenge(room.ben, room.dee)).response
    await room.start()
    assert "Ben" not in text_of(room.now(joined))
    assert labels_of(room.now(hosted)) == []


async def test_a_seated_member_may_resume_or_leave_and_play(room):
    await room.start()
    await room.flip()
    offer = await room.challenge(room.ana, room.cy)
    assert offer.ephemeral
    assert labels_of(offer.response) == ["Resume", "Leave and play"]

    resumed = (await room.press(room.ana, "Resume", offer.response)).response
    assert resumed.id == room.table.id

    await room.press(room.ana, "Leave and play", offer.response)
    assert "**Ben** wins the game! **Ana** surrendered" in text_of(room.now(resumed))
    assert set(room.pinged()[-2:]) == {room.ben.id, room.cy.id}
    await room.press(room.cy, "Accept")
    assert "Cy" in room.text


async def test_leaving_the_bot_records_nothing(room):
    old = await room.start(room.ben, room.bot)
    await room.flip(room.ben)
    await room.challenge(room.ana, room.ben)
    offer = (await room.press(room.ben, "Accept")).response
    await room.press(room.ben, "Leave and play", offer)
    assert "no result" in text_of(room.now(old))
    assert "Ana" in room.text
    assert "not finished a game" in private(await room.slash(room.ben, "history"))


async def test_nobody_gives_up_a_game_for_a_lobby_that_has_closed(room):
    await room.start()
    await room.challenge(room.cy, room.ben)
    offer = (await room.press(room.ben, "Accept")).response
    await room.press(room.cy, "Cancel")
    assert "closed" in private(await room.press(room.ben, "Leave and play", offer))
    assert (await room.game(room.ben)).outcome is None


async def test_a_rematch_has_the_same_players_and_rules(room):
    await room.start(rules="razboi", length="quick")
    await room.flip()
    await room.surrender(room.ana)
    assert "Only that game's players" in private(await room.press(room.cy, "Rematch"))

    await room.press(room.ben, "Rematch")
    assert f"**Ben** challenges {room.ana.mention} to a rematch" in text_of(room.lobby)
    await room.press(room.ana, "Rematch")
    assert room.title == "Battle 1"
    assert "Război · Quick" in room.text


async def test_lobbies_without_end_meet_a_limit(room):
    guests = [room.server.add_member(room.env.create_user(f"G{n}")) for n in range(OPEN_LOBBIES)]
    for guest in guests:
        await room.challenge(room.ana, guest)
    assert "5 challenges open" in private(await room.challenge(room.ana, room.ben))

    for _ in range(CHALLENGES_A_MINUTE):
        await room.challenge(room.ben, room.cy)
    assert "30 challenges a minute" in private(await room.challenge(room.ben, room.cy))
    await room.wait(61)
    assert not (await room.challenge(room.ben, room.cy)).ephemeral


async def test_a_second_press_of_rematch_keeps_the_lobby(room):
    await room.win(room.ana, room.ben)
    lobby = (await room.press(room.ana, "Rematch")).response
    assert "You are the host" in private(await room.press(room.ana, "Rematch"))
    assert room.lobby.id == lobby.id
