"""`/stats` and `/history`."""

import re

import pytest

from bot.engine.variants import CLASSIC
from bot.model.member import Person
from bot.model.records import Trophy
from bot.play.members.export import export
from bot.play.records.stats import history_of, stats_of
from bot.play.refusals import Reason
from bot.ui.options import title_of
from bot.ui.records.stats import WHAT_COUNTS, game_title, history_page, stats_page
from bot.ui.records.trophies import TROPHY_TEXTS, trophies_by_seat
from bot.ui.tables.shown import names_at
from tests.cogs.reading import line_with, numbers_in, stats_text
from tests.room import Room, controls_of, private, refusal, text_of
from tests.wording import says

TRIPLE_WAR = "5 2 6 2 7 2 A | 5 3 6 3 7 3 K"


async def stats_shown(room, member, caller):
    """Return the member's stats, and check that `/stats` shows them to the caller."""
    person, asker = (Person(each.id, each.name) for each in (member, caller))
    stats = await stats_of(room.services, room.server.id, person, asker)
    assert await stats_text(room, caller, member=member) == text_of(stats_page(stats, asker))
    return stats


async def test_stats_add_up_and_count_the_bot_apart(room):
    for winner, loser in [(room.ana, room.ben)] * 2 + [(room.ben, room.ana)]:
        await room.win(winner, loser)
    await room.start(rules="razboi", piles="2 3 J | 2 4 5")
    await room.flip(times=2)
    await room.start(room.ana, room.bot)
    await room.flip(room.ana)
    await room.surrender(room.ana)
    assert (await room.stored()).result.unranked == "bot"

    stats = await stats_shown(room, room.ana, room.ben)
    by_rules = [(t.variant, t.games, t.ranked, t.wins) for t in stats.among_people]
    assert by_rules == [("classic", 3, 3, 2), ("razboi", 1, 1, 1)]
    assert [(t.games, t.wins, t.draws) for t in stats.with_bot] == [(1, 0, 0)]
    assert (stats.streak, stats.best_streak, stats.against_caller) == (1, 2, (4, 3, 1))
    razboi = stats.among_people[1]
    assert (razboi.wars_won, razboi.biggest_pot, razboi.longest) == (1, 6, 1)
    (embed,) = stats_page(stats, Person(room.ben.id, "Ben")).embeds
    assert numbers_in(embed.description) == {4, 3, 75, 1, 2, 6}
    assert [numbers_in(each.value) for each in embed.fields[:3]] == [{2, 1, 0}, {3, 1, 4}, {0, 1}]


async def test_history_pages_through_games_newest_first(room):
    for _ in range(11):
        await room.win(room.ana, room.ben)
    history = await room.slash(room.cy, "history", member=room.ben)
    listed = re.findall(game_title(r"(\d+)"), private(history))
    assert listed == [*map(str, range(11, 1, -1))]
    await room.press(room.cy, "Next", history.response)
    last_page = await history_of(room.services, room.server.id, room.ben.id, 1)
    assert [(game.id, game.places) for game in last_page.games] == [(1, (1, 2))]
    assert text_of(history.response) == text_of(history_page(last_page, "Ben"))
    game = line_with(text_of(history.response), game_title(1))
    assert ("Ana" in game, title_of(CLASSIC) in game) == (True, True)
    (replay,) = (await room.choose(room.cy, history.response, "1")).followups
    assert game_title(1) in text_of(replay)


async def test_a_game_with_a_friend_and_the_bot_is_one_among_people(room):
    await room.start(room.ana, room.ben, room.bot, piles="A | 2 | 3")
    await room.flip()
    got = await stats_shown(room, room.ana, room.ben)
    assert ([tally.wins for tally in got.among_people], got.with_bot) == ([1], ())
    assert (got.streak, got.against_caller) == (1, (1, 1, 0))


async def test_rules_saved_again_under_another_spelling_keep_one_row(room):
    for name in ("Ours", "OURS"):
        await room.slash(room.ana, "houserules save", name=name)
        await room.slash(room.ana, "settings", rules=name)
        await room.win(room.ana, room.ben)
    (tally,) = (await stats_shown(room, room.ana, room.ben)).among_people
    assert (tally.variant, tally.games, tally.wins) == ("OURS", 2, 2)


@pytest.mark.parametrize(
    "damage",
    [
        *("log = '[[1, \"surr'", "log = '7'", "log = '[[1, \"surrender\", 9, 0]]'"),
        *("players = 'x'", "players = '[1, 99]'", "places = '[1]'", "duel = 'ace'"),
        *("length = ''", "ended_at = 1e300"),
    ],
)
async def test_a_damaged_game_is_skipped_and_logged(room, caplog, damage):
    for _ in range(2):
        await room.win(room.ana, room.ben)
    await room.services.db.write(f"UPDATE games SET {damage} WHERE id = 2")
    history = (await room.slash(room.ana, "history")).response
    assert [each["value"] for each in controls_of(history)[-1]["options"]] == ["1"]
    assert game_title(1) in private(await room.slash(room.ana, "replay"))
    assert refusal(await room.slash(room.ana, "replay", game="2")) is Reason.UNKNOWN_GAME
    assert (await room.slash(room.ana, "privacy")).followups[0].attachments
    (server,) = (await export(room.services, room.ana.id))["servers"]
    assert [each["game"] for each in server["results"]] == [1]
    assert "game 2" in caplog.text


async def test_a_trophy_outlasts_a_restart_and_is_new_once_in_each_server(room):
    await room.start(piles=TRIPLE_WAR)
    await room.flip(times=3)
    await room.restart()
    await room.flip()
    view = await room.view()
    assert list(map(list, view.result.trophies)) == [[Trophy.BLITZ, Trophy.TRIPLE_WAR], []]
    assert trophies_by_seat(view.result.trophies, names_at(view), brief=False) in room.text
    await room.start(piles=TRIPLE_WAR)
    await room.flip(times=4)
    assert await room.winner() is room.ana
    assert not any((await room.view()).result.trophies)

    elsewhere = Room.furnish(room.env)
    ana = elsewhere.server.add_member(room.ana.user)
    await elsewhere.start(ana, elsewhere.ben)
    await elsewhere.stack(ana, TRIPLE_WAR)
    await elsewhere.flip(ana, elsewhere.ben, times=4)
    assert says(elsewhere.text, TROPHY_TEXTS[Trophy.TRIPLE_WAR].name)


async def test_stats_show_the_trophies_held_and_what_the_others_take(room):
    await room.start(piles=TRIPLE_WAR)
    await room.flip(times=4)
    *_, held, others = (
        (await room.slash(room.ben, "stats", member=room.ana)).response.embeds[0].fields
    )
    assert numbers_in(held.name) == {2, len(Trophy)}
    for trophy, text in TROPHY_TEXTS.items():
        section = held if trophy in (Trophy.BLITZ, Trophy.TRIPLE_WAR) else others
        assert says(section.value, text.condition)
    assert says(await stats_text(room, room.dee), TROPHY_TEXTS[Trophy.TRIPLE_WAR].condition)
    assert not (await room.slash(room.dee, "stats", member=room.bot)).response.embeds[0].fields


async def test_stats_say_which_games_they_count(room):
    assert not says(await stats_text(room, room.ana), WHAT_COUNTS)
    await room.win(room.ana, room.ben)
    assert says(await stats_text(room, room.ana), WHAT_COUNTS)
