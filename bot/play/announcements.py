"""Posting a notice that a member has asked for."""

from bot.model.member import Member
from bot.model.notice import Notice, Topic
from bot.play.request import Request
from bot.store import notices, servers
from bot.store.database import Sql


async def announce(
    sql: Sql,
    request: Request,
    topic: Topic,
    about: int,
    now: float,
    *,
    by: Member | None = None,
    battle: int = 0,
) -> None:
    """Where they asked, and in their language unless the server has chosen one."""
    notice = Notice(request.place, topic, about, now, request.new_post, by=by, battle=battle)
    settings = await servers.settings_of(sql, request.server)
    notice.language = settings.language_for(request.language)
    await notices.add(sql, notice)
