"""What a table may take up on a phone, and that a result tells the truth."""

import asyncio
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.engine.chronicle import Chronicle
from bot.engine.feat import Deed
from bot.engine.game import Game
from bot.engine.odds import chances
from bot.engine.rules import Length
from bot.engine.simple_play import casual_card
from bot.engine.strategy import autoplay, look_ahead, play_out
from bot.engine.variants import PRESETS
from bot.engine.view import view_of
from bot.model.member import Member
from bot.model.records import Unranked
from bot.model.settings import Settings
from bot.model.table import FlipMode, Result, Seat, Table
from bot.play.records.stories import Script, retell
from bot.play.tables import automatic, moves
from bot.play.tables.view import full_view, table_view
from bot.ui.cards import card_label
from bot.ui.tables.endings import feat_line
from bot.ui.tables.seats import is_spent
from bot.ui.tables.shown import battle_shown, names_at
from bot.ui.tables.table import table_page
from tests.cogs.reading import seat_line
from tests.deals import seed_where
from tests.ui.reading import numbers_in

SETTINGS = settings(max_examples=25, derandomize=True, deadline=None, database=None)
presets, seeds = st.sampled_from(list(PRESETS)), st.binary(min_size=4, max_size=4)


def table_of(preset, seed, names=("Ana", "Ben"), length=Length.FULL, modes=(), **chosen):
    game = Game.deal(PRESETS[preset].rules_for(len(names)), len(names), seed, length)
    seats = [Seat(Member(n, n, name, False)) for n, name in enumerate(names)]
    for seat, mode in zip(seats, modes, strict=False):
        seat.mode = mode
    return Table(1, 1, 1, Settings(**chosen), PRESETS[preset], game, seats, 0, 0)


def embed_of(table):
    return table_page(table_view(table)).embeds[0]


def make_a_move(table):
    """Steal, pick a card or flip, for the first seat that is due."""
    game, seat = table.game, table.game.due[0]
    if game.offered:
        game.decide(seat, steal=True)
    elif game.choosing:
        card = casual_card(game.hands[seat].open_cards, view_of(game).showing, game.rules)
        moves.play_card(table, seat, step=game.step, card=card)
    else:
        moves.flip(table, seat)


def by_hand(table):
    """Yield after each press, as the person or people at the table would make it."""
    while not table.over and table.game.battles < 30:
        make_a_move(table)
        asyncio.run(automatic.catch_up(table, may_run=False))
        if not table.over:
            yield table_view(table)


@SETTINGS
@given(
    presets, seeds, st.sampled_from(Length), st.sampled_from([(), (FlipMode.HAND, FlipMode.AUTO)])
)
def test_a_battle_for_two_shows_each_card_count_and_chance(preset, seed, length, modes):
    table = table_of(preset, seed, length=length, modes=modes)
    asyncio.run(automatic.catch_up(table, may_run=False))
    for view in by_hand(table):
        (embed,), winning = table_page(view).embeds, chances(view.shown)
        text, held = embed.description, [hand.held for hand in view.shown.hands]
        if winning and held[winning.index(max(winning))] < max(held) and not embed.footer.text:
            winning = None  # chances that go against the counts need a footer to explain them
        for seat, hand in enumerate(view.shown.hands):
            line, by_hand_alone = seat_line(text, seat), view.seats[seat].mode is FlipMode.HAND
            turned = [lay.up for lay in battle_shown(view).lays if lay.seat == seat and lay.up]
            assert numbers_in(line) == [hand.held]
            if not is_spent(battle_shown(view), view.shown, seat):
                assert all(card_label(card) in line for card in turned[-1:])
            assert bool(re.search(r"\b[1-9]\d?%", line)) == bool(
                winning and winning[seat] and by_hand_alone
            )


@SETTINGS
@given(st.sampled_from(["battle", "steal"]), seeds)
def test_a_finished_battle_is_never_shown_beside_the_next_one_s_counts(preset, seed):
    table = table_of(preset, seed, modes=(FlipMode.HAND, FlipMode.AUTO))
    asyncio.run(automatic.catch_up(table, may_run=False))
    dealt = 54 if preset == "steal" else 52
    for view in by_hand(table):
        battle = battle_shown(view)
        on_the_table = 0 if battle.winner is not None else battle.pot
        assert sum(hand.held for hand in view.shown.hands) + on_the_table == dealt
        assert battle.number == view.shown.battles + (battle.winner is None)


@SETTINGS
@given(presets, seeds, st.randoms(use_true_random=True), st.booleans())
def test_games_that_differ_only_in_cards_not_yet_shown_read_the_same(preset, seed, dice, pictures):
    table = table_of(preset, seed, pictures=pictures)
    play_out(table.game, dice.randrange(20))
    if not table.over:
        before = embed_of(table).to_dict()
        shown = {card for hand in table_view(table).game.hands for card in hand.shown}
        piles = [hand.pile for hand in table.game.hands]
        spots = [(pile, n) for pile in piles for n, card in enumerate(pile) if card not in shown]
        unseen = dice.sample([pile[n] for pile, n in spots], len(spots))
        for (pile, n), card in zip(spots, unseen, strict=True):
            pile[n] = card
        for pile in piles:
            dice.shuffle(pile)
        assert embed_of(table).to_dict() == before


@SETTINGS
@given(
    presets,
    seeds,
    st.sampled_from([Length.FULL, Length.QUICK]),
    st.sampled_from(["Ana", "W" * 31, "*" * 31]),
    st.sampled_from([None, *Unranked]),
)
def test_a_result_has_the_score_and_a_feat_that_its_replay_bears_out(
    preset, seed, length, name, unranked
):
    table = table_of(preset, seed, (f"{name}1", f"{name}2"), length)
    game = play_out(table.game)
    table.result = Result(1, unranked, (1234, 1233, 1000), (1000, 999))
    view = asyncio.run(full_view(table))
    page = table_page(view)
    lines = page.embeds[0].description.splitlines()
    assert page.uploads[0].name.startswith("chart-")
    assert [numbers_in(line)[-2:] for line in lines[-3:-1]] == [[1000, 999], [999, 1000]]
    if (winner := game.outcome.winner) is not None and (feat := view.story.feat):
        assert feat_line(feat, names_at(view)[winner]) in lines
        again = asyncio.run(retell(Script(game.rules, 2, seed, length, tuple(game.log))))
        if feat.deed is Deed.COMEBACK:
            assert again.after(feat.battle).hands[winner].held == feat.figure
        if feat.deed is Deed.NEVER_TRAILED:
            assert all(held[winner] == max(held) for held in again.story.held)


@SETTINGS
@given(presets, seeds, st.integers(2, 4), st.sampled_from([Length.FULL, Length.QUICK]))
def test_auto_stops_at_the_turning_point_and_last_at_the_last_stand(preset, seed, seats, length):
    table = table_of(preset, seed, "ABCD"[:seats], length, [FlipMode.AUTO] * seats)
    straight = Game.deal(table.game.rules, seats, seed, length)
    chronicle, frames = Chronicle(straight), []
    list(chronicle.follow(look_ahead(straight)))
    while not table.over:
        asyncio.run(automatic.catch_up(table, may_run=True))
        frames.append(table.game.battles)
        if not table.over and table.recap:
            embed = embed_of(table)
            assert embed.title.endswith(f"Battle {table.recap.last}")
            if seats > 2:  # a duel has room for it only after an ordinary battle
                assert numbers_in(embed.description)[:2] == [table.recap.first, table.recap.last]
    assert table.game == play_out(straight)
    assert len(frames) <= 10
    assert frames[-2:-1] == list(filter(None, [chronicle.last_stand]))
    if len(frames) > 2 and chronicle.turning_point and chronicle.turning_point < frames[-2]:
        assert chronicle.turning_point in frames


@pytest.mark.parametrize("preset", PRESETS)
def test_every_step_of_a_replay_is_the_game_as_it_was(preset):
    seed = seed_where(lambda game: game.battles > 210, preset, battles=None)
    game, views = Game.deal(PRESETS[preset].duel, 2, seed), {}
    while game.to_flip:
        autoplay(game, game.to_flip[0])
        views.setdefault(game.battles, view_of(game))
    again = asyncio.run(retell(Script(game.rules, 2, seed, game.length, tuple(game.log))))
    for battle in (1, 199, 200, 201, 210, game.battles):
        assert again.after(battle) == views[battle]
