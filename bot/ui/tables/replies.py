"""Short messages about a table: private replies, questions and pings."""

from collections.abc import Sequence

from bot.engine.view import GameView
from bot.model.lobby import Lobby
from bot.model.notice import Notice, Topic
from bot.model.place import Place
from bot.model.table import FlipMode
from bot.play.refusals import Reason
from bot.play.tables.view import TableView
from bot.ui.controls import GRAVE, PRIMARY, Action, Row, button
from bot.ui.page import Page, make_embed
from bot.ui.refusals import WORDING
from bot.ui.tables import battles, endings, hands
from bot.ui.tables.buttons import decision_row
from bot.ui.tables.prompts import waiting_for
from bot.ui.tables.seats import seat_lines
from bot.ui.tables.shown import battle_shown, names_at
from bot.ui.text import dotted, lines, link, listed, mention, when
from bot.ui.wording import later, say, say_count, sentences

TABLES_LISTED = 8
NOTHING_CHANGED = Page(later("Nothing was changed."))
AUTO_IS_OFF = Page(
    later(
        "You had already asked the bot to flip for you, so that turned it off. Press **Flip** to"
        " play, or **Auto** to let the bot flip again."
    )
)
DECIDE_FIRST = Page(later("You cannot flip yet: first press **Steal** or **Play**."))


def after_move(table: TableView, seat: int, *, with_battle: bool = False) -> Page:
    """Write the private reply to a move, which tells the player where they stand.

    `with_battle` adds the latest battle, for a player who pressed on an outdated message.
    """
    game, names = table.game, names_at(table)
    if game.offer and game.offer.seat == seat and not table.over:
        offer = battles.story(game.battle, game, names), waiting_for(game, names)
        text = lines(DECIDE_FIRST.said().content, *offer)
        return Page(linked(text, table), rows=[decision_row(table)])
    standing = linked(_standing(table, seat), table)
    must_pick = game.choosing and seat in game.due and not (table.running or table.over)
    buttons = _private_hand(table) if must_pick else []
    if table.over or not with_battle:
        return Page(standing, rows=buttons)
    battle, shown = battle_shown(table), table.shown
    title, story = f"**{battles.title(battle)}**", battles.story(battle, shown, names)
    brief = not game.rules.hand_size  # nobody can choose well without seeing the hands
    rows = seat_lines(battle, shown, names, pictured=brief, level=table.level)
    return Page(lines(title, story, rows, standing), rows=buttons)


def _private_hand(table: TableView) -> list[Row]:
    # A message's language is read from its buttons, and cards read alike in most languages.
    return [hands.card_row(table), [button(say("Not now"), Action.NEVER_MIND)]]


def _standing(table: TableView, seat: int) -> str:
    """Tell a player what they can do now, or whom they are waiting for."""
    game, mode, names = table.game, table.seats[seat].mode, names_at(table)
    exit_ = game.hands[seat].exit
    gave_up = say("You surrendered.") if exit_ and exit_.surrendered else None
    if table.over:
        return sentences(gave_up or say("The game is over."), endings.headline(table, names))
    if exit_:
        return gave_up or say("You ran out of cards, so you are out of this game.")
    if mode is FlipMode.UNTIL_WAR:
        return say("The bot flips for you until the next war. Press **Flip** to stop it sooner.")
    if mode is FlipMode.AUTO:
        return say("The bot flips for you until the game ends. Press **Flip** to stop it.")
    if seat in game.due and game.choosing:
        how = say("Press one of your cards below. **Flip** is only for wars.")
        return lines(hands.pick_a_card(game, names), how)
    if seat in game.due:
        return say("It is your turn: press **Flip**.")
    others = listed(names[each] for each in game.due)
    if game.offer:
        waiting = say("{name} is choosing whether to steal.", name=others)
    elif game.choosing:
        waiting = say("Waiting for {name} to pick a card.", name=others)
    else:
        waiting = say("Waiting for {names} to flip.", names=others)
    return sentences(_why_not_due(game, seat), waiting)


def _why_not_due(game: GameView, seat: int) -> str:
    """Tell a player why the game is not waiting for them."""
    if seat in game.to_flip:
        return say("It is not your turn yet.")
    if seat not in game.fighters:
        return say("You are not in this war.")
    laid = any((lay.seat, lay.war) == (seat, game.battle.wars) for lay in game.battle.lays)
    if laid or game.hands[seat].held:
        return say("You have played your card.")
    return say("You have no cards left to flip.")


def linked(text: str, table: TableView) -> str:
    """Add a link to the table's message, if one has been posted."""
    if not (table.posted and table.posted.message):
        return text
    where = Place(table.server, table.shown_in), table.posted
    return sentences(text, link(say("Go to the table"), *where))


def which_game_question(named: Sequence[tuple[str, TableView]], user: int) -> Page:
    """Ask a member who is playing at several tables here which game they mean to give up."""
    games = (
        say("**{game}** against {names}", game=label, names=_opponents(table, user))
        for label, table in named
    )
    buttons = [button(label, Action.ASK_SURRENDER, table.id) for label, table in named]
    question = say("You have more than one game here. Which do you want to give up?")
    keep = button(say("Keep playing"), Action.NEVER_MIND)
    return Page(lines(question, *games), rows=[buttons, [keep]])


def _opponents(table: TableView, user: int) -> str:
    seated = zip(table.seats, table.game.hands, names_at(table), strict=True)
    return listed(name for seat, hand, name in seated if seat.member.user != user and not hand.exit)


def surrender_question(table: TableView, user: int) -> Page:
    question = say("Give up your game against {names}?", names=_opponents(table, user))
    # A card can be shown between this question and its answer.
    cost = say("No card has been shown so far. Until one is, this will not count as a loss.")
    if table.game.step:
        cost = say("It will count as a loss.")
    way_out = say(
        "Short of time? Press **Auto** at the table instead: the bot flips for you, and you can"
        " still win."
    )
    yes = button(say("Surrender"), Action.SURRENDER, table.id, style=GRAVE)
    no = button(say("Keep playing"), Action.NEVER_MIND)
    return Page(sentences(question, cost, way_out), rows=[[yes, no]])


def already_seated(table: TableView, user: int, lobby: Lobby) -> Page:
    """Ask a member who is at a table whether to resume that game or leave it for the lobby."""
    if any(not seat.member.is_bot for seat in table.seats if seat.member.user != user):
        cost = say("**Leave and play** surrenders it, and takes you to the new game.")
    else:
        cost = say("**Leave and play** ends it with no loss, and takes you to the new game.")
    text = sentences(
        say("You already have a game in this channel. **Resume** goes back to it."), cost
    )
    resume = button(say("Resume"), Action.RESUME, table.id, style=PRIMARY)
    switch = button(say("Leave and play"), Action.SWITCH, table.id, lobby.id, lobby.terms)
    return Page(text, rows=[[resume, switch]])


def ended_by_moderator(table: TableView) -> Page:
    if table.closed_by:
        return Page(linked(say("You ended that game. Nobody wins it."), table))
    return Page(
        linked(say("You were a player in that game, so ending it counts as your surrender."), table)
    )


def tables_page(tables: Sequence[TableView], live: int, own_ending: Page | None) -> Page:
    """List some of the channel's `live` tables, below the end of the member's own game."""
    more = live - len(tables)
    rows = (
        linked(dotted(listed(names_at(each)), battles.title(battle_shown(each))), each)
        for each in tables
    )
    others = say_count("There is {count} more table.", "There are {count} more tables.", more)
    text = lines(*rows, others if more else None)
    footer = say("Use /challenge to start a game of your own.")
    embed = make_embed(say("Tables in this channel"), text, footer=footer)
    return Page(own_ending.content if own_ending else None, [embed])


def pointer_page(table: TableView | None) -> Page:
    """Send a player to their table, which is shown in another channel."""
    if table is None:
        return Page(WORDING[Reason.GAME_OVER].said())
    ending = endings.headline(table, names_at(table))
    return Page(linked(ending or say("Your table is in its own thread."), table))


def ping_page(notice: Notice, table: TableView) -> Page:
    """Call players back to their table, and say why."""
    users = [member.user for member in notice.members if not member.forgotten]
    text = linked(_why_pinged(notice, table), table)
    return Page(lines(" ".join(map(mention, users)), text), pings=users)


def _why_pinged(notice: Notice, table: TableView) -> str:
    if notice.topic == Topic.NUDGE:
        return say(
            "It is your turn in War. If you do not play, the bot starts flipping for you {when}.",
            when=when(notice.until),
        )
    if notice.topic == Topic.YOUR_TURN:
        return say("It is your turn in War. The bot now flips for the player who was away.")
    if ending := endings.headline(table, names_at(table)):
        return ending
    seats = [seat.member for seat in table.seats]
    name = names_at(table)[seats.index(notice.by)] if notice.by in seats else ""
    return say("Your opponent {name} has surrendered. The rest of you play on.", name=name)
