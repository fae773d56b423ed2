"""Registers the seasons feature. Without it, the core knows only the current season's number."""

from discord import Interaction, Thread
from discord.abc import GuildChannel

from bot.delivery.access import server_of
from bot.delivery.feature import CommandOption, Feature, Setting
from bot.delivery.services import BotServices
from bot.features.seasons import ending, schedules, winners
from bot.features.seasons.pages import (
    CANNOT_POST,
    SEASON_CHOICES,
    Leaders,
    schedule_line,
    season_page,
)
from bot.model.notice import Notice
from bot.play.hooks import Deadline
from bot.store.records.boards import Ranking
from bot.ui.page import Page
from bot.ui.panel import HelpLine
from bot.ui.settings import SettingReport
from bot.ui.text import lines
from bot.ui.wording import later, say


async def _draw_winners(services: BotServices, notice: Notice) -> Page:
    leaders = []
    for shown in services.boards.values():
        if not shown.board.by_day:
            ranking = Ranking(services.db.records, notice.place.server, notice.about, shown.board)
            rows = (await ranking.page(0)).rows
            unlisted = await ranking.count_from(rows[-1].score) - len(rows) if rows else 0
            leaders.append(Leaders(shown, rows, unlisted))
    return season_page(notice.about, *leaders)


async def _report(services: BotServices, interaction: Interaction) -> SettingReport:
    server = server_of(interaction)
    season = (await services.servers.settings(server)).season
    schedule = await schedules.of_server(services.db.live, server)
    current = say("The leaderboards are in season {season}.", season=season)
    values = {say("Seasons"): lines(current, schedule_line(schedule))}
    if schedule is None or _may_post(services, schedule.channel):
        return SettingReport(values)
    return SettingReport(values, CANNOT_POST.said(channel=f"<#{schedule.channel}>"))


def _may_post(services: BotServices, channel_id: int) -> bool:
    channel = services.client.get_channel(channel_id)
    if not isinstance(channel, GuildChannel | Thread):
        return False
    may = channel.permissions_for(channel.guild.me)
    may_send = may.send_messages_in_threads if isinstance(channel, Thread) else may.send_messages
    return may_send and may.embed_links


_OPTION = CommandOption(
    "seasons",
    later("When the leaderboards start again from zero, as a new season"),
    str,
    SEASON_CHOICES,
)

SEASONS = Feature(
    notices={ending.WINNERS: _draw_winners},
    deadlines=[Deadline("schedules", ending.end_if_due)],
    server_tables={"schedules": "id"},
    settings=[Setting(_OPTION, ending.choose, _report)],
    help_lines=[
        HelpLine(
            "houserules",
            later("`/newseason` posts the season's winners, and starts new leaderboards"),
        )
    ],
    game_voided=winners.game_voided,
    check_deadlines=ending.rewind,
)
