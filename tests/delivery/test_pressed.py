"""Reading a pressed message from its JSON, and sending the press's answer as bytes."""

import pytest

from bot.delivery.pressed import set_message_aside
from tests.standin import Kind, until


def read(**fields):
    event = {"data": {}, "message": {"id": "1", "type": 0, "content": "", **fields}}
    set_message_aside(event)
    return event["data"]["message"]


def test_a_message_may_lack_any_list_that_discord_py_treats_as_optional():
    pressed = read(flags=64)
    assert pressed.is_private_text
    assert (pressed.files(), list(pressed.labels())) == ([], [])


def test_a_control_with_no_label_and_an_embed_with_no_upload_are_passed_over():
    controls = [{"type": 2, "emoji": {"name": "🏳️"}}, {"type": 2, "label": None}]
    pressed = read(
        components=[
            {"type": 1, "components": [*controls, {"type": 2, "label": "Flip"}]},
            {"type": 10, "content": "Text, which is not a row"},
        ],
        embeds=[{}, {"image": {"url": "attachment://table.png"}}],
        attachments=[],
    )
    assert not pressed.is_private
    assert (pressed.files(), list(pressed.labels())) == ([], ["Flip"])


@pytest.mark.parametrize("trouble", ["429", "502"])
async def test_an_answer_that_is_retried_uploads_its_whole_picture_again(duel, trouble):
    await duel.flip(duel.ana)
    faults, before = duel.discord.faults, len(duel.calls())
    if trouble == "429":
        faults.rate_limit(route="callback")
    else:
        faults.fail(status=502, route="callback")
    assert (await duel.flip(duel.ben)).kind is Kind.UPDATE
    failed, retried = duel.calls()[before:]
    assert (failed.body, failed.files) == (retried.body, retried.files)
    ((_, picture),) = retried.files.values()
    assert picture.startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("retry_after", "refusals", "statuses"),
    [(0.1, 3, [429, 429, 429, 204]), (0.1, 9, [429] * 5), (2, 9, [429, 429]), (600, 9, [429])],
)
async def test_an_answer_is_retried_only_while_discord_would_still_take_it(
    duel, retry_after, refusals, statuses
):
    await duel.play_round()
    await duel.flip(duel.ana)
    before = len(duel.calls("callback"))
    duel.discord.faults.rate_limit(retry_after, route="callback", times=refusals)
    duel.flip(duel.ben)
    await until(lambda: duel.calls("callback")[before:])
    assert await duel.shows_the_truth()
    await duel.discord.quiet()
    assert [call.status for call in duel.calls("callback")[before:]] == statuses
