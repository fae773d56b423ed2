"""Plugging blocks into the bot: a check before a game, help, and their part of `/privacy`."""

from datetime import UTC, datetime
from typing import Any

from bot.delivery.feature import Feature
from bot.features.blocks import blocking, queries
from bot.model.member import Member
from bot.store.database import Sql
from bot.ui.panel import HelpLine
from bot.ui.wording import later

_HELP = later("`/block` stops a member from challenging you")
_PRIVACY = later(
    "**Blocks**\nThe bot stores whom you have blocked, until you unblock them or delete your data."
    " If someone blocks you, it stores your ID and name. If you then delete your data, you stay"
    " blocked. The bot keeps only a scrambled code made from your ID, to recognise you if you play"
    " in that server again."
)


async def _export(sql: Sql, _server: int, member: Member) -> dict[str, Any]:
    """List the member's own blocks. Who has blocked the member is for the blocker alone to know."""
    blocks = [
        {
            "user_id": blocked and str(blocked.user),
            "name": blocked and blocked.name,
            "blocked_at": datetime.fromtimestamp(made_at, UTC),
        }
        for _, blocked, made_at in await queries.made_by(sql, member)
    ]
    return {"blocks": blocks}


BLOCKS = Feature(
    check_players=blocking.check_players,
    server_tables={queries.TABLE: "id"},
    after_forget=lambda _, sql, server, member: queries.forget(sql, server, member),
    export=_export,
    help_lines=[HelpLine("rules", _HELP)],
    privacy_lines=[_PRIVACY],
)
