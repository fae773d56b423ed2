"""Who earns which trophy. Award a trophy inside the transaction that earns it."""

from collections.abc import Iterable, Iterator

from bot.engine.choices import left_before_a_card
from bot.engine.game import Game
from bot.engine.level import Level
from bot.engine.outcome import Ending, Outcome
from bot.engine.rules import MAX_SEATS, QUICK_BATTLES
from bot.model.member import Member
from bot.model.records import Trophy
from bot.model.table import Table
from bot.store.database import Sql
from bot.store.records import earnings, results

COMEBACK_CARDS, PHOTO_MARGIN, HEIST_CARDS = 3, 2, 20  # cards
BLITZ_BATTLES, MARATHON_BATTLES = 20, 1000
STREAK_DAYS = {Trophy.WEEK: 7, Trophy.MONTH: 30}


async def for_game(sql: Sql, table: Table, now: float) -> tuple[tuple[Trophy, ...], ...]:
    """Award a finished game's trophies, and return each seat's new ones."""
    game, new = table.result.game if table.result else earnings.NO_GAME, []
    for number, seat in enumerate(table.seats):
        earned = list(_earned(table, number)) if seat.pressed else []
        await earnings.add(sql, seat.member, earned, game, now)
        new.append(await award(sql, seat.member, earned, now))
    return tuple(new)


async def award(
    sql: Sql, member: Member, earned: Iterable[Trophy], now: float
) -> tuple[Trophy, ...]:
    """Give a member trophies, and return those that they did not have."""
    return tuple(
        [trophy for trophy in earned if await results.add_trophy(sql, member.id, trophy, now)]
    )


def _earned(table: Table, seat: int) -> Iterator[Trophy]:
    game = table.game  # use its running counts, since a replay would hold up every other write
    if game.outcome and game.outcome.winner == seat and _is_real_win(game, game.outcome, seat):
        yield from _winner_trophies(table, game.outcome, seat)
    if game.hands[seat].deepest_war >= 3:
        yield Trophy.TRIPLE_WAR
    if game.hands[seat].biggest_theft >= HEIST_CARDS:
        yield Trophy.HEIST


def _is_real_win(game: Game, outcome: Outcome, winner: int) -> bool:
    """Whether a win came from play, and not from a friend's surrender or sitting on an early lead.

    A win by surrender counts if the winner held most of the cards.
    """
    if outcome.ending is Ending.TIME_LIMIT and game.battles < QUICK_BATTLES:
        return False
    dealt = sum(map(len, game.hands)) + len(game.aside)
    return not _had_a_surrender(game) or 2 * len(game.hands[winner]) > dealt


def _had_a_surrender(game: Game) -> bool:
    return any(left.surrendered for left in game.out.values())


def _winner_trophies(table: Table, outcome: Outcome, winner: int) -> list[Trophy]:
    """List the trophies that only a game's winner can earn, and that this winner has."""
    game, seats = table.game, table.seats
    *_, second, most = sorted(map(len, game.hands))
    is_close, took_all = most - second <= PHOTO_MARGIN, not (second or _had_a_surrender(game))
    sharp_duel = len(seats) == 2 and seats[1 - winner].level is Level.SHARP
    earned = {
        Trophy.PHOTO_FINISH: outcome.ending is Ending.BATTLE_LIMIT and is_close,
        Trophy.COMEBACK: game.hands[winner].fewest <= COMEBACK_CARDS,
        Trophy.BLITZ: took_all and game.battles <= BLITZ_BATTLES,
        Trophy.MARATHON: game.battles >= MARATHON_BATTLES,
        Trophy.FULL_TABLE: len(seats) == MAX_SEATS and not left_before_a_card(game.log),
        Trophy.SHARP: sharp_duel and game.rules.has_choices,
    }
    return [trophy for trophy, is_earned in earned.items() if is_earned]
