"""What happens when any game ends, and what its result counts for."""

from typing import TYPE_CHECKING

from bot.engine.choices import left_before_a_card
from bot.engine.outcome import Outcome
from bot.model.boards import Period
from bot.model.records import PastGame, Score
from bot.model.table import Result, Table
from bot.play import hooks
from bot.play.clock import day_of
from bot.play.records import achievements, ranking
from bot.store import members, notices, servers
from bot.store.database import Sql
from bot.store.records import boards, games, ranked_pairs, results
from bot.store.records.boards import Ranking

if TYPE_CHECKING:
    from bot.play.services import Services


async def end(
    services: "Services", sql: Sql, table_id: int, table: Table | None, *, recorded: bool = True
) -> None:
    """Record a game's result, award its trophies, and tell the features.

    Call this once, in the transaction that ends the game. `table` is None if it cannot be read.
    A game that is not `recorded` stays out of the history, stats and leaderboards.
    """
    now = services.clock.now()
    await notices.withdraw_pings(sql, table_id)
    if table and table.closing:  # a game with no result does not use up its players' daily limit
        await ranked_pairs.delete(sql, table_id)
    else:
        await ranked_pairs.detach(sql, table_id)
    if table and not table.closing:
        if recorded and (outcome := table.game.outcome):
            table.result = await _record(sql, table, outcome, now)
        trophies = await achievements.for_game(sql, table, now)
        if result := table.result:
            score = await _running_score(sql, table)
            suggests = await _suggest_strategy(sql, table)
            table.result = result._replace(
                trophies=trophies, score=score, suggests_strategy=suggests
            )
            if not result.unranked:
                await hooks.boards_changed(services, sql, table.server)
    for feature in services.features:
        await feature.table_ended(services, sql, table_id, table)


def counted_seats(table: Table) -> list[int]:
    """Return the seats that the game counts for: all but those who left before playing a card."""
    early = left_before_a_card(table.game.log)
    return [seat for seat in range(len(table.seats)) if seat not in early]


async def _record(sql: Sql, table: Table, outcome: Outcome, now: float) -> Result:
    """Add a game to the history, the stats and the leaderboards."""
    game, counted = table.game, counted_seats(table)
    players = [seat.member for seat in table.seats]
    season = (await servers.settings_of(sql, table.server)).season
    unranked = ranking.why_table_is_unranked(table)
    past = PastGame(
        id=0,
        ended_at=now,
        variant=table.variant,
        length=game.length,
        seed=game.seed,
        log=game.log,
        players=players,
        places=outcome.places,
        battles=game.battles,
        unranked=unranked,
        level=table.level,
    )
    number = await games.add(sql, past, table_id=table.id, server=table.server, season=season)
    scores = [
        Score(
            member=players[seat].id,
            game=number,
            place=outcome.places[seat],
            won=seat == outcome.winner,
            wars_won=game.hands[seat].wars_won,
            biggest_pot=game.hands[seat].biggest_pot,
            ranked=unranked is None,
            with_bot=sum(not players[n].is_bot for n in counted) == 1,
            variant=table.variant.name,
            battles=game.battles,
            day=day_of(now),
        )
        for seat in counted
    ]
    await results.add(sql, scores)
    if unranked:
        return Result(number, unranked, None)

    board = Ranking(sql, table.server, Period.SEASON.span(season, now))
    winner = None if outcome.winner is None else players[outcome.winner]
    before = winner and await board.row_of(winner)
    for seat, score in zip(counted, scores, strict=True):
        if not players[seat].forgotten:
            await boards.add(sql, table.server, Period.spans(season, now), score)
    after = winner and await board.row_of(winner)
    old_rank = before.rank if before and before.score else None
    return Result(number, None, after and (old_rank, after.rank, after.wins))


async def _suggest_strategy(sql: Sql, table: Table) -> bool:
    """Return whether this result should suggest Strategy War, and note that it has been seen.

    Only a game against the bot suggests it, and only once to each member.
    """
    people = [seat.member for seat in table.seats if not seat.member.is_bot]
    if len(people) != 1:
        return False
    return await members.note_knows_strategy(sql, people[0]) and not table.game.rules.hand_size


async def _running_score(sql: Sql, table: Table) -> tuple[int | None, ...]:
    """Return each seat's wins among these players, or None for one who left before any card."""
    counted = counted_seats(table)
    wins = await results.score_between(sql, [table.seats[seat].member for seat in counted])
    by_seat = dict(zip(counted, wins, strict=True))
    return tuple(by_seat.get(seat) for seat in range(len(table.seats)))
