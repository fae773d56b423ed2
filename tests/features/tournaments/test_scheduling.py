"""Set starts and weekly nights, as their organiser and their entrants meet them."""

import asyncio

import pytest

from bot.features.tournaments.controls import TournamentReason
from bot.features.tournaments.feature import TOURNAMENTS
from bot.features.tournaments.model import Phase, TournamentTopic
from bot.features.tournaments.pages import news
from bot.features.tournaments.pages.bracket import STARTS_LATE
from bot.features.tournaments.pages.nights import NEWS, night_page
from bot.features.tournaments.pages.words import WHY_CALLED_OFF, full_date
from bot.features.tournaments.schedule import nights
from bot.features.tournaments.schedule.feature import SCHEDULING
from bot.model.place import Place
from bot.play.clock import DAY, HOUR, MINUTE
from bot.store import members
from tests.features.tournaments.weeks import FRIDAY, LEAD, WEEK, Weeks
from tests.standin import until
from tests.wording import says


@pytest.fixture
async def weeks(bot, clock, channel):
    return await Weeks(bot, clock, channel).begin()


def dated(moment):
    return f"<t:{moment:.0f}:F>"


async def show(weeks):
    return (await weeks.players[0].slash(weeks.channel, "tournament show")).text


async def test_the_time_zone_is_suggested_checked_and_moves_a_weekly_night(weeks, channel):
    assert (await weeks.mia.suggestions(channel, "settings", timezone="rome"))[0] == "Europe/Rome"
    assert len(await weeks.mia.suggestions(channel, "settings", timezone="")) == 25
    refused = await weeks.mia.slash(channel, "settings", timezone="Atlantis")
    assert says(refused.text, TournamentReason.UNKNOWN_ZONE.value)
    created = await weeks.create()
    assert dated(FRIDAY) in created.text
    assert "Europe/Berlin" in created.text
    assert "Europe/London" in (await weeks.mia.slash(channel, "settings", timezone="LONDON")).text
    assert dated(FRIDAY + HOUR) in await show(weeks)


async def test_create_says_no_with_its_reasons(weeks, channel):
    for options, reason in [
        ({"starts": 5, "time": "8pm"}, TournamentReason.TWO_STARTS),
        ({"day": "friday"}, TournamentReason.NEEDS_A_TIME),
        ({"weekly": True, "starts": 5}, TournamentReason.TWO_STARTS),
        ({"weekly": True}, TournamentReason.NEEDS_A_TIME),
        ({"time": "8"}, TournamentReason.TIME_AMBIGUOUS),
        ({"time": "8am"}, TournamentReason.TIME_PAST),
        ({"ping": channel.server.everyone}, TournamentReason.PING_EVERYONE),
    ]:
        asked = await weeks.mia.slash(channel, "tournament create", **options)
        assert says(asked.text, reason.value), options
    for options in ({"weekly": True, "time": "11pm"}, {"ping": weeks.role}):
        asked = await weeks.players[0].slash(channel, "tournament create", **options)
        assert "Manage Server" in asked.text
    assert channel.messages == []
    await weeks.create()
    assert says((await weeks.create()).text, TournamentReason.NIGHT_EXISTS.value)
    later = await weeks.create(weekly=False, day="saturday")
    assert says(later.text, TournamentReason.NIGHT_IN_THE_WAY.value)


@pytest.mark.parametrize(
    ("back_after", "starts_after"),
    [(-HOUR, 0), (2 * MINUTE, 7 * MINUTE), (59 * MINUTE, 64 * MINUTE)],
)
async def test_an_outage_only_delays_a_start_that_it_covers(weeks, back_after, starts_after):
    sign_up = (await weeks.create(weekly=False)).message
    ana, ben, *_ = weeks.players
    await ana.press(sign_up, "Join")
    await weeks.down_until(FRIDAY + back_after)
    assert says(sign_up.text, STARTS_LATE) == bool(starts_after)
    await ben.press(sign_up, "Join")
    await weeks.skip_to(FRIDAY + starts_after - 5 * MINUTE)
    await weeks.skip_to(FRIDAY + starts_after - 10)
    assert (ana.pings, weeks.offering("Flip")) == (1, [])
    await until(lambda: weeks.offering("Flip"), timeout=25)


async def test_a_start_waits_while_the_gateway_is_cut(weeks, discord):
    await weeks.create()
    sign_up = await weeks.sign_up(FRIDAY, weeks.players)
    await weeks.skip_to(FRIDAY - 5 * MINUTE)
    await weeks.skip_to(FRIDAY - 20)
    discord.gateway.reachable.clear()
    discord.gateway.drop()
    await asyncio.sleep(90)
    discord.gateway.reachable.set()
    await until(lambda: says(sign_up.text, STARTS_LATE), timeout=200)
    assert not weeks.offering("Flip")


async def test_after_a_longer_outage_the_night_is_skipped_and_its_entrants_are_told(weeks):
    await weeks.create()
    await weeks.sign_up(FRIDAY, weeks.players[:3])
    await weeks.down_until(FRIDAY + 61 * MINUTE)
    _, post = weeks.saying(WHY_CALLED_OFF[Phase.MISSED])
    assert dated(FRIDAY + WEEK) in post.text
    assert [player.pings for player in weeks.players] == [1, 1, 1, 0]

    await weeks.down_until(FRIDAY + 2 * WEEK + DAY)
    (post,) = weeks.saying(NEWS[TournamentTopic.NIGHT_MISSED])
    assert dated(FRIDAY + 3 * WEEK) in post.text
    assert weeks.role.pings == 1


async def test_it_stops_after_four_empty_weeks_in_a_row(weeks):
    await weeks.mia.slash(weeks.channel, "settings", timezone="Lagos")  # which has no summer time
    await weeks.create()
    for week in range(6):
        assert not weeks.saying(NEWS[TournamentTopic.NIGHT_LAPSED])
        await weeks.sign_up(FRIDAY + week * WEEK, weeks.players[:1] if week == 1 else ())
        await weeks.go_through(FRIDAY + week * WEEK)
    await weeks.skip_to(FRIDAY + 6 * WEEK - LEAD)
    assert len(weeks.saying(NEWS[TournamentTopic.NIGHT_LAPSED])) == 1
    assert (weeks.offering("Join"), weeks.role.pings) == ([], 6)


async def test_cancel_asks_about_this_week_or_all_and_a_double_press_takes_one_week(weeks, channel):
    await weeks.create()
    ana, mia = weeks.players[0], weeks.mia
    refused = await ana.slash(channel, "tournament cancel")
    assert says(refused.text, TournamentReason.NOT_YOURS_TO_CANCEL.value)
    question = (await mia.slash(channel, "tournament cancel")).shown
    await asyncio.gather(*(mia.press(question, "Yes, only this week") for _ in range(2)))
    assert dated(FRIDAY + WEEK) in await show(weeks)

    for week, answer in ((1, "Yes, only this week"), (2, "Yes, all weeks")):
        sign_up = await weeks.sign_up(FRIDAY + week * WEEK, [ana])
        await mia.press((await mia.press(sign_up, "Cancel")).message, answer)
        await until(lambda n=week: ana.pings == n)
    await weeks.skip_to(FRIDAY + 3 * WEEK - LEAD)
    assert not weeks.offering("Join")
    for topic in (TournamentTopic.NIGHT_SKIPPED, TournamentTopic.NIGHT_STOPPED):
        (post,) = weeks.saying(NEWS[topic])
        assert mia.name in post.text


async def test_the_channel_is_free_until_the_sign_up_for_which_an_idle_one_makes_way(
    weeks, channel
):
    await weeks.create()
    await weeks.skip_to(FRIDAY - 3 * HOUR)
    other = (await weeks.players[0].slash(channel, "tournament create")).message
    await weeks.skip_to(FRIDAY - LEAD)
    assert weeks.offering("Join") == [other]
    night = await nights.in_channel(
        weeks.bot.services.db.live, Place(channel.server.id, channel.id)
    )
    assert full_date(FRIDAY - LEAD) in night_page(night, FRIDAY - LEAD - 1).embeds[0].description
    assert full_date(FRIDAY - LEAD) not in night_page(night, weeks.now).embeds[0].description
    await weeks.skip_to(FRIDAY - 64 * MINUTE)
    (sign_up,) = weeks.offering("Join")
    assert dated(FRIDAY) in sign_up.text
    assert says(other.text, WHY_CALLED_OFF[Phase.DISPLACED])
    assert weeks.players[0].pings == 1


async def test_an_idle_one_does_not_make_way_for_a_week_that_an_outage_covered(weeks, channel):
    await weeks.create()
    await weeks.skip_to(FRIDAY - 3 * HOUR)
    other = (await weeks.players[0].slash(channel, "tournament create")).message
    await weeks.down_until(FRIDAY + 2 * HOUR)
    assert weeks.saying(NEWS[TournamentTopic.NIGHT_MISSED])
    assert weeks.offering("Join") == [other]


async def test_a_week_is_skipped_if_an_earlier_booking_has_the_channel(weeks):
    await weeks.create(weekly=False, day="saturday")
    await weeks.create()
    await weeks.skip_to(FRIDAY - 4 * MINUTE)
    (post,) = weeks.saying(NEWS[TournamentTopic.NIGHT_BLOCKED])
    assert dated(FRIDAY + WEEK) in post.text


async def test_a_role_is_pinged_once_an_hour_and_not_once_deleted(weeks, server):
    for wait, pings in ((0, 1), (59 * MINUTE, 1), (2 * MINUTE, 2)):
        await weeks.skip_to(weeks.now + wait)
        await weeks.create(server.channel(), weekly=False)
        await asyncio.sleep(2)
        assert weeks.role.pings == pings
    await weeks.create()
    weeks.role.delete()
    sign_up = await weeks.sign_up(FRIDAY)
    assert weeks.channel.messages[1:] == [sign_up]


async def test_a_night_outlives_its_organiser_s_data_but_not_its_channel(bot, weeks, channel):
    created = await weeks.create(name="Mia's cup")
    sql = bot.services.db.live
    mia = await members.find(sql, channel.server.id, weeks.mia.id)
    (exported,) = (await SCHEDULING.export(sql, channel.server.id, mia))["weekly_tournaments"]
    assert exported["next_start"] == "2027-03-05T20:00:00+01:00"
    sign_up = await weeks.sign_up(FRIDAY, weeks.players)
    (entered,) = (await TOURNAMENTS.export(sql, channel.server.id, mia))["tournaments"]
    assert (entered["host"], entered["entered"]) == (True, False)

    await weeks.mia.press_id(created.message, "war:forget")
    await until(lambda: "Mia" not in sign_up.text)
    assert await sql.run("SELECT 1 FROM nights WHERE state LIKE '%Mia%'") == []
    refused = await weeks.players[0].press(sign_up, "Cancel")
    assert says(refused.text, TournamentReason.MODERATORS_ONLY.value)
    await weeks.go_through(FRIDAY)
    assert weeks.offering("Flip")
    assert not weeks.saying(news.STARTING)
    channel.delete()
    await asyncio.sleep(2)
    assert await sql.run("SELECT 1 FROM nights") == []


async def test_a_night_gets_its_date_back_after_the_clock_was_far_ahead(weeks, clock):
    await weeks.create()
    for jump in (50 * WEEK, -50 * WEEK):
        clock.skew += jump
        await asyncio.sleep(10)
    assert dated(FRIDAY) in await show(weeks)


async def test_a_sign_up_that_could_not_be_posted_comes_once_it_can(weeks, channel):
    await weeks.create()
    channel.deny("view_channel")
    await weeks.skip_to(FRIDAY - LEAD)
    await asyncio.sleep(2 * MINUTE)
    assert not weeks.offering("Join")
    channel.permissions.view_channel = True
    channel.deny()  # which reports the channel's permissions
    await until(lambda: weeks.offering("Join"), timeout=20 * MINUTE)
    await until(lambda: weeks.role.pings == 1, timeout=MINUTE)


async def test_a_ping_gives_no_start_for_a_tournament_that_has_none(weeks, channel):
    await weeks.mia.slash(channel, "tournament create", ping=weeks.role)
    await until(lambda: weeks.role.pings)
    assert not any("<t:" in message.text for message in channel.messages)
