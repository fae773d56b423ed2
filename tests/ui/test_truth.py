"""Over many seeded games: a table, a result and a replay say what is true, and fit a phone."""

import asyncio
from itertools import product

import pytest

from bot.engine.highlight import Drama, highlight
from bot.engine.level import Level
from bot.engine.odds import chances, short_of_cards
from bot.engine.outcome import Ending
from bot.engine.rules import Length
from bot.engine.strategy import play_out
from bot.engine.variants import PRESETS
from bot.model.records import PastGame, Trophy, Unranked
from bot.model.table import FlipMode, Result
from bot.play.records.replays import play_again
from bot.play.tables import automatic
from bot.play.tables.view import full_view, table_view
from bot.ui.cards import card_label
from bot.ui.pictures.scene import Mark
from bot.ui.records.replay import replay_page, shared_page
from bot.ui.tables import battles, endings
from bot.ui.tables.scenes import stage
from bot.ui.tables.shown import battle_shown, names_at
from bot.ui.tables.table import table_page
from bot.ui.wording import chance_percentage
from tests.cogs.reading import seat_line
from tests.engine.drawn import everyone_flips, fought, position
from tests.ui.phone import lines_on_a_phone
from tests.ui.reading import numbers_in
from tests.ui.test_table import make_a_move, table_of

NAMES = "Maria", "Warbot", "Cy", "Dee"
ON_AUTO = [FlipMode.AUTO] * 4
EVERY_PRESET = pytest.mark.parametrize("preset", PRESETS)


def seed(number):
    return bytes([number])


def views_of(table, battles=70):
    """Return the table after each press, or after each frame if it plays itself."""

    async def play():
        views = []
        await automatic.catch_up(table, may_run=False)
        while not table.over and (table.game.battles < battles or automatic.plays_itself(table)):
            views.append(table_view(table))
            if not views[-1].running:
                make_a_move(table)
            await automatic.catch_up(table, may_run=True)
        return views

    return asyncio.run(play())


def text_of(view):
    return table_page(view).embeds[0].description


def result_of(table, result):
    play_out(table.game)
    table.result = result
    return asyncio.run(full_view(table))


def replay_of(table, battle):
    game, players = table.game, [seat.member for seat in table.seats]
    facts = game.seed, game.log, players, game.outcome.places, game.battles, None
    return asyncio.run(play_again(PastGame(1, 0, table.variant, game.length, *facts), battle))


def test_the_text_names_the_winner_that_the_picture_marks_whatever_the_highlight():
    dramas = set()
    for preset, seats, modes, number in product(PRESETS, (2, 3), ((), ON_AUTO), range(3)):
        for view in views_of(table_of(preset, seed(number), NAMES[:seats], modes=modes)):
            battle, names = battle_shown(view), names_at(view)
            marks = [spot.mark for spot in stage(battle, view.shown).spots]
            if Mark.WINNER in marks:
                lines = text_of(view).splitlines()
                first = next(line for line in lines if any(name in line for name in names))
                assert first == battles.verdict(battle, names)
                assert first.startswith(names[marks.index(Mark.WINNER)])
                assert battle.pot in numbers_in(first)
                if found := highlight(view.shown):
                    dramas.add(found.drama)
                    assert len(battles.story(battle, view.shown, names).splitlines()) == 2
    assert dramas == set(Drama)


@EVERY_PRESET
def test_a_duel_takes_six_lines_of_a_phone_after_its_first_battles(preset):
    modes = (), (FlipMode.HAND, FlipMode.AUTO), (FlipMode.UNTIL_WAR, FlipMode.AUTO), ON_AUTO
    too_tall = set()
    for number, (length, mode) in enumerate(product(Length, modes)):
        for view in views_of(table_of(preset, seed(number), NAMES[:2], length, mode)):
            embed = table_page(view).embeds[0]
            if view.shown.battles > 3 and lines_on_a_phone(embed) > 6:
                too_tall.add(f"{embed.description}\n{embed.footer.text}")
    assert not too_tall, "\n\n".join(sorted(too_tall)[:4])


@pytest.mark.parametrize("level", Level)
def test_strategy_war_against_the_bot_takes_six_lines_too(level):
    table = table_of("strategy", seed(1), NAMES[:2], Length.QUICK, (FlipMode.HAND, FlipMode.AUTO))
    table.seats[1].member, table.seats[1].level = table.seats[1].member._replace(is_bot=True), level
    embeds = [table_page(view).embeds[0] for view in views_of(table) if view.shown.battles > 3]
    assert max(map(lines_on_a_phone, embeds)) == 6


@EVERY_PRESET
def test_a_result_takes_nine_lines_of_a_phone(preset):
    results = [Result(1234, reason, (20, 12, 5), (12, 9)) for reason in (None, *Unranked)]
    one, two = ((Trophy.COMEBACK,), ()), ((Trophy.COMEBACK,), (Trophy.TRIPLE_WAR,))
    results += [results[0]._replace(trophies=new) for new in (one, two)]
    results += [each._replace(suggests_strategy=True) for each in results]
    too_tall = set()
    for number, length in product(range(6), (Length.FULL, Length.QUICK)):
        view = result_of(table_of(preset, seed(number), NAMES[:2], length), results[0])
        for result in results:
            embed = table_page(view._replace(result=result)).embeds[0]
            if lines_on_a_phone(embed) > 9:
                too_tall.add(f"{embed.description}\n{embed.footer.text}")
    assert not too_tall, "\n\n".join(sorted(too_tall)[:4])


def test_a_result_and_a_replay_tell_the_last_battle_and_show_no_card_that_did_not_count():
    seen = set()
    for preset, number in product(PRESETS, range(8)):
        table = table_of(preset, seed(number))
        view = result_of(table, Result(1, None, None))
        last, outcome = view.game.last, view.game.outcome
        step = replay_page(replay_of(table, last.number), pictures=True).embeds[1].description
        seen.add(outcome.ending)
        for text in (text_of(view), step):
            assert battles.last_battle_line(last, names_at(view)) in text
            if outcome.ending is Ending.SHORT_WAR:
                loser = seat_line(text, 1 - outcome.winner)
                assert not any(card_label(lay.up) in loser for lay in last.lays if lay.up)
    assert seen >= {Ending.SHORT_WAR, Ending.LAST_CARD}


@pytest.mark.parametrize("pictures", [True, False])
def test_a_player_with_too_few_cards_for_the_war_is_warned_and_shown_no_chance(pictures):
    table = table_of("classic", seed(0), pictures=pictures)
    table.game = everyone_flips(position("9 2 3 4 | 9 A", battles=10))
    view = table_view(table)
    assert (short_of_cards(view.game), chances(view.game)[1]) == ([1], 0)
    (warning,) = (line for line in text_of(view).splitlines() if "⚠️" in line)
    assert ("Ben" in warning, "Ana" in warning) == (True, False)
    assert "%" not in seat_line(text_of(view), 1)


def test_a_last_card_that_may_stand_needs_no_warning():
    table = table_of("classic", seed(0))
    table.game = everyone_flips(position("9 2 3 4 | 9 A", "short_war=last-card"))
    assert "⚠️" not in text_of(table_view(table))


def test_a_war_that_the_third_player_wins_names_them():
    table = table_of("classic", seed(0), NAMES[:3])
    table.game = fought("9 2 3 4 | 9 2 4 4 | 2 2 K 4")
    assert text_of(table_view(table)).startswith("**Cy**")


@pytest.mark.parametrize("length", [Length.FULL, Length.TIMED])
def test_a_shared_turning_point_says_why_and_no_other_battle_claims_it(length):
    table = table_of("razboi", seed(1), length=length)
    view = result_of(table, Result(1, None, None))
    swing, why = view.story.swing, endings.turning_point_line(view.story, names_at(view))
    figures = map(chance_percentage, swing.chances) if swing.chances else map(str, swing.cards)
    assert all(figure in why for figure in figures)
    for battle in (swing.battle, swing.battle - 1):
        page = shared_page(replay_of(table, battle), view.seats[0].member, pictures=True)
        assert (why in page.embeds[0].description) == (battle == swing.battle)
