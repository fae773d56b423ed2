"""Taking a member out of tournaments when they delete their data, or a moderator bans them."""

from bot.features.tournaments import queries, rounds
from bot.features.tournaments.model import Phase, Tournament
from bot.model.member import Member
from bot.play.services import Services
from bot.store import notices
from bot.store.database import Sql
from bot.ui.wording import say


async def after_forget(services: Services, sql: Sql, server: int, forgotten: Member) -> None:
    """Take a forgotten member out of sign-ups, and replace them as host.

    A bracket needs no change, since `Tournament.bracket` counts forgotten members as withdrawn.
    """
    for tournament in await queries.of_member(sql, server, forgotten):
        remaining = [each for each in tournament.entrants if not each.forgotten]
        if tournament.phase is Phase.SIGN_UP:
            tournament.entrants = remaining
        if tournament.host.forgotten:
            tournament.options = tournament.options._replace(name="")  # the host wrote the name
            await _replace_host(services, sql, tournament, remaining)
        await notices.renew_pings(sql, tournament.id)  # the round's ping may mention the member
        await queries.save(sql, tournament, services.clock)


async def member_excluded(services: Services, sql: Sql, server: int, member: Member) -> list[str]:
    """Take a banned member out of every tournament that is not over, and replace them as host.

    Return the lines to add to the moderator's reply.
    """
    left = False
    for tournament in await queries.of_member(sql, server, member):
        if tournament.over:
            continue
        others = [each for each in tournament.entrants if each.id != member.id]
        was_in = member.id in tournament.bracket.still_in()
        left |= was_in
        if tournament.phase is Phase.SIGN_UP:
            tournament.entrants = others
        elif was_in:
            await rounds.drop_out(services, sql, tournament, member)
        if tournament.host.id == member.id:
            heirs = [each for each in others if each.id not in tournament.bracket.withdrawn]
            await _replace_host(services, sql, tournament, heirs)
        await queries.save(sql, tournament, services.clock)
    return [say("They are out of any tournament that they had entered.")] if left else []


async def _replace_host(
    services: Services, sql: Sql, tournament: Tournament, heirs: list[Member]
) -> None:
    """Make the first of `heirs` the host. If there is none, cancel the tournament."""
    if tournament.night:  # a weekly night needs no host
        return
    if heirs:
        tournament.host = heirs[0]
    elif not tournament.over:
        await rounds.call_off(sql, tournament, Phase.CANCELLED, services.clock)
