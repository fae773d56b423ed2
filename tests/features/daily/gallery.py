"""The daily deal's pages, for tests/product/test_gallery.py."""

from copy import deepcopy
from functools import partial
from itertools import product
from unittest.mock import patch

from bot.engine.strategy import play_out
from bot.engine.variants import PRESETS
from bot.features.daily import pages as daily
from bot.features.daily import queries
from bot.features.daily.feature import DAILY
from bot.features.daily.game import Gain, finish_of
from bot.features.daily.model import DailyReason, DailyRecord, DayRank, Deal, Try
from bot.features.daily.sharing import SharedScore
from bot.features.daily.tries import LiveTry, Scorecard
from bot.model.boards import Entry
from bot.model.records import Trophy
from bot.play.tables.view import table_view
from tests.ui.gallery import board_pages, refusal_pages, stats_page
from tests.ui.samples import ID, LONGEST, MANY, MEMBERS, table_of


def pages():
    for variant in (PRESETS["steal"], PRESETS["strategy"]):
        table = table_of(variant, 2)
        yield partial(daily.daily_page, LiveTry(MANY, table_view(table), overdue=True))
        played = play_out(deepcopy(table.game), 26)
        table.game.surrender(0)
        for game in (played, table.game):
            yield from (partial(daily.daily_page, card) for card in scorecards(variant, game))
    yield partial(daily.surrender_question, MANY)
    yield partial(daily.auto_question, MANY)
    yield daily.PICK_A_CARD.said
    gains = [Gain(53, in_war=True), Gain(-53, in_war=False)] * 13
    winners = [Entry(1, n, LONGEST, 54) for n in range(10)]
    shared = SharedScore(MANY, 54, 27, MANY, gains, MANY, winners, MANY)
    yield partial(daily.shared_score_page, shared, MEMBERS[0])
    yield stats
    yield from board_pages(*DAILY.boards)
    yield from refusal_pages(DailyReason)


def stats():
    with patch.object(queries, "record_of", return_value=DailyRecord(MANY, 54, MANY)):
        return stats_page(DAILY)


def scorecards(variant, game):
    deal = Deal(MANY, 27, game.seed, None, variant)
    finish = finish_of(Try(MANY, deal, ID, MEMBERS[0], game.step, tuple(game.log)))
    for score, others in product((26, 27, 28), (0, MANY)):
        placing = DayRank(MANY, others, 54, listed=False, shared=False, tied=score % 2)
        facts = MEMBERS[:2], finish, score, deal.par, MANY, placing, list(Trophy)
        yield (card := Scorecard(MANY, MANY, *facts, True, True, not others))
    yield card._replace(streak=0, is_today=True)
