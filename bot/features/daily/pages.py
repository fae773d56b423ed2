"""The daily deal's pages: its table, its result, its questions and a shared score."""

import textwrap
from collections.abc import Sequence

from babel.dates import format_skeleton

from bot.engine.outcome import Ending, Outcome
from bot.engine.rules import QUICK_BATTLES
from bot.features.daily.game import Gain
from bot.features.daily.model import DAILY_BOARD, DailyAction, DayRank, closes_at, date_of
from bot.features.daily.sharing import SharedScore
from bot.features.daily.tries import LiveTry, Scorecard
from bot.features.review.pages import review_button
from bot.model.member import Member
from bot.play.clock import DAY
from bot.play.tables.view import TableView
from bot.ui.controls import GOOD, GRAVE, PRIMARY, Action, Row, button, custom_id
from bot.ui.languages import current
from bot.ui.names import names_of
from bot.ui.page import GOLD, Page, make_embed
from bot.ui.records.boards import board_button, holders
from bot.ui.records.trophies import trophy_line
from bot.ui.tables import battles, endings
from bot.ui.tables.scenes import chart_picture
from bot.ui.tables.seats import final_lines
from bot.ui.tables.table import table_page
from bot.ui.text import dotted, lines, paragraphs, when
from bot.ui.wording import later, say, say_count, sentences

# The mark for one card in a shared score, by whether it was won and whether that was in a war.
_MARKS = {(True, False): "🟩", (False, False): "🟥", (True, True): "🟢", (False, True): "🔴"}
_MARKS_A_ROW = 9
_TIE = Outcome(Ending.BATTLE_LIMIT, (1, 1))  # a tied try stops there, so its game has no outcome

PICK_A_CARD = Page(later("Press one of your cards to play it. **Flip** is only for wars."))


def daily_page(view: LiveTry | Scorecard) -> Page:
    """Draw a try: its table while it is being played, and afterwards its result."""
    return _table(view) if isinstance(view, LiveTry) else _result(view)


def play_button() -> Row:
    return [button(say("Daily deal"), DailyAction.OPEN, style=PRIMARY)]


def surrender_question(try_id: int) -> Page:
    question = say(
        "Give up today's deal? You will get no score, you cannot try again today, and your streak"
        " of days ends.\nTo take a break instead, just leave. `/daily` brings this game back."
    )
    yes = button(say("Surrender"), Action.SURRENDER, try_id, style=GRAVE)
    return Page(question, rows=[[yes, button(say("Keep playing"), Action.RESUME, try_id)]])


def auto_question(try_id: int) -> Page:
    question = say(
        "Let Auto finish today's deal for you? It plays all your remaining battles at once, and not"
        " very well. Its score becomes yours, and you cannot try again today."
    )
    yes = button(say("Auto"), Action.AUTO, try_id, 1, style=PRIMARY)
    return Page(question, rows=[[yes, button(say("Keep playing"), Action.RESUME, try_id)]])


def shared_score_page(shared: SharedScore, by: Member) -> Page:
    (name,) = names_of([by])
    score = say_count(
        "{name} finished with **{count} card**.",
        "{name} finished with **{count} cards**.",
        shared.score,
        name=name,
    )
    text = paragraphs(
        lines(score, _against_par(shared.score, shared.par)),
        _marks(shared.gains),
        lines(_streak(shared.streak), _winners(shared)),
    )
    key = say(
        "Everyone starts with {cards} cards. Each green mark is a card won, and each red mark is a"
        " card lost. Circles are cards from a war.",
        cards=shared.score - sum(gain.cards for gain in shared.gains),
    )
    embed = make_embed(_heading(shared.day), text, GOLD, footer=key)
    return Page(embeds=[embed], rows=[play_button()])


def _table(live: LiveTry) -> Page:
    """Draw a try as an ordinary table, under a heading."""
    page = table_page(live.table)
    goal = say_count(
        "Everyone gets these same cards today, and one try. Your score is how many cards you have"
        " after {count} battle.",
        "Everyone gets these same cards today, and one try. Your score is how many cards you have"
        " after {count} battles.",
        QUICK_BATTLES,
    )
    late = say(
        "This is yesterday's deal. Finish it before it closes {when}.",
        when=when(closes_at(live.day)),
    )
    content = lines(
        f"**{_heading(live.day)}**",
        late if live.overdue else None,
        None if live.table.game.battles else goal,
        page.content,
    )
    return page._replace(content=content, rows=_without_until_war(page.rows, live.table))


def _without_until_war(rows: Sequence[Row], table: TableView) -> Sequence[Row]:
    """Drop Until war where cards are chosen, since one stray tap could spend the day's only try."""
    if not table.game.rules.hand_size:
        return rows
    until_war = custom_id(Action.UNTIL_WAR, table.id)
    return [[each for each in row if each["custom_id"] != until_war] for row in rows]


def _result(card: Scorecard) -> Page:
    game, names = card.finish.game, names_of(card.players)
    battle = game.last or game.battle
    last_battle = game.last and battles.last_battle_line(game.last, names)
    text = paragraphs(
        _score(card),
        lines(_verdict(card, names), last_battle, final_lines(game, names, [None] * len(names))),
        lines(_standing(card), trophy_line(card.trophies), _next_deal(card)),
    )
    chart = chart_picture(card.finish.story) if card.pictures and card.finish.fought else None
    embed = make_embed(dotted(say("Game over"), battles.title(battle)), text, GOLD, picture=chart)
    return Page(f"**{_heading(card.day)}**", [embed], _rows(card), [chart] if chart else [])


def _verdict(card: Scorecard, names: list[str]) -> str:
    if card.finish.surrendered:
        return say("You surrendered.")
    return endings.winner_line(card.finish.game.outcome or _TIE, names)


def _score(card: Scorecard) -> str:
    if not card.streak:
        return say("You get no score today, and your streak of days has ended.")
    score = say_count(
        "Your score is **{count} card**.", "Your score is **{count} cards**.", card.score
    )
    return lines(score, _against_par(card.score, card.par))


def _against_par(score: int, par: int) -> str:
    """Compare a score with par, and say what par means."""
    if score == par:
        standing = say("That is exactly par!")
    elif score > par:
        standing = say_count(
            "That is {count} card better than par!",
            "That is {count} cards better than par!",
            score - par,
        )
    else:
        standing = say_count(
            "That is {count} card short of par.", "That is {count} cards short of par.", par - score
        )
    meaning = say("Par is {par}: the score that very good play gets with these cards.", par=par)
    return sentences(standing, meaning)


def _standing(card: Scorecard) -> str | None:
    """Tell how a score stands in this server, and the member's streak."""
    if not card.streak:
        return None
    how_to_be_listed = say(
        "You began this deal in another server or chat. Press **Share** to put your score on the"
        " leaderboard here too."
    )
    return lines(
        _among_others(card.placing, card.score),
        how_to_be_listed if card.is_open and not card.placing.listed else None,
        _streak(card.streak),
    )


def _among_others(placing: DayRank, score: int) -> str:
    if not placing.others:
        return say("Nobody else here has finished this deal yet.")
    facts = {"rank": placing.rank, "all": placing.others + 1}
    if placing.tied:
        rank = say("You are tied for **#{rank}** of {all} players here.", **facts)
    else:
        rank = say("You are **#{rank}** of {all} players here.", **facts)
    best = say("The best score among the others is {best}.", best=placing.best)
    return sentences(rank if score else None, best)  # as on the board, a score of 0 has no rank


def _next_deal(card: Scorecard) -> str:
    if card.is_today:
        return say("The next deal comes {when}.", when=when((card.day + 1) * DAY))
    return say("A new deal is ready. Use `/daily` to play it.")


def _rows(card: Scorecard) -> list[Row]:
    may_share = card.is_open and card.streak > 0 and not card.placing.shared
    flip = button(say("Flip"), Action.FLIP, card.id, style=PRIMARY, enabled=False)
    share = button(say("Share"), DailyAction.SHARE, card.id, style=GOOD, enabled=may_share)
    board = board_button(DAILY_BOARD, card.day)
    # The first row is disabled, so that one tap too many never lands on Share.
    if card.finish.game.rules.hand_size:
        return [[flip], [review_button(DailyAction.REVIEW, card.id), share, board]]
    return [[flip, share, board]]


def _streak(days: int) -> str:
    return say_count(
        "🔥 Daily streak: {count} day.", "🔥 Daily streak: {count} days in a row.", days
    )


def _marks(gains: list[Gain]) -> str:
    """Draw a mark for each card won or lost, so that the marks add up to the score."""
    marks = "".join(_MARKS[cards > 0, in_war] * abs(cards) for cards, in_war in gains)
    return textwrap.fill(marks, _MARKS_A_ROW)


def _winners(shared: SharedScore) -> str | None:
    """Name who had the server's best score on the latest day that has closed."""
    if not shared.winners:
        return None
    return say_count(
        "🏆 Best score here on {date}: {names}, with {count} card.",
        "🏆 Best score here on {date}: {names}, with {count} cards.",
        int(shared.winners[0].score),
        date=_date(shared.closed_day),
        names=holders(shared.winners, shared.unlisted),
    )


def _heading(day: int) -> str:
    return dotted(say("Daily deal"), _date(day))


def _date(day: int) -> str:
    # A Discord timestamp would show the day before to anyone west of Greenwich.
    return format_skeleton("MMMMd", date_of(day), locale=current().locale)
