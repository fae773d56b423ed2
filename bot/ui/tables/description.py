"""The text of a table's embed: what just happened, how the players stand, and who does what next.

After its first battles, a two-player game with pictures must fit six lines of a phone. Five are
fixed: the title, who won the battle, the two seats, and the prompt. The spare line shows the first
of these that applies:

1. What is special about the battle, such as a theft.
2. How a war works.
3. The card that leads the next battle.
4. The battles that Auto skipped.
5. The clock.
6. The footer.
"""

from typing import NamedTuple

from bot.engine.odds import has_chances
from bot.engine.rules import Length
from bot.engine.variants import Variant
from bot.model.table import FlipMode
from bot.play.tables.view import TableView
from bot.ui.cards import card_label
from bot.ui.languages import cached_by_language
from bot.ui.options import LENGTHS, title_of
from bot.ui.tables import battles, endings, hands, prompts, seats
from bot.ui.tables.buttons import can_choose_top
from bot.ui.tables.shown import battle_shown, names_at, plain_names_at
from bot.ui.text import lines, plain
from bot.ui.wording import say, say_count


class _Extras(NamedTuple):
    """The lines that a table can do without, the most important first."""

    skipped: str | None = None  # the battles that Auto played since the last edit
    clock: str | None = None
    footer: str | None = None

    def only_the_first(self) -> "_Extras":
        if self.skipped:
            return _Extras(skipped=self.skipped)
        return _Extras(clock=self.clock) if self.clock else self


def text_and_footer(table: TableView) -> tuple[str, str | None]:
    """Write the text and the footer of a table's embed."""
    battle, game, names = battle_shown(table), table.shown, names_at(table)
    if table.closing:
        rows = seats.seat_lines(battle, game, names, odds=False)
        return lines(endings.headline(table, names), rows), _terms(table.variant, table.game.length)
    if game.outcome:
        footer = table.result and endings.result_footer(table, table.result)
        return endings.result_text(table, game.outcome, names), footer
    news = battles.story(battle, game, names)
    if game.battles <= prompts.FIRST_BATTLES:
        tip = _whom_auto_flips_for(table) or prompts.tip(table)
        footer = lines(
            tip, prompts.about_won_piles(table), _terms(table.variant, table.game.length)
        )
        return _for_newcomers(table, news, names), footer
    return _in_brief(table, news, names)


def _in_brief(table: TableView, news: str, names: list[str]) -> tuple[str, str | None]:
    """Write the text and footer of a later battle, dropping what a phone has no room for."""
    is_special = "\n" in news or table.game.offer is not None  # such as a theft
    skipped, clock, footer = _extras(table, is_special=is_special)
    # A favourite with fewer cards looks like a mistake, so the % then needs room for a footer.
    odds = footer is not None or seats.surprising_favourite(table.shown, table.level) is None
    prompt = _next_step(table, names, has_spare_line=_has_no_line_limit(table) or not is_special)
    return lines(skipped, news, _seat_lines(table, names, odds=odds), clock, prompt), footer


def _extras(table: TableView, *, is_special: bool) -> _Extras:
    """Return the optional lines for which there is room."""
    skipped = table.recap and battles.skipped(table.recap)
    extras = _Extras(skipped, prompts.clock(table), _reminder(table))
    if _has_no_line_limit(table):
        return extras._replace(footer=lines(extras.footer, prompts.about_won_piles(table)))
    is_spare_line_taken = is_special or table.game.battle.wars or _has_chosen_next_card(table)
    return _Extras() if is_spare_line_taken else extras.only_the_first()


def _has_no_line_limit(table: TableView) -> bool:
    """Only a two-player game with pictures must fit six lines."""
    return len(table.seats) > 2 or not table.settings.pictures


def _for_newcomers(table: TableView, news: str, names: list[str]) -> str:
    """Write the text of the first battles, which takes the room to explain things."""
    game = table.game
    chooser = game.top_chooser if can_choose_top(table) else None
    return lines(
        None if game.battles or game.wars else prompts.how_to_play(table, names),
        table.recap and battles.skipped(table.recap),
        news,
        _seat_lines(table, names),
        prompts.clock(table),
        _next_step(table, names, has_spare_line=True),
        None if chooser is None else prompts.how_to_choose_top(names[chooser]),
    )


def _seat_lines(table: TableView, names: list[str], *, odds: bool = True) -> str:
    notes = [_note(table, seat) for seat in range(len(table.seats))]
    battle, game, level = battle_shown(table), table.shown, table.level
    pictured = table.settings.pictures
    roomy = _has_no_line_limit(table) or table.game.battles <= prompts.FIRST_BATTLES
    return seats.seat_lines(
        battle, game, names, notes, pictured=pictured, odds=odds, level=level, roomy=roomy
    )


def _note(table: TableView, seat: int) -> str | None:
    """Say how a seat plays, unless a person flips it by hand."""
    mode, member = table.seats[seat].mode, table.seats[seat].member
    if member.is_bot:
        return seats.level_note(member, table.level, table.game)
    if table.game.hands[seat].exit or mode is FlipMode.HAND:
        return None
    if mode is FlipMode.AWAY:
        return say("away")
    return None if table.running else say("Auto")


def _next_step(table: TableView, names: list[str], *, has_spare_line: bool) -> str:
    """Say who must do what next, after any cards already played for the next battle."""
    if table.running:
        return prompts.auto_is_playing(table)
    prompt = prompts.waiting_for(table.game, names, explain_war=has_spare_line)
    if _has_chosen_next_card(table):
        return lines(hands.played_next(table.game, names) if has_spare_line else None, prompt)
    return lines(*_flipped_early(table, names), prompt)


def _has_chosen_next_card(table: TableView) -> bool:
    """In a game where players choose their cards, whether one has chosen for the next battle."""
    return table.game.choosing and table.between_battles is not None


def _flipped_early(table: TableView, names: list[str]) -> list[str | None]:
    """Tell the cards that people have flipped for the next battle, while the last is shown."""
    battle = table.game.battle
    modes = [table.seats[lay.seat].mode for lay in battle.lays] if table.between_battles else []
    if FlipMode.HAND not in modes:
        return []
    cards = ({"name": names[lay.seat], "card": card_label(lay.up or 0)} for lay in battle.lays)
    flipped = (say("Next battle: {name} has flipped **{card}**.", **card) for card in cards)
    return [*flipped, battles.thefts(battle, names)]


def _reminder(table: TableView) -> str:
    """Write the footer of an ordinary battle.

    It is never empty. It fills the spare line when nothing else does, so that Flip does not move.
    """
    game = table.shown
    if flips_for := _whom_auto_flips_for(table):
        return flips_for
    if left := prompts.battles_left(game):
        return left
    if not has_chances(game.rules, game.length, len(game.hands), table.level):
        aces_seen = seats.aces(game, plain_names_at(table))
        return aces_seen or say("Rules: {rules}.", rules=plain(title_of(table.variant)))
    if len(game.hands) > 2:
        return prompts.ABOUT_CHANCES.said()
    if (favourite := seats.surprising_favourite(game, table.level)) is None:
        return say("The % is the chance to win the game.")
    aces = [len(hand.aces) for hand in game.hands]
    if aces[favourite] < max(*aces, 1):
        return say("High cards raise the % chance to win.")
    return say_count(
        "{name} is likelier to win, with an ace.",
        "{name} is likelier to win, with {count} aces.",
        aces[favourite],
        name=plain_names_at(table)[favourite],
    )


def _whom_auto_flips_for(table: TableView) -> str | None:
    for number, seat in enumerate(table.seats):
        if seat.mode in (FlipMode.AWAY, FlipMode.UNTIL_WAR) and not table.game.hands[number].exit:
            name = plain_names_at(table)[number]
            if seat.mode is FlipMode.AWAY:
                return say("{name} is away, so Auto flips for them.", name=name)
            return say("Auto flips for {name} until the next war.", name=name)
    return None


@cached_by_language
def _terms(variant: Variant, length: Length) -> str:
    """Name the game's rules and length."""
    rules = plain(title_of(variant))
    return say("Rules: {rules}. Length: {length}.", rules=rules, length=LENGTHS[length].said())
