"""How a game ended, and what it counted for."""

from collections.abc import Sequence

from bot.engine.outcome import Ending, Outcome
from bot.engine.rules import MAX_BATTLES, QUICK_BATTLES
from bot.engine.view import GameView
from bot.model.records import Unranked
from bot.model.table import Closing, Result
from bot.play.results import RANKED_A_DAY
from bot.play.view import TableView
from bot.ui.text import counted, dotted, lines, listed

UNRANKED = {
    Unranked.BOT: "Unranked: games with the bot never count on the leaderboard.",
    Unranked.NEVER_PRESSED: "Unranked: a player never pressed a button.",
    Unranked.DAILY_LIMIT: (
        f"Unranked: two of these players already share {RANKED_A_DAY} ranked games today (UTC)."
    ),
}
_CLOSINGS = {
    Closing.UNPLAYED: "a player surrendered before any card was shown",
    Closing.RESTED: "nobody played for a day",
    Closing.MODERATOR: "a moderator ended the game",
    Closing.LEFT: "its player left",
    Closing.CHANNEL_GONE: "its channel was deleted",
}
_REASONS = {
    Ending.LAST_CARD: "{others} ran out of cards.",
    Ending.SHORT_WAR: "{others} had too few cards for the war.",
    Ending.SURRENDER: "{others} surrendered.",
    Ending.BATTLE_LIMIT: f"They hold the most cards, and the {QUICK_BATTLES} battles are over.",
    Ending.TIME_LIMIT: "They hold the most cards, and time is up.",
    Ending.EXHAUSTED: "They ran out of cards together.",
    Ending.ENDLESS: f"The game was still undecided after {MAX_BATTLES:,} battles.",
}


def headline(table: TableView, names: Sequence[str]) -> str | None:
    if table.closing:
        return f"Closed with no result: {_CLOSINGS[table.closing]}. `/challenge` starts another."
    return table.game.outcome and verdict(table.game, table.game.outcome, names)


def verdict(game: GameView, outcome: Outcome, names: Sequence[str]) -> str:
    champions = listed(names[seat] for seat in outcome.champions)
    lead = f"🤝 {champions} draw." if outcome.winner is None else f"🏆 {champions} wins the game!"
    surrendered = outcome.ending is Ending.SURRENDER
    exits = {s: h.exit for s, h in enumerate(game.hands) if h.exit}
    exits = {seat: left for seat, left in exits.items() if left.surrendered == surrendered}
    last = [names[seat] for seat, left in exits.items() if left == max(exits.values())]
    return f"{lead} {_REASONS[outcome.ending].format(others=listed(last or ['The others']))}"


def summary(table: TableView, names: Sequence[str]) -> str | None:
    game = table.game
    if table.result is None or game.outcome is None:
        return None
    pot = max(hand.biggest_pot for hand in game.hands)
    figures = dotted(
        counted(game.battles, "battle"), counted(game.wars, "war"), f"biggest pot {pot} cards"
    )
    return lines(figures, _board_news(table.result, names[game.outcome.champions[0]]))


def _board_news(result: Result, winner: str) -> str:
    if result.unranked:
        return UNRANKED[result.unranked]
    if result.climb is None:
        return "A draw counts on the leaderboard as a game, but not as a win."
    before, after, wins = result.climb
    if before is None:
        move = f"enters this season's leaderboard at #{after}"
    elif after < before:
        move = f"climbs from #{before} to #{after} on this season's leaderboard"
    else:
        move = f"stays at #{after} on this season's leaderboard"
    return f"📈 {winner} {move}, with {counted(wins, 'win')}."
