"""Retrying the edit that answers a press."""

import pytest

from tests.standin import Kind, until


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
