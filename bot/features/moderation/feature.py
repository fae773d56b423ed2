"""Plugging moderation into the bot: its checks for bans, its help, and its part of `/privacy`."""

from datetime import UTC, datetime
from typing import Any

from bot.delivery.feature import Feature
from bot.features.moderation import banning, queries
from bot.model.member import Member
from bot.store.database import Sql
from bot.store.records import voids
from bot.ui.panel import HelpLine
from bot.ui.wording import later

_HELP = (
    later("`/moderate void` cancels a finished game's result"),
    later("`/moderate ban` keeps a member out of games, and `/moderate unban` lets them back"),
    later("`/moderate export` sends the standings as a spreadsheet"),
)
PRIVACY = later(
    "**Bans**\nIf a moderator bans you from a server's games, the bot stores your ID and name. If"
    " you then delete your data, you stay banned. Until the ban is lifted, the bot keeps only its"
    " date and a scrambled code made from your ID, to recognise you in that server. If you ban a"
    " member or void a game as a moderator, the bot stores your ID and name too."
)


async def _export(sql: Sql, server: int, member: Member) -> dict[str, Any]:
    ban_id = (await queries.among(sql, server, [member.user])).get(member.user)
    ban = await queries.load(sql, server, ban_id) if ban_id else None
    return {
        "banned_at": ban and datetime.fromtimestamp(ban.banned_at, UTC),
        "games_voided": await voids.made_by(sql, member),
    }


MODERATION = Feature(
    check_players=banning.check_players,
    bars_entry=banning.bars_entry,
    server_tables={queries.TABLE: "id"},
    before_forget=lambda _, sql, user: queries.detach_user(sql, user),
    after_forget=lambda _, sql, _server, member: queries.detach_member(sql, member),
    export=_export,
    help_lines=[HelpLine("endgame", text) for text in _HELP],
    privacy_lines=[PRIVACY],
)
