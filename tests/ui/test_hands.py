"""Open hands on a table, and the names that members type for cards."""

import asyncio
import io
from itertools import product

import pytest
from PIL import Image

from bot.engine.cards import JOKER, QUEEN, deck, make_card, rank_of
from bot.engine.game import Game
from bot.engine.rules import QUICK_BATTLES, Length
from bot.model.table import FlipMode
from bot.play.tables import automatic
from bot.ui.cards import card_label, card_name, cards_called, rank_label, rank_word
from bot.ui.languages import LANGUAGES, speaking
from bot.ui.pictures import cards
from bot.ui.pictures.hands import draw_hands
from bot.ui.tables.battles import story
from bot.ui.tables.scenes import describe, stage_hands
from bot.ui.tables.shown import battle_shown
from bot.ui.tables.table import table_page
from tests.ui.reading import numbers_in
from tests.ui.test_table import by_hand, table_of

QUEENS = [make_card(QUEEN, suit) for suit in range(4)]


def views(seats, size, **chosen):
    modes = FlipMode.HAND, FlipMode.AUTO
    table = table_of("strategy", b"", "ABCD"[:seats], modes=modes, **chosen)
    table.game = Game.deal(table.game.rules.changed(hand=str(size)), seats, b"5", Length.QUICK)
    asyncio.run(automatic.catch_up(table, may_run=False))
    return [view for view in by_hand(table) if not view.running]


def is_uncovered(card, picture):
    """Whether the picture has the card's whole rank, on a card at least 36 pixels wide."""
    pixels = picture.tobytes()
    for width in range(36, 68):
        tile = cards.tile(card, width).pixels
        rank = tile.crop((5, 5, width - 5, tile.height // 2))
        middle = rank.crop((0, rank.height // 2, rank.width, rank.height // 2 + 1)).tobytes()
        at = -1
        while (at := pixels.find(middle, at + 1)) >= 0:
            x, y = at % picture.width, at // picture.width - rank.height // 2
            if picture.crop((x, y, x + rank.width, y + rank.height)).tobytes() == rank.tobytes():
                return True
    return False


@pytest.mark.parametrize(("seats", "size"), list(product((2, 3, 4), (3, 4, 5))))
def test_the_picture_and_its_alt_text_have_every_hand_and_whose_turn_it_is(seats, size):
    for view in views(seats, size)[:12]:
        scene, game = stage_hands(battle_shown(view), view.shown, view.game), view.game
        picture = Image.open(io.BytesIO(draw_hands(scene)))
        held = [card for hand in game.hands for card in hand.open_cards]
        for card in (*held, *game.showing.values()):
            assert is_uncovered(card, picture)
            assert card_name(card) in describe(scene)
        choosers = tuple(seat for seat, spot in enumerate(scene.spots) if spot.choosing)
        assert choosers == (game.due if game.choosing else ())


@pytest.mark.parametrize("seats", [2, 4])
def test_with_pictures_off_the_text_has_each_hand_as_it_is_now(seats):
    for view in views(seats, 4, pictures=False):
        lines = table_page(view).embeds[0].description.splitlines()
        for hand in view.game.hands:
            labels = " ".join(map(card_label, hand.open_cards))
            assert any(line.endswith(f": {labels}") for line in lines) or not labels


def test_the_bot_s_lead_says_which_battle_of_the_game_it_begins():
    leads = [v for v in views(2, 4) if v.game.choosing and v.game.showing and v.game.battles]
    # A duel has one spare line, which a special battle takes for its own news.
    ordinary = [v for v in leads if "\n" not in story(battle_shown(v), v.shown, "AB")]
    assert ordinary
    for view in (each for each in ordinary if each.game.battles < QUICK_BATTLES):
        lines = table_page(view).embeds[0].description.splitlines()
        assert numbers_in(lines[-2])[:2] == [view.game.battles + 1, QUICK_BATTLES]


@pytest.mark.parametrize("typed", ["Q", "q", "queen", " Queen "])
def test_a_rank_means_any_suit(typed):
    assert cards_called(typed) == QUEENS


@pytest.mark.parametrize("typed", ["Q♥", "q ♥\ufe0f", "♥Q", "Queen of Hearts", "q of hearts"])
def test_a_suit_means_one_card(typed):
    assert cards_called(typed) == [QUEENS[1]]


@pytest.mark.parametrize("typed", ["", "1", "11", "♥", "queens and kings"])
def test_other_text_means_no_card(typed):
    assert cards_called(typed) == []


@pytest.mark.parametrize(("shown_in", "typed_in"), list(product(LANGUAGES, LANGUAGES)))
def test_whatever_a_table_calls_a_card_can_be_typed(shown_in, typed_in):
    for card in deck(jokers=False):
        with speaking(shown_in):
            rank = rank_of(card)
            names = card_label(card), card_name(card), rank_label(rank), rank_word(rank)
        with speaking(typed_in):
            assert all(card in cards_called(name) for name in names), names
    assert len(cards_called(rank_word(JOKER))) == 2
