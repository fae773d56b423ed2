"""The table's message."""

from bot.engine.battle import Battle
from bot.engine.cards import rank_of
from bot.engine.view import GameView
from bot.model.settings import Feed
from bot.model.table import Order, Recap
from bot.play.view import TableView
from bot.ui import battles, endings
from bot.ui.cards import card_label, rank_word
from bot.ui.controls import GOOD, PRIMARY, Action, Option, Row, button, menu
from bot.ui.names import names_of
from bot.ui.options import LENGTHS
from bot.ui.page import GOLD, GREEN, GREY, RED, Page, panel
from bot.ui.staging import picture
from bot.ui.text import counted, dotted, lines, listed, mention, paragraphs, plain, when

_ORDERS = {Order.UNTIL_WAR: "on Until war", Order.AUTO: "on Auto", Order.AWAY: "away, on Auto"}
_HOW_TO_PLAY = (
    "Press **Flip** to turn your top card: the highest takes the pot, and a tie means war.\n"
    "In a hurry? **Until war** flips for you up to the next war, and **Auto** to the end."
)


def table_page(table: TableView) -> Page:
    game, battle, names = table.game, on_show(table), names_at(table)
    text = paragraphs(
        endings.headline(table, names),
        _recap(table.recap, battle, names) if table.recap else None,
        _HOW_TO_PLAY if game.battles == 0 and not (game.wars or table.over) else None,
        None if table.closing else battles.story(battle, game, names),
        battles.seat_lines(battle, game, names, _notes(table)),
        endings.summary(table, names) if table.over else _prospect(table, battle, names),
    )
    upload = picture(battle, game) if table.settings.pictures and not table.closing else None
    footer = dotted(
        plain(table.variant.title),
        LENGTHS[game.length],
        table.result and f"Game {table.result.game}",
    )
    title = dotted("Game over" if table.over else None, battles.title(battle))
    embed = panel(title, text, _colour(table, battle), footer=footer, picture=upload)
    return Page(None, [embed], _rows(table), [upload] if upload else [])


def opening_page(table: TableView, starter: int) -> Page:
    """The first table, which calls all the players but the one who started it."""
    people = [seat.member for seat in table.seats if not seat.member.is_bot]
    users = [
        each.user for each in people if each.user != starter and not (each.forgotten or table.over)
    ]
    call = f"{' '.join(map(mention, users))} Your game is on: press **Flip** to play."
    return table_page(table)._replace(content=call if users else None, pings=users)


def names_at(table: TableView) -> list[str]:
    return names_of(seat.member for seat in table.seats)


def on_show(table: TableView) -> Battle:
    """A finished battle stays up until a person starts the next, so that nobody misses it."""
    game = table.game
    if table.running and table.recap and table.recap.best_war:
        return table.recap.best_war
    if game.last is None or game.battle.wars:
        return game.battle
    by_hand = any(table.seats[lay.seat].order is Order.HAND for lay in game.battle.lays)
    return game.battle if by_hand and table.settings.feed is Feed.COMPACT else game.last


def waiting_for(game: GameView, names: list[str]) -> str:
    if offer := game.offer:
        card = card_label(offer.card)
        return (
            f"❓ {names[offer.seat]} turned {card}, which can take {battles.loot(offer, names)}."
            " **Steal** them and turn another card, or **Play** this one?"
        )
    all_due = len(game.due) == sum(hand.exit is None for hand in game.hands) > 2
    due = "everyone" if all_due else listed(names[seat] for seat in game.due)
    turn = ": it is their turn" if game.rules.in_turn else ""
    return f"⏳ Waiting for {due} to flip{turn}."


def decision_row(table: TableView) -> Row:
    at, offered = (table.id, table.game.step), table.game.offer is not None and not table.over
    return [
        button("Steal", Action.STEAL, *at, style=GOOD, enabled=offered),
        button("Play", Action.PLAY, *at, enabled=offered),
    ]


def _colour(table: TableView, battle: Battle) -> int:
    if table.over:
        return GREY if table.closing else GOLD
    return RED if battle.wars else GREEN


def _notes(table: TableView) -> list[str | None]:
    game = table.game

    def note(seat: int) -> str | None:
        order = table.seats[seat].order
        if table.over or game.hands[seat].exit or table.seats[seat].member.is_bot:
            return None
        down = not game.rules.in_turn and seat in game.fighters and seat not in game.to_flip
        return _ORDERS.get(
            order, "✅ next card is down" if down and game.hands[seat].held else None
        )

    return list(map(note, range(len(game.hands))))


def _recap(recap: Recap, battle: Battle, names: list[str]) -> str:
    shares = [f"{names[seat]} won {won:,}" for seat, won in enumerate(recap.taken) if won]
    taken = listed(shares or ["nobody won any"])
    wars = counted(recap.wars, "war") if recap.wars else "no war"
    line = f"⏩ Battles {recap.first:,} to {recap.last:,}: {taken}, with {wars}."
    if battle is not recap.best_war:
        return line
    return f"{line} {'The biggest' if recap.wars > battle.wars else 'Here it is'}:"


def _prospect(table: TableView, shown: Battle, names: list[str]) -> str:
    """What the table recalls, and what it is waiting for."""
    game = table.game
    war = game.last_war if game.last_war and game.last_war.number != shown.number else None
    return lines(
        battles.recall(war, game.rules, names) if war else None,
        f"⏱️ Time runs out {when(table.ends_at)}." if table.ends_at else None,
        "⏱️ Time is up: the next battle that leaves a leader ends it." if game.time_up else None,
        _coin_toss(game, names),
        _lead(game, names) if game.battle.lays and shown is not game.battle else None,
        f"{names[game.top_chooser or 0]} may pick their top card below before flipping."
        if _top_is_open(table)
        else None,
        "▶️ Playing by itself. Press **Flip** to take your seat back."
        if table.running
        else lines(waiting_for(game, names), _welcome_back(table, names)),
    )


def _welcome_back(table: TableView, names: list[str]) -> str | None:
    seats = zip(names, table.seats, table.game.hands, strict=True)
    away = [name for name, seat, hand in seats if seat.order is Order.AWAY and not hand.exit]
    return f"{listed(away)}: press **Flip** to take your seat back." if away else None


def _coin_toss(game: GameView, names: list[str]) -> str | None:
    if not game.rules.in_turn or game.battles or game.wars or any(h.exit for h in game.hands):
        return None
    leader = game.battle.lays[0].seat if game.battle.lays else game.fighters[0]
    return f"🪙 {names[leader]} won the coin toss, and leads."


def _lead(game: GameView, names: list[str]) -> str:
    """The next battle's first cards, while the last one is still on show."""
    battle = game.battle
    laid = (f"{names[lay.seat]} turned **{card_label(lay.up or 0)}**" for lay in battle.lays)
    return lines(*battles.thefts(battle, names), f"Battle {battle.number}: {listed(laid)}.")


def _top_is_open(table: TableView) -> bool:
    return len(table.game.top_ranks) > 1 and not (table.running or table.over)


def _rows(table: TableView) -> list[Row]:
    """Each control keeps its place to the end, so that a fast thumb never lands on another."""
    live = not table.over
    rows = [
        [
            button("Flip", Action.FLIP, table.id, style=PRIMARY, enabled=live),
            button("Until war", Action.UNTIL_WAR, table.id, enabled=live),
            button("Auto", Action.AUTO, table.id, enabled=live),
            button("Surrender", Action.ASK_SURRENDER, table.id, enabled=live),
        ]
    ]
    if table.game.rules.stealing:
        rows += [decision_row(table), _top_menu(table)]
    if table.result:
        rematch = button("Rematch", Action.REMATCH, table.result.game, style=GOOD)
        rows.append([rematch, button("Replay", Action.REPLAY, table.result.game)])
    return rows


def _top_menu(table: TableView) -> Row:
    game, prompt, at = table.game, "Top of your won pile", (table.id, table.game.step)
    if not _top_is_open(table):
        return menu(prompt, [Option("Win a pot first", "0")], Action.TOP, *at, enabled=False)
    top = game.hands[game.top_chooser or 0].won_top or 0
    options = [Option(f"{rank_word(r).capitalize()} on top", str(r)) for r in game.top_ranks]
    return menu(prompt, options, Action.TOP, *at, chosen=str(rank_of(top)))
