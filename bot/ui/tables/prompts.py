"""Who does what next at a table, and the tips that teach a first game."""

from collections.abc import Sequence

from bot.engine.odds import has_chances
from bot.engine.rules import QUICK_BATTLES, Length
from bot.engine.view import GameView
from bot.play.tables.view import TableView
from bot.ui.options import level_warning
from bot.ui.tables import battles, hands
from bot.ui.text import lines, listed, when
from bot.ui.wording import later, say, say_count, sentences

FIRST_BATTLES = 3  # after each of these, the table gives a tip
ABOUT_CHANCES = later(
    "The chance to win the game depends on how many cards a player has, and on how high they are."
)
_HAND_TIPS = (  # by the number of battles played
    later("Everyone's hand is face up. On your turn, tap a blue card button. Aces are high."),
    later("Tip: win with the lowest card that is enough. If you cannot win, play your lowest."),
    later(
        "Tip: press “Auto” and the bot picks your cards, though not always the best. “Until war”"
        " does the same, but stops at the next tie."
    ),
)


def waiting_for(game: GameView, names: Sequence[str], *, explain_war: bool = False) -> str:
    """Say who must press which button."""
    if offer := game.offer:
        return say_count(
            "👉 {name}, **Steal** that card and flip again, or **Play** your {card}.",
            "👉 {name}, **Steal** those {count} cards and flip again, or **Play** your {card}.",
            offer.taken,
            **battles.theft_facts(offer, names),
        )
    if game.choosing:
        return hands.pick_a_card(game, names)
    if len(game.due) == len(game.hands):
        who = say("Both of you") if len(game.due) == 2 else say("All of you")
    else:
        who = listed(names[seat] for seat in game.due)
    if not (explain_war and game.battle.wars):
        if game.rules.in_turn:
            return say("👉 Your turn, {name}: press **Flip**.", name=who)
        return say("👉 {names}, press **Flip**.", names=who)
    if game.rules.hand_size:
        return say(
            "👉 {names}, press **Flip**. In a war you draw cards, and cannot pick.", names=who
        )
    if game.need == 1:
        return say("👉 {names}, press **Flip**. The next card wins all the cards laid.", names=who)
    return say_count(
        "👉 {names}, press **Flip**. It lays {count} card face down, then 1 face up.",
        "👉 {names}, press **Flip**. It lays {count} cards face down, then 1 face up.",
        game.need - 1,
        names=who,
    )


def auto_is_playing(table: TableView) -> str:
    if table.locked_on_auto:
        return say("⏱️ Time is up, so Auto plays the rest.")
    return say("On Auto. Press **Flip** to take over.")


def how_to_play(table: TableView, names: Sequence[str]) -> str:
    """Explain the game, at a table where no battle is over yet."""
    game = table.game
    how = say("Each player flips a card, and the highest card takes them all.")
    if game.rules.hand_size:
        how = say(
            "Each player picks a card from their hand, and the highest card takes them all. The"
            " winner goes first in the next battle."
        )
    if game.rules.stealing:
        how = say(
            "Each player flips a card, and the highest card takes them all. If your card matches"
            " the top of an opponent's pile of won cards, you can steal that pile."
        )
    if game.length is Length.FULL:
        goal = say("Take every card to win the game.")
    else:
        goal = say("Whoever has the most cards at the end wins the game.")
    toss = None
    if game.rules.in_turn and not any(hand.exit for hand in game.hands):
        first = game.battle.lays[0].seat if game.battle.lays else game.fighters[0]
        toss = say("🪙 {name} won the coin toss, and goes first.", name=names[first])
    return lines(sentences(how, goal, level_warning(table.level, game.rules)), toss)


def how_to_choose_top(name: str) -> str:
    return say(
        "Optional: before you flip, {name}, use the menu to choose which of the cards you just won"
        " lies on top of your won pile.",
        name=name,
    )


def about_won_piles(table: TableView) -> str | None:
    """Explain the small cards in a picture of Steal War."""
    if not (table.game.rules.stealing and table.settings.pictures and table.game.battles):
        return None
    return say(
        "Each small numbered card is the top of a player's pile of won cards. If you flip the same"
        " rank, you can press “Steal” to take that whole pile."
    )


def clock(table: TableView) -> str | None:
    """Say when a timed game ends, or that its time is up. Other games give None."""
    if table.game.time_up:
        return say("⏱️ Time is up. The next leader wins.")
    return say("⏱️ The game ends {when}.", when=when(table.ends_at)) if table.ends_at else None


def battles_left(game: GameView) -> str | None:
    """Say when a Quick game ends."""
    if game.length is not Length.QUICK:
        return None
    if game.battles >= QUICK_BATTLES:
        return say("Tied on cards, so the next leader wins.")
    return say_count(
        "Most cards wins. {count} battle to go.",
        "Most cards wins. {count} battles to go.",
        QUICK_BATTLES - game.battles,
    )


def tip(table: TableView) -> str | None:
    """Teach one thing at a time, in the first battles."""
    game = table.shown
    if game.battles <= 1 and has_chances(game.rules, game.length, len(game.hands), table.level):
        return ABOUT_CHANCES.said()
    if game.rules.hand_size and game.battles < FIRST_BATTLES:
        return _HAND_TIPS[game.battles].said() if table.game.choosing else None  # none fits a war
    if game.battles == 2:
        return say(
            "Tip: press “Auto” and the bot flips for you. “Until war” does the same, but stops at"
            " the next tie."
        )
    if game.battles == FIRST_BATTLES:
        return say("Tip: press 🏳️ to give up. Type /rules to read the rules.")
    return None
