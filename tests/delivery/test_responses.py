"""What Discord may do to a first response."""

import asyncio

from bot.delivery.transport import uploads
from bot.play.clock import MINUTE
from bot.ui.undelivered import LOCKED
from tests.faults.duel import Duel
from tests.standin import Kind, until
from tests.wording import says


async def test_in_a_locked_thread_the_private_explanation_stays(bot, channel):
    duel = await Duel(bot, channel.server.channel(parent=channel)).start()
    duel.channel.locked = True
    press = await duel.flip(duel.ana)
    await bot.restart()
    await asyncio.sleep(MINUTE)
    assert press.ephemeral
    assert says(press.message.text, LOCKED)
    assert (await duel.stored()).game.to_flip == [1]


async def test_once_an_edit_loses_its_picture_every_edit_uploads_one(bot, duel):
    bot.discord.keeps_pictures = False
    await duel.flip(duel.ana)
    await until(lambda: duel.table.attachments)
    before = len(duel.calls())
    await duel.flip(duel.ben)
    await duel.flip(duel.ana)
    await bot.discord.quiet()
    assert [len(call.files) for call in duel.calls()[before:]] == [1, 1]


async def test_a_kept_picture_is_checked_again_once_the_last_check_is_old(bot, duel, monkeypatch):
    async def is_checked():
        await duel.play_round()
        return "with_response" in duel.calls()[-2].params

    monkeypatch.setattr(uploads, "_TRUST_SECONDS", 10)
    assert [await is_checked(), await is_checked()] == [True, False]
    await asyncio.sleep(10)
    assert await is_checked()


async def test_a_press_on_a_table_over_fifty_minutes_old_posts_a_fresh_one(duel):
    first = duel.table
    await asyncio.sleep(49 * MINUTE)
    assert {press.kind for press in await duel.play_round()} == {Kind.UPDATE}
    await asyncio.sleep(2 * MINUTE)
    assert [press.kind for press in await duel.play_round()] == [Kind.MESSAGE, Kind.UPDATE]
    assert duel.table is not first
    assert await duel.is_current()


async def test_a_response_that_another_process_beat_names_that_cause(bot, duel):
    bot.discord.faults.fail(40060, route="callback")
    await duel.flip(duel.ana)
    assert "second copy" in bot.output


async def test_a_refused_picture_does_not_cost_a_member_their_file(bot, duel):
    await duel.flip(duel.ana)
    bot.discord.faults.fail(400001, channel=duel.channel)
    await duel.flip(duel.ben)
    assert duel.table.attachments == []
    asked = await duel.ana.slash(duel.channel, "privacy")
    await until(lambda: asked.followups)
    assert len(asked.followups[0].attachments) == 1


async def test_a_refused_file_does_not_cost_the_channel_its_pictures(bot, duel):
    bot.discord.faults.fail(40005, route="followup")
    asked = await duel.ana.slash(duel.channel, "privacy")
    await until(lambda: asked.followups)
    assert not asked.followups[0].attachments
    await duel.play_round()
    assert len(duel.table.attachments) == 1


async def test_an_embed_has_its_pictures_alt_text_however_it_is_sent(duel):
    shown = [duel.table.newest]  # posted
    shown += [press.shown for press in await duel.play_round()]  # kept, then uploaded
    await duel.flip(duel.ana)
    duel.discord.age_tokens()
    await asyncio.sleep(6 * MINUTE)
    shown.append(duel.table.newest)  # edited by the bot
    for each in shown:
        assert each.embeds[0]["image"]["description"] == each.attachments[0].description
    assert shown[0].attachments == shown[1].attachments
