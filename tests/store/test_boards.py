import asyncio
from itertools import groupby

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.model.boards import POT, RATE, STREAK, WARS, WINS, Period
from bot.model.member import Person
from bot.model.records import Score
from bot.store import members
from bot.store.opening import open_store
from bot.store.records import boards
from bot.store.records.boards import Ranking, proven_rate

MONDAY = 1_767_571_200  # 5 January 2026, 00:00 UTC

results = st.lists(
    st.fixed_dictionaries(
        {
            "server": st.sampled_from([1, 1, 1, 2]),
            "user": st.integers(0, 2) | st.integers(0, 24),
            "season": st.integers(1, 2),
            "at": st.sampled_from([MONDAY - 1, MONDAY]),
            "won": st.booleans(),
            "wars": st.integers(0, 3),
            "pot": st.integers(0, 6),
        }
    ),
    min_size=40,
    max_size=90,
)


def recount(board, own):
    wins = [result["won"] for result in own]
    return {
        WINS: sum(wins),
        RATE: proven_rate(sum(wins), len(wins)) if len(wins) >= 5 else None,
        STREAK: max(sum(run) for _, run in groupby(wins)),
        WARS: sum(result["wars"] for result in own),
        POT: max(result["pot"] for result in own),
    }[board]


def expected_board(history, board, period):
    """Server 1, in season 2, on the Monday."""
    within = {Period.SEASON: ("season", 2), Period.WEEK: ("at", MONDAY), Period.ALL: ("server", 1)}
    key, value = within[period]
    counted = [result for result in history if result["server"] == 1 and result[key] == value]
    scores = {
        str(user): recount(board, [result for result in counted if result["user"] == user])
        for user in {result["user"] for result in counted}
    }
    scores = {name: score for name, score in scores.items() if score is not None}
    return {n: (1 + sum(other > s for other in scores.values()), s) for n, s in scores.items()}


async def compare_all_boards(database, history):
    async with open_store(database) as db:
        async with db.transaction() as sql:
            for number, result in enumerate(history):
                server, user, season, at, won, wars, pot = (
                    result[key] for key in ("server", "user", "season", "at", "won", "wars", "pot")
                )
                member = await members.remember(sql, server, Person(user, str(user)))
                score = Score(member.id, number, 1, won, wars, pot, True, False, "classic", 1, 0)
                await boards.add(sql, server, [each.span(season, at) for each in Period], score)
        caller = await members.find(db.live, 1, 0)
        for board in (WINS, RATE, STREAK, WARS, POT):
            for period in Period:
                ranking = Ranking(db.records, 1, period.span(2, MONDAY), board)
                first = await ranking.page(0, caller)
                rows = [row for n in range(first.pages) for row in (await ranking.page(n)).rows]
                expected = expected_board(history, board, period)
                assert {row.name: (row.rank, row.score) for row in rows} == expected
                assert [row.rank for row in rows] == sorted(rank for rank, _ in expected.values())
                assert first.own == next((row for row in rows if row.name == "0"), None)


@given(results)
@settings(
    max_examples=25,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
def test_every_board_agrees_with_a_plain_recount(new_database, history):
    asyncio.run(compare_all_boards(new_database(), history))


def test_a_short_perfect_record_ranks_below_a_long_good_one():
    assert round(proven_rate(5, 5), 3) == 0.566
    assert round(proven_rate(48, 50), 3) == 0.865
    assert proven_rate(0, 5) == proven_rate(0, 50) == 0
