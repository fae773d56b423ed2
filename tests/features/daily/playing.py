"""Helpers that play the daily deal as a member would."""

import re

from bot.features.daily.pages import daily_page
from bot.features.daily.tries import Tries
from bot.model.member import Person
from bot.play.clock import DAY, HOUR, day_of
from bot.play.request import Request
from bot.play.services import Services
from bot.ui.controls import read_custom_id
from tests.room import controls_of, labels_of, text_of


async def daily(room, member):
    reply = (await room.slash(member, "daily")).response
    assert reply.ephemeral
    return reply


async def step(room, member, table, times=1):
    """Press the first button that is lit: the weakest card, or in a war Flip."""
    for _ in range(times):
        await room.press(member, labels_of(table, enabled=True)[0], table)
    return table


async def by_hand(room, member):
    table = await daily(room, member)
    while "Share" not in labels_of(table):
        await step(room, member, table)
        assert len(table.attachments) == 1
    return table


def id_of(label, message):
    return next(each["custom_id"] for each in controls_of(message) if each.get("label") == label)


async def finish_on_auto(room, member, table):
    for _ in ("to be asked", "to confirm"):
        await room.press(member, "Auto", table)


async def on_auto(room, member):
    table = await daily(room, member)
    await finish_on_auto(room, member, table)
    return table


async def surrendered(room, member):
    question = (await room.press(member, "Surrender", await daily(room, member))).response
    await room.press(member, "Surrender", question)
    return question


async def tomorrow(room, at=2 * HOUR):
    """Negative seconds stop short of midnight."""
    now = room.env.now().timestamp()
    await room.restart(down_for=(day_of(now) + 1) * DAY + at - now)


async def board(room):
    page = (await room.slash(room.dee, "leaderboard", board="daily")).response
    rows = re.findall(r"(\w+) · \D*(\d+)\D*🔥\D*(\d+)", text_of(page))
    return [(name, int(score), int(streak)) for name, score, streak in rows]


async def exported(room, member):
    (file,) = (await room.slash(member, "privacy")).followups[0].attachments
    return await file.read()


async def forget(room, member):
    page = (await room.slash(member, "privacy")).response
    await room.press(member, "Delete my data", page)
    await room.press(member, "Yes, delete my data", page)


async def view_on(room, member, message):
    """Return the member's try as it is stored, which the message must be showing."""
    _, (try_id, *_) = read_custom_id(controls_of(message)[0]["custom_id"])
    request = Request(0, room.server.id, room.channel.id, Person(member.id, member.name))
    bot = Person(room.bot.id, room.bot.name, is_bot=True)
    services = Services(room.services.db, lambda: room.env.now().timestamp())
    view = await Tries(services).view(request, bot, int(try_id))
    page = daily_page(view)
    assert (message.content, cards_on(message)) == (page.content, cards_on(page))
    return view


async def card_on_auto(room, member):
    return await view_on(room, member, await on_auto(room, member))


def numbers_in(text):
    return [int(each) for each in re.findall(r"\d+", text)]


def cards_on(table):
    return table.embeds[0].title, table.embeds[0].description
