"""Making, listing and lifting blocks, and refusing the games that they rule out."""

from collections.abc import Sequence
from enum import Enum

from bot.features.blocks import queries
from bot.features.blocks.queries import Block
from bot.model.member import Member, Person
from bot.play.lobbies import lobby_rules, open_lobbies
from bot.play.refusals import Refusal
from bot.play.request import Request
from bot.play.servers.retention import store_server
from bot.play.services import Services
from bot.store import lobbies, members
from bot.store.database import Sql
from bot.ui.controls import MENU_SIZE
from bot.ui.wording import later

MOST_BLOCKS = MENU_SIZE  # for one member in one server, so that one menu lists them all


class BlockReason(Enum):
    CANNOT_PLAY = later(
        "You cannot make or join that challenge. To start one that is open to others, use"
        " `/challenge` without choosing an opponent."
    )
    OWN_BLOCK = later(
        "You have blocked {name}, so you cannot play together. To unblock them, use `/block`"
        " without choosing anyone."
    )
    SELF_BLOCK = later("You cannot block yourself. Choose another member.")
    BOT_BLOCK = later("{name} is a bot, and bots never challenge anyone. Choose a person.")
    TOO_MANY_BLOCKS = later(
        "You can only block {limit} members here. To unblock one, use `/block` without choosing"
        " anyone.",
        limit=MOST_BLOCKS,
    )


async def block(services: Services, request: Request, person: Person) -> Member:
    """Block a person in the request's server, and return their record."""
    if person.user == request.person.user:
        raise Refusal(BlockReason.SELF_BLOCK)
    if person.is_bot:
        raise Refusal(BlockReason.BOT_BLOCK, name=person.name)
    server, clock = request.server, services.clock
    async with services.db.transaction() as sql:
        await store_server(sql, server, clock)
        blocker, blocked = await members.remember_all(sql, server, [request.person, person])
        await queries.add(sql, request.id, server, blocker, blocked, clock.now())
        if len(await queries.made_by(sql, blocker)) > MOST_BLOCKS:
            raise Refusal(BlockReason.TOO_MANY_BLOCKS)
        await _separate(sql, server, blocker, blocked)
    return blocked


async def _separate(sql: Sql, server: int, blocker: Member, blocked: Member) -> None:
    """Take one of the two out of each lobby that both have joined, so that they do not play.

    The blocked member leaves a lobby that the blocker hosts. The blocker leaves any other.
    """
    for lobby in await lobbies.with_guest(sql, server, blocker):
        own, theirs = lobby.guest(blocker.user), lobby.guest(blocked.user)
        if own and theirs and own.accepted and theirs.accepted:
            lobby_rules.vacate(lobby, theirs if lobby.host.id == blocker.id else own)
            await open_lobbies.save(sql, lobby)


async def blocks_of(services: Services, request: Request) -> list[Block]:
    """Return the blocks that the member has made in this server, newest first."""
    sql = services.db.live
    member = await members.find(sql, request.server, request.person.user)
    return await queries.made_by(sql, member) if member else []


async def lift(services: Services, request: Request, block_id: int) -> Block | None:
    """Lift one of the member's own blocks, and return it. Return None if they no longer have it."""
    async with services.db.transaction() as sql:
        member = await members.find(sql, request.server, request.person.user)
        for each in await queries.made_by(sql, member) if member else []:
            if each.id == block_id:
                await queries.delete(sql, block_id)
                return each
    return None


async def check_players(sql: Sql, server: int, member: Member, others: Sequence[Member]) -> None:
    """Refuse a member who has blocked any of the others, or whom any of them has blocked."""
    blocks = await queries.among(sql, server, [member, *others]) if others else []
    for blocker, blocked in blocks:
        if blocker == member:  # if each has blocked the other, give away only the member's own
            raise Refusal(BlockReason.OWN_BLOCK, name=blocked.name)
    if any(blocked == member for _, blocked in blocks):
        raise Refusal(BlockReason.CANNOT_PLAY)
