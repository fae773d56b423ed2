"""What a tournament adds to an ordinary table."""

from bot.model.bracket import Verdict, Way
from bot.model.tournament import Fixture
from bot.play.view import TableView
from bot.ui.names import names_by_id
from bot.ui.page import GOLD, GREEN, Page
from bot.ui.text import dotted, lines
from bot.ui.tournaments.words import my_table, round_name
from bot.ui.wording import later, say

_AT_STAKE = later("This game is for the cup!")


def in_tournament(page: Page, table: TableView, fixture: Fixture) -> Page:
    (embed,), verdict = page.embeds, fixture.verdict
    name = round_name(fixture.round, final=fixture.final)
    if fixture.final:
        embed.title = dotted(f"🏆 {name}", embed.title)
        heading = None if table.over else f"## {_AT_STAKE.said()}"
        if embed.colour and embed.colour.value == GREEN:
            embed.colour = GOLD
    else:
        where = dotted(name, say("Table {number}", number=fixture.number))
        heading = f"🏆 **{where}**"
    to_claim = [[my_table(fixture.tournament)]] if verdict and verdict.way is Way.UNCLAIMED else []
    return page._replace(
        content=lines(heading, verdict and _who_goes_on(table, fixture, verdict), page.content)
        or None,
        rows=[*page.rows, *to_claim],
    )


def _who_goes_on(table: TableView, fixture: Fixture, verdict: Verdict) -> str:
    if verdict.winner is None:
        return say("Nobody goes on: only a player who pressed and stayed can.")
    name = f"**{names_by_id(seat.member for seat in table.seats)[verdict.winner]}**"
    if verdict.way is Way.UNCLAIMED:
        return say("{name} goes on by pressing **My table** before the time is up.", name=name)
    won = table.game.outcome and table.game.outcome.winner
    return lines(
        say("🪙 {name} won the coin toss.", name=name) if verdict.way is Way.TOSS else None,
        say("👑 {name} is the champion!", name=name)
        if fixture.final
        else say("{name} goes on.", name=name),
        say("They are the best placed of those who pressed and stayed.")
        if won is not None and table.seats[won].member.id != verdict.winner
        else None,
    )
