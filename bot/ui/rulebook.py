"""`/rules` and `/help`. The examples are played by the engine, so they cannot disagree with it."""

from collections.abc import Sequence

import discord

from bot.engine.battle import Battle
from bot.engine.cards import JACK, QUEEN, RANK_LABELS, Rank, deck, make_card, rank_of
from bot.engine.game import Game
from bot.engine.rules import MAX_BATTLES, QUICK_BATTLES, TIMED_MINUTES, Jokers, Length, Rules
from bot.engine.strategy import play_out
from bot.engine.variants import Variant
from bot.model.links import Links
from bot.ui.battles import cards_of, reason, war_demand
from bot.ui.cards import card_label
from bot.ui.links import links_line
from bot.ui.options import LOOP_WARNING, OUTDATED, in_brief, war_sizes, words
from bot.ui.page import NO_EMBEDS, Page, panel
from bot.ui.text import bold, lines, paragraphs

_GOALS = {
    Length.FULL: "Win every card. A player with none left is out.",
    Length.QUICK: f"Hold the most cards after {QUICK_BATTLES} battles. If level, play on.",
    Length.TIMED: f"Hold the most cards after {TIMED_MINUTES} minutes. If level, play on.",
}
_STEAL_CREDIT = "Steal War was devised by Gary Philippy and Hayes Ruberti."
_CREDITS = {"razboi": "Război is War as it is played in Romania."}

HELP = Page(
    NO_EMBEDS,
    embeds=[
        panel(
            "Playing War here",
            "Everyone turns their top card, and the highest takes them all. A tie means war."
            " To try it now, `/challenge` a friend, or challenge me.",
        )
        .add_field(
            name="Play",
            value="`/challenge` up to three opponents, or nobody for an open lobby\n"
            "`/flip` turns your card, like the button\n"
            "`/auto` flips for you, up to a war or to the end\n"
            "`/table` brings your table back down\n"
            "`/surrender` gives up\n"
            "`/rules` explains the game",
            inline=False,
        )
        .add_field(
            name="Look back",
            value="`/leaderboard` ranks this server\n"
            "`/stats` and `/history` show anyone's record\n"
            "`/replay` steps through a finished game\n"
            "`/privacy` shows or deletes your data",
            inline=False,
        )
        .add_field(
            name="For moderators",
            value="`/endgame` closes a member's table or lobby\n"
            "`/settings` sets defaults, pictures and idle time\n"
            "`/houserules save` and `/houserules delete` keep your own rules\n"
            "`/newseason` starts the boards afresh",
            inline=False,
        )
    ],
)


def help_page(links: Links) -> Page:
    embed = HELP.embeds[0].copy()
    embed.description = paragraphs(embed.description, links_line(links))
    return HELP._replace(embeds=[embed])


def rules_page(
    variant: Variant, length: Length, seats: int | None = None, *, outdated: bool = False
) -> Page:
    """With no number of seats, the examples are for two."""
    rules = variant.rules_for(seats or 2)
    credit = _STEAL_CREDIT if rules.stealing else _CREDITS.get(variant.name)
    intro = (
        f"{bold(variant.title)}. The deck is dealt out evenly, face down, and nobody looks."
        f" {_GOALS[length]}"
    )
    embed = panel("The rules of War", lines(intro, OUTDATED if outdated else None), footer=credit)
    _add(embed, "A battle", _battle_example(rules), _said(rules, "turns", "pickup"))
    _add(embed, "Card order, high to low", _card_order(rules), _said(rules, "ace", "jokers"))
    war = "A tie for the highest card is a war, and another tie is another war."
    _add(embed, "A war", f"{war} {_said(rules, 'face_down', 'fighters')}", war_sizes(variant))
    _add(embed, "For example", _war_example(rules))
    _add(embed, "Running short", _said(rules, "short_war"))
    _add(embed, "Stealing", _said(rules, "steal"))
    _add(embed, "Tips", *(f"• {tip}" for tip in _tips(rules)))
    return Page(embeds=[embed])


def saved_page(variant: Variant) -> Page:
    rules = variant.duel
    return Page(
        lines(
            f"Saved {bold(variant.name)}. {in_brief(variant)}",
            f"⚠️ {LOOP_WARNING}" if rules.can_loop else None,
            "Pick it under `rules` in `/challenge`. Running games keep the rules they began with.",
        )
    )


def deleted_page(variant: Variant, *, was_default: bool) -> Page:
    default = " The server's default is Classic again." if was_default else ""
    return Page(f"Deleted {bold(variant.name)}. Running games keep their rules.{default}")


def _add(embed: discord.Embed, name: str, *parts: str | None) -> None:
    if text := lines(*parts):
        embed.add_field(name=name, value=text, inline=False)


def _said(rules: Rules, *options: str) -> str:
    return " ".join(filter(None, (words(rules, option).sentence for option in options)))


def _card_order(rules: Rules) -> str:
    ranks = set(map(rank_of, deck(jokers=rules.jokers is Jokers.ON)))
    order = " ".join(RANK_LABELS[r] for r in sorted(ranks, key=rules.strength, reverse=True))
    return f"**{order}**. Suits never matter."


def _played(rules: Rules, *piles: Sequence[Rank]) -> tuple[Battle, str, str]:
    """One battle, and each side's last face-up card."""
    dealt = [[make_card(rank, suit) for rank in pile] for suit, pile in enumerate(piles)]
    battle = play_out(Game.from_piles(rules, dealt, seed=b""), battles=1).last
    assert battle is not None
    yours, theirs = (card_label(cards_of(battle, seat)[0][-1]) for seat in (0, 1))
    return battle, yours, theirs


def _battle_example(rules: Rules) -> str:
    battle, yours, theirs = _played(rules, [QUEEN], [7])
    return (
        f"Each player turns one card, and the highest takes them. You turn **{yours}** and they"
        f" turn **{theirs}**: {reason(battle, rules)}, so you take {battle.pot} cards."
    )


def _war_example(rules: Rules) -> str:
    size = rules.war_size(9)
    battle, yours, theirs = _played(rules, [9, *[2] * (size - 1), JACK], [9, *[3] * (size - 1), 5])
    return (
        f"You both turn a 9. Each lays {war_demand(size)}: your **{yours}** against their"
        f" **{theirs}**. As {reason(battle, rules)}, you take all {battle.pot} cards."
    )


def _tips(rules: Rules) -> list[str]:
    if rules.stealing:
        tips = ["Stealing nearly always pays.", "Your top card is what others can match."]
    else:
        tips = ["It is all luck: how or when you press changes no card."]
    tips.append("A full game is long. **Until war** skips to the drama, and **Auto** to the end.")
    if rules.can_loop:
        tips.append(f"The cards can go round for ever. After {MAX_BATTLES:,} battles it is a draw.")
    return tips
