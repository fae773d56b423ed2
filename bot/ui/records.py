"""A member's stats and history."""

from collections.abc import Sequence

from bot.engine.choices import left_before_a_card
from bot.engine.variants import PRESETS
from bot.model.member import Member, Person
from bot.model.records import HeadToHead, PastGame, Tally
from bot.play.records import History, Stats
from bot.ui.controls import Action, Option, button, menu
from bot.ui.names import names_by_id
from bot.ui.page import Page, panel
from bot.ui.text import bold, counted, dotted, escaped, lines, listed, ordinal, plain, when

_RULES_LISTED = 8
_NO_GAMES = "{} has not finished a game here yet. `/challenge` starts one."


def stats_page(stats: Stats, caller: Person) -> Page:
    (own, theirs), tallies = _both_names(stats, caller), stats.among_people
    name = f"**{own}**"
    if not (tallies or stats.with_bot):
        return Page(embeds=[panel("Stats", _NO_GAMES.format(name))])
    embed = panel("Stats", lines(name, *_overview(stats)))
    by_rules = sorted(tallies, key=lambda tally: tally.variant not in PRESETS)
    sections = {
        "By rules": lines(
            *(f"{_title(each.variant)}: {_record([each])}" for each in by_rules[:_RULES_LISTED]),
            f"Others: {_record(by_rules[_RULES_LISTED:])}" if by_rules[_RULES_LISTED:] else None,
        ),
        "Head to head": _head_to_head(stats.against_caller, own, theirs),
        "Against the bot": _record(stats.with_bot) if stats.with_bot else None,
    }
    for heading, text in sections.items():
        if text:
            embed.add_field(name=heading, value=text, inline=False)
    return Page(embeds=[embed])


def _both_names(stats: Stats, caller: Person) -> tuple[str, str]:
    if stats.pair is None:
        return escaped(stats.name), escaped(caller.name)
    member, rival = stats.pair
    names = names_by_id([member._replace(name=stats.name), rival._replace(name=caller.name)])
    return names[member.id], names[rival.id]


def _overview(stats: Stats) -> list[str]:
    tallies = stats.among_people
    if not tallies:
        return ["No games against people yet."]
    games, wins = sum(t.games for t in tallies), sum(t.wins for t in tallies)
    return [
        f"Games: {games:,} ({sum(t.ranked for t in tallies):,} ranked)",
        f"Wins: {wins:,} ({wins / games:.0%})",
        f"Streak: {stats.streak} now, {stats.best_streak} at best",
        f"Wars won: {sum(t.wars_won for t in tallies):,}",
        f"Biggest pot: {counted(max(t.biggest_pot for t in tallies), 'card')}",
        f"Longest game: {counted(max(t.longest for t in tallies), 'battle')}",
    ]


def _record(tallies: Sequence[Tally]) -> str:
    games, wins = sum(t.games for t in tallies), sum(t.wins for t in tallies)
    draws = sum(t.draws for t in tallies)
    return f"{wins:,} won, {games - wins - draws:,} lost" + (f", {draws:,} drawn" if draws else "")


def _head_to_head(met: HeadToHead | None, own: str, theirs: str) -> str | None:
    if met is None or not met.games:
        return None
    score = f"{own} {met.ahead:,} – {met.behind:,} {theirs}"
    return f"{score}, in {counted(met.games, 'game')}"


def _title(variant: str) -> str:
    return PRESETS[variant].title if variant in PRESETS else escaped(variant)


def history_page(history: History | None, name: str) -> Page:
    if history is None:
        return Page(embeds=[panel("History", _NO_GAMES.format(bold(name)))])
    member, games, page, pages = history
    everyone = [member, *(player for game in games for player in game.players)]
    names = names_by_id(everyone)
    text = lines(f"**{names[member.id]}**", *(_history_line(member, game, names) for game in games))
    embed = panel("History", text, footer=f"Page {page + 1} of {pages}")
    turn = Action.HISTORY, member.user
    rows = [
        [
            button("Previous", *turn, max(page - 1, 0), enabled=page > 0),
            button("Next", *turn, page + 1, enabled=page + 1 < pages),
        ],
    ]
    if options := [Option(game_label(game, everyone), str(game.id)) for game in games]:
        rows.append(menu("Replay a game", options, Action.REPLAY))
    return Page(embeds=[embed], rows=rows)


def game_label(game: PastGame, among: Sequence[Member] = ()) -> str:
    """For a menu, which takes 100 characters."""
    names = names_by_id([*game.players, *among], plain)
    players = " v ".join(names[player.id] for player in game.players)
    label = dotted(f"Game {game.id}", players, plain(game.variant.title))
    return label if len(label) <= 100 else f"{label[:99]}…"


def _history_line(member: Member, game: PastGame, names: dict[int, str]) -> str:
    place = game.places[[player.id for player in game.players].index(member.id)]
    early = left_before_a_card(game.log)
    rivals = [p for seat, p in enumerate(game.players) if p.id != member.id and seat not in early]
    if place == 1:
        fate = "Won" if game.places.count(1) == 1 else "Drew"
    else:
        fate = "Lost" if len(rivals) == 1 else f"Came {ordinal(place)}"
    others = listed(names[rival.id] for rival in rivals)
    return dotted(
        f"**Game {game.id}**",
        f"{fate} against {others}",
        escaped(game.variant.title),
        counted(game.battles, "battle"),
        "unranked" if game.unranked else None,
        when(game.ended_at),
    )
