"""Each trophy has a small deal that earns it, and one that just misses."""

import pytest

from bot.engine.game import Game
from bot.engine.level import Level
from bot.engine.position import from_position, to_position
from bot.engine.replay import replay
from bot.engine.rules import Length
from bot.engine.strategy import play_out
from bot.engine.variants import PRESETS
from bot.model.records import Trophy
from bot.play.members import export
from bot.play.records import achievements
from bot.play.records.stories import story_of
from bot.store import members
from bot.store.records.results import trophies_of
from tests.engine.drawn import STEAL_WAR, one_battle, position
from tests.parlour import BOT, SERVER

QUICK, TIMED = Length.QUICK, Length.TIMED
LATE = 50  # battles: too many for Lightning
TWENTY = "3 4 5 6 7 " * 4


async def held(parlour, person):
    member = await members.find(parlour.db.live, SERVER, person.user)
    return set(await trophies_of(parlour.db.live, member))


async def finish(parlour, game, *, absent=(), level=None):
    """Play it out at a real table, and return each seat's new trophies."""
    people = [parlour.ana, parlour.ben, parlour.cy, parlour.cy._replace(user=14)]
    if level:
        table_id = (await parlour.challenge(parlour.ana, BOT)).id
    else:
        table_id = await parlour.start(*people[: len(game.hands)])
    async with parlour.services.live_tables.hold(table_id) as table:
        for number, seat in enumerate(table.seats):
            seat.pressed = number not in absent
        table.seats[1].level = level or Level.CASUAL
        table.game = play_out(game)
        await parlour.services.live_tables.commit(table)
    return [set(new) for new in (await parlour.stored(table_id)).result.trophies]


def late(piles, rules="", **more):
    return position(piles, rules, **{"battles": LATE} | more)


def giving_up(game, *seats):
    for seat in seats:
        game.surrender(seat)
    return game


def robbing(pile):
    """The first seat's jack takes this won pile, and that seat goes on to lose."""
    game = late("J 2 | A A A A A A A A", STEAL_WAR, won=f"2 | {pile} J")
    game.flip(0)
    game.decide(0, steal=True)
    return giving_up(game, 0)


DEALS = {
    Trophy.PHOTO_FINISH: (
        lambda: late("A 2 2 2 2 | 3 3 3 3 3", length=QUICK, battles=25),
        lambda: late("A 2 2 2 2 2 | 3 3 3 3 3", length=QUICK, battles=25),
    ),
    Trophy.COMEBACK: (
        lambda: late("2 A A A | 3 4", "pickup=high-first"),
        lambda: late("2 A A A A | 3 4", "pickup=high-first"),
    ),
    Trophy.TRIPLE_WAR: (
        lambda: late("5 2 6 2 7 2 A | 5 3 6 3 7 3 K"),
        lambda: late("5 2 6 2 A | 5 3 6 3 K"),
    ),
    Trophy.HEIST: (lambda: robbing(TWENTY[2:]), lambda: robbing(TWENTY[4:])),
    Trophy.BLITZ: (
        lambda: late("A A A A | 2", battles=19),
        lambda: late("A A A A | 2", battles=20),
    ),
    Trophy.MARATHON: (
        lambda: late("A A A A | 2", battles=999),
        lambda: late("A A A A | 2", battles=998),
    ),
    Trophy.FULL_TABLE: (lambda: late("A | 2 | 3 | 4"), lambda: late("A A | 2 | 3")),
}


@pytest.mark.parametrize("trophy", DEALS)
async def test_a_deal_just_misses_another_earns_it_and_then_it_is_not_new(parlour, trophy):
    earning, missing = DEALS[trophy]
    assert not any(await finish(parlour, missing()))
    first, *others = await finish(parlour, earning())
    assert (first, any(others)) == ({trophy}, False)
    assert not any(await finish(parlour, earning()))
    assert await held(parlour, parlour.ana) == {trophy}


@pytest.mark.parametrize(
    ("level", "rules", "piles", "earned"),
    [
        (Level.SHARP, STEAL_WAR, "A A A A | 2", {Trophy.SHARP}),
        (Level.SHARP, "hand=4 turns=in-turn", "A A A A | 2", {Trophy.SHARP}),
        (Level.EASY, "hand=4 turns=in-turn", "A A A A | 2", set()),
        (Level.CASUAL, STEAL_WAR, "A A A A | 2", set()),
        (Level.SHARP, "", "A A A A | 2", set()),
        (Level.SHARP, STEAL_WAR, "2 | A", set()),
    ],
)
async def test_only_beating_sharp_where_skill_counts_earns_it(parlour, level, rules, piles, earned):
    assert await finish(parlour, late(piles, rules), level=level) == [earned, set()]


@pytest.mark.parametrize(("battles", "earned"), [(25, set()), (26, {Trophy.SHARP})])
async def test_sitting_on_an_early_lead_earns_nothing(parlour, battles, earned):
    game = late("2 2 2 2 2 | 3 3 3 3", STEAL_WAR, length=TIMED, battles=battles)
    game.call_time()
    assert await finish(parlour, game, level=Level.SHARP) == [earned, set()]


async def test_a_friend_s_surrender_gives_nothing_away(parlour):
    behind = one_battle(position("2 A A A | 3 4 5 6"))
    early_lead = one_battle(position("A A A A | 3 4 5 6"))
    crowd = one_battle(position("A A A A | 3 3 3 3 | 4 4 4 4 | 5 5 5 5"))
    one_never_sat = giving_up(late("A A A A | 2 | 3 | 4"), 3)
    for game in (giving_up(behind, 1), giving_up(early_lead, 1), giving_up(crowd, 1, 2, 3)):
        assert not any(await finish(parlour, game))
    assert not any(await finish(parlour, one_never_sat))


@pytest.mark.parametrize(("battles", "earned"), [(2, set()), (3, {Trophy.COMEBACK})])
async def test_giving_up_takes_no_comeback_from_one_who_is_past_half(parlour, battles, earned):
    game = play_out(position("2 A A A | 3 4 5 6"), battles)
    assert await finish(parlour, giving_up(game, 1)) == [earned, set()]


async def test_a_member_who_never_pressed_earns_nothing(parlour):
    assert not any(await finish(parlour, DEALS[Trophy.TRIPLE_WAR][0](), absent=[0]))


async def test_a_game_that_is_not_saved_awards_nothing(parlour, monkeypatch):
    async def fail(*_):
        raise OSError

    monkeypatch.setattr("bot.store.records.results.score_between", fail)
    with pytest.raises(OSError):  # noqa: PT011
        await finish(parlour, DEALS[Trophy.TRIPLE_WAR][0]())
    assert await held(parlour, parlour.ana) == set()


async def test_a_trophy_is_new_only_the_first_time_that_it_is_awarded(parlour):
    offers = [], [Trophy.WEEK], [Trophy.WEEK], [Trophy.WEEK, Trophy.MONTH]
    offers += [Trophy.TOURNAMENT], [Trophy.TOURNAMENT]
    async with parlour.db.transaction() as sql:
        ana = await members.remember(sql, SERVER, parlour.ana)
        new = [await achievements.award(sql, ana, earned, 0) for earned in offers]
    assert new == [(), (Trophy.WEEK,), (), (Trophy.MONTH,), (Trophy.TOURNAMENT,), ()]


async def test_trophies_are_in_the_file_and_go_with_a_deletion_that_ends_a_game(parlour):
    for trophy in (Trophy.MARATHON, Trophy.COMEBACK):
        await finish(parlour, DEALS[trophy][0]())
        parlour.now += 1
    (server,) = (await export.export(parlour.services, parlour.ana.user))["servers"]
    assert [each["trophy"] for each in server["trophies"]] == ["marathon", "comeback"]

    async with parlour.services.live_tables.hold(await parlour.start()) as table:
        table.game = one_battle(late("5 2 6 2 7 2 A | 5 3 6 3 7 3 K K"))
        await parlour.services.live_tables.commit(table)
    await parlour.services.erasure.forget(parlour.ana.user)
    assert (await parlour.stored(table.id)).result.trophies == ((), ())
    assert await parlour.db.live.run("SELECT * FROM trophies") == []


@pytest.mark.parametrize("seats", [2, 3])
@pytest.mark.parametrize("preset", PRESETS)
async def test_the_tallies_agree_with_the_story_and_survive_storage(preset, seats):
    def deal():
        return Game.deal(PRESETS[preset].rules_for(seats), seats, b"tallies")

    game = play_out(deal())
    story = await story_of(game)
    battles = {each.last for each in replay(deal(), game.log) if each.last}
    for seat, hand in enumerate(from_position(to_position(game)).hands):
        thefts = [theft.taken for each in battles for theft in each.thefts if theft.seat == seat]
        assert hand.biggest_theft == max(thefts, default=0)
        assert hand.deepest_war == max((b.wars for b in battles if b.winner == seat), default=0)
        assert hand.fewest == min(cards[seat] for cards in story.held[1:] if cards[seat])
