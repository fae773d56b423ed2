"""The review of a finished game, as members meet it."""

import pytest

from bot.engine.choices import Act
from bot.engine.review import MOST_LESSONS, Advice
from bot.engine.sharp_strategy_war import sharp_card
from bot.engine.view import view_of
from bot.features.review import reviews
from bot.features.review.pages import ALL_BY_AUTO, REASONS
from bot.features.review.reviews import ReviewReason, review_of_game
from bot.model.member import Person
from bot.play.budget import Job
from bot.play.clock import DAY
from bot.play.refusals import Reason
from bot.play.request import Request
from bot.store.state.codec import to_json
from bot.ui.cards import card_label
from tests.room import labels_of, private, refusal, text_of


@pytest.fixture(autouse=True)
def nothing_judged_yet():
    reviews._judged.clear()


async def played(room, choose=lambda game: game.hands[0].open_cards[-1], moves=12):
    """Ana chooses some cards against the bot, and gives up. Return the result."""
    await room.start(room.ana, room.bot, rules="strategy")
    for _ in range(moves):
        game = await room.game()
        await room.press(room.ana, card_label(choose(game)) if game.choosing else "Flip")
    await room.surrender(room.ana)
    return room.newest("Replay")


async def review_of(room):
    person = Person(room.ana.id, room.ana.name)
    return await review_of_game(room.services, Request(0, room.server.id, 0, person), 1)


def test_every_advice_has_its_sentence():
    assert set(REASONS) == set(Advice)


@pytest.mark.parametrize("pictures", [True, False])
async def test_it_steps_through_the_lessons_in_private_once_the_table_has_gone(room, pictures):
    await room.slash(room.ana, "settings", pictures=pictures)
    result = await played(room)
    await room.restart(down_for=2 * DAY)
    assert await room.services.db.live.run("SELECT id FROM tables") == []
    page, posts = (await room.press(room.ana, "Review", result)).response, len(room.posts)
    lessons, buttons = (await review_of(room)).lessons, []
    assert len(lessons) == MOST_LESSONS
    for lesson in lessons:
        cards = {"played": card_label(lesson.played), "better": card_label(lesson.better)}
        assert REASONS[lesson.advice].said(**cards) in private_text(page)
        for hand in lesson.view.hands:
            assert " ".join(map(card_label, hand.open_cards)) in text_of(page)
        assert len(page.attachments) == pictures
        buttons.append(labels_of(page, enabled=True))
        await room.press(room.ana, buttons[-1][-1], page)
    assert buttons == [["Next"], ["Previous", "Next"], ["Previous"]]
    assert len(room.posts) == posts
    assert private(await room.forge(room.ana, "war:review:1:99")) != text_of(page)


def private_text(message):
    assert message.ephemeral
    return text_of(message)


async def test_a_replay_offers_it_too_and_stays_as_it_is(room):
    result = await played(room)
    replay = (await room.press(room.ana, "Replay", result)).response
    shown = text_of(replay)
    from_replay = private(await room.press(room.ana, "Review", replay))
    assert from_replay == private(await room.press(room.ana, "Review", result))
    assert text_of(replay) == shown


async def test_a_game_without_hands_has_none(room):
    await room.win(room.ana, room.ben)
    replay = (await room.press(room.ana, "Replay")).response
    assert "Review" not in labels_of(room.newest("Replay")) + labels_of(replay)


async def test_good_choices_are_counted_and_get_no_lesson(room):
    await played(room, lambda game: sharp_card(view_of(game)), moves=1)
    review, text = await review_of(room), private(await room.press(room.ana, "Review"))
    assert (review.choices, review.lessons, "1" in text) == (1, [], True)


async def test_auto_s_choices_and_an_onlooker_get_no_review(room):
    await room.start(room.ana, room.bot, rules="strategy")
    await room.press(room.ana, "Auto")
    await room.wait(60)
    assert private(await room.press(room.ana, "Review")) == ALL_BY_AUTO
    assert refusal(await room.press(room.ben, "Review")) is ReviewReason.DID_NOT_PLAY


async def test_a_missing_or_damaged_game_is_refused(room):
    await played(room, moves=2)
    assert refusal(await room.forge(room.ana, "war:review:2")) is Reason.UNKNOWN_GAME
    log = [(step, Act.CARD, 0, 999) for step in (1, 2)]
    await room.services.db.write("UPDATE games SET log = ?", to_json(log))
    assert refusal(await room.press(room.ana, "Review")) is Reason.UNKNOWN_GAME


async def test_each_choice_is_judged_once_in_a_slice_of_the_cpu_budget(room):
    await played(room, moves=5)
    onlooker = Job()
    review, _ = await review_of(room), await review_of(room)
    assert onlooker.age == review.choices > 0
