"""A tournament's pages, for tests/product/test_gallery.py."""

from dataclasses import replace
from datetime import date, time
from functools import partial
from itertools import cycle, product
from unittest.mock import patch

from bot.engine.variants import CLASSIC
from bot.features.tournaments import titles
from bot.features.tournaments.bracket import DecidedBy, Decision
from bot.features.tournaments.controls import TournamentReason
from bot.features.tournaments.feature import TOURNAMENTS
from bot.features.tournaments.model import (
    MAX_ENTRANTS,
    MAX_NAME,
    Phase,
    Tournament,
    TournamentOptions,
    TournamentTopic,
)
from bot.features.tournaments.pages import entrants, news, nights
from bot.features.tournaments.pages.bracket import bracket_page
from bot.features.tournaments.pages.champion import champion_page
from bot.features.tournaments.pages.rules import tournament_rules_page
from bot.features.tournaments.pages.words import WHY_CALLED_OFF
from bot.features.tournaments.placing import TableInBracket, set_place_in_bracket
from bot.features.tournaments.schedule import zones
from bot.features.tournaments.schedule.feature import SCHEDULING
from bot.features.tournaments.schedule.nights import Night
from bot.features.tournaments.schedule.times import Start
from bot.model.member import Member
from bot.play.refusals import Refusal
from bot.play.tables.view import table_view
from bot.ui.page import Page
from bot.ui.refusals import refusal_page
from bot.ui.tables.table import table_page
from tests.ui.gallery import board_pages, settings_page, stats_page
from tests.ui.samples import HOUSE_RULES, ID, LONGEST, MANY, notice, results_for_two, table_of


def pages():
    yield from brackets()
    yield from (page.said for page in (entrants.CANCELLED, entrants.LEFT))
    yield from scheduled()
    yield settings
    yield from tables()
    yield stats
    yield from board_pages(*TOURNAMENTS.boards)
    facts = dict.fromkeys(("least", "most", "am", "pm", "time", "now", "zone"), 1)
    for reason in TournamentReason:
        yield partial(refusal_page, Refusal(reason, name="*" * 6000, **facts))


def settings():
    with patch.object(zones, "of_server", return_value=zones.UTC):
        return settings_page(SCHEDULING)


def scheduled():
    field = [Member(n, ID + n, LONGEST, False) for n in range(64)]
    options = TournamentOptions("*" * MAX_NAME, starts_at=1, zone=zones.UTC, ping=ID)
    start = Start(date(2027, 3, 26), time(20), zones.UTC)
    night = Night(ID, ID, ID, field[0], options, HOUSE_RULES[0], "en", start, set_at=0)
    cup = Tournament(ID, ID, ID, field[0], options, HOUSE_RULES[0], field, deadline=1, night=ID)
    yield from (partial(bracket_page, each) for each in (cup, replace(cup, deadline=2)))
    yield from (partial(draw, cup) for draw in (tournament_rules_page, news.role_ping_page))
    yield from (page.said for page in (nights.WEEK_CANCELLED, nights.STOPPED))
    yield lambda: Page(news.ROLE_PINGED_LATELY.said() + news.ROLE_UNREACHABLE.said())
    yield partial(nights.night_page, night, start.moment)
    for last in (None, cup):
        yield partial(nights.night_page, night, 0, last)
        yield partial(nights.cancel_question, night, last, ID)
    yield from (partial(nights.news_page, notice(topic, by=field[0])) for topic in nights.NEWS)
    yield partial(news.starting_page, notice(TournamentTopic.STARTING, members=field), cup)
    for phase, by in product((*WHY_CALLED_OFF, Phase.DESERTED), (None, field[0])):
        post = notice(TournamentTopic.CALLED_OFF, members=field, by=by)
        yield partial(ending, post, replace(cup, phase=phase), night)


def ending(post, tournament, night):
    return nights.with_next_night(news.no_champion_page(post, tournament), night)


def stats():
    with patch.object(titles, "count", return_value=MANY):
        return stats_page(TOURNAMENTS)


def brackets():
    field = [Member(n, ID + n, LONGEST, False) for n in range(MAX_ENTRANTS)]
    for seats, players, name in (
        (2, field, "*" * MAX_NAME),
        (2, field[:65], "*"),
        (4, field[:3], ""),
    ):
        tournament = Tournament(
            ID, ID, ID, field[0], TournamentOptions(name, seats=seats), HOUSE_RULES[0], players
        )
        yield partial(bracket_page, replace(tournament, entrants=field[:1]))
        yield partial(bracket_page, replace(tournament, options=TournamentOptions(starts=1)))
        deciders = cycle((DecidedBy.PLACED, DecidedBy.TOSS, DecidedBy.WALKOVER, DecidedBy.LOT))
        while not tournament.bracket.is_over():
            tournament = replace(
                tournament, phase=Phase.PLAYING, rounds=tournament.bracket.drawn(b"", ID).rounds
            )
            yield from round_pages(tournament)
            for pairing in tournament.rounds[-1].pairings:
                decision = Decision(next(deciders), pairing.players[0])
                tournament = replace(
                    tournament, rounds=tournament.bracket.decided(pairing.table, decision).rounds
                )
            yield from round_pages(tournament)
        for phase in sorted(set(Phase) - {Phase.WON}):
            yield partial(bracket_page, replace(tournament, phase=phase))
        won = replace(
            tournament, phase=Phase.WON, champion=field[tournament.bracket.survivors()[0]]
        )
        yield from (partial(bracket_page, won, page) for page in range(9))
        yield from (partial(entrants.standing, won, user) for user in (0, won.champion.user))
        yield partial(champion_page, won, pictures=True)
        yield partial(bracket_page, replace(won, dropped_out=tuple(won.members)))
        yield from tossed_finals(won)


def tossed_finals(won):
    (final,) = won.rounds[-1].pairings
    for decided_by, losers in product((DecidedBy.TOSS, DecidedBy.LOT), ((), final.players[1:])):
        rounds = won.bracket.decided(final.table, Decision(decided_by, final.winner, losers)).rounds
        yield partial(champion_page, replace(won, rounds=rounds), pictures=False)


def round_pages(tournament):
    yield partial(bracket_page, tournament)
    yield from (partial(entrants.standing, tournament, ID + n) for n in (-1, 0, 1, 2))
    yield from (
        partial(ask, tournament, ID) for ask in (entrants.cancel_question, entrants.leave_question)
    )
    topics = TournamentTopic.ROUND, TournamentTopic.REMINDER
    for topic, withdrawn in product(topics, (False, True)):
        ping = notice(
            topic,
            members=tournament.entrants[:64],
            part=len(tournament.rounds),
            withdrawn=withdrawn,
        )
        yield partial(entrants.round_ping_page, ping, tournament)


def in_bracket(view, place):
    table = table_of(CLASSIC, 2)
    set_place_in_bracket(table, place)
    return view._replace(extras=table.extras)


def decorated_table(view):
    return TOURNAMENTS.decorate_table(table_page(view), view)


def decorated_news(view):
    text = f"{TOURNAMENTS.table_heading(view)} {TOURNAMENTS.table_label(view)}"
    return TOURNAMENTS.decorate_news(Page(text), view)


def tables():
    view = table_view(table_of(CLASSIC, 4))
    early, final = TableInBracket(ID, 7, 64, final=False), TableInBracket(ID, 7, 1, final=True)
    for each in (
        in_bracket(view, early),
        in_bracket(view._replace(posted=None), early),
        in_bracket(view, early._replace(deadline=1)),
        in_bracket(view._replace(locked_on_auto=True), final),
    ):
        yield from (
            partial(draw, each)
            for draw in (entrants.table_link_page, decorated_table, decorated_news)
        )
    for decided_by, player, place in product(DecidedBy, (0, 1), (early, final)):
        winner = None if decided_by is DecidedBy.NOBODY else player
        decision = Decision(decided_by, winner, absent=(1 - player,))
        over = in_bracket(results_for_two()[0], place._replace(decision=decision))
        yield from (partial(draw, over) for draw in (decorated_table, decorated_news))
