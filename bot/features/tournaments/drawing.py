"""Loading what each of a tournament's messages shows, and choosing its page."""

from functools import partial

from bot.delivery.rendering import DrawNotice, RenderedMessage
from bot.delivery.services import BotServices
from bot.features.tournaments import queries, repairs, requests
from bot.features.tournaments.model import Phase, Tournament, TournamentTopic
from bot.features.tournaments.pages import entrants, news
from bot.features.tournaments.pages.bracket import bracket_page
from bot.features.tournaments.pages.champion import champion_page
from bot.features.tournaments.pages.nights import NEWS, news_page, with_next_night
from bot.features.tournaments.pages.rules import tournament_rules_page
from bot.features.tournaments.schedule import nights
from bot.model.notice import Notice
from bot.play.batching import batched
from bot.play.lobbies.view import terms_in_lobby
from bot.play.request import Request
from bot.ui.languages import speaking
from bot.ui.page import Page
from bot.ui.wording import say


@batched
async def _load_to_draw(services: BotServices, row_id: int, _: list[None]) -> Tournament | None:
    """Load a tournament once for all the presses that are waiting to show it."""
    return await queries.load(services.db.live, row_id)


async def render(
    services: BotServices, tournament_id: int, is_posted: bool
) -> RenderedMessage | None:
    """Draw the sign-up or the bracket. No version is final, since a deadline deletes the row."""
    if (stored := await _load_to_draw(services, tournament_id, None)) is None:
        return None
    with speaking(stored.language):
        page = bracket_page(stored)
    message = RenderedMessage(stored.place, stored.version, stored.posted, page, stored.changed_at)
    as_old_copy = partial(_draw_old_copy, stored.language)
    # No later change would put right a refused result, or a sign-up that nobody can see.
    is_last_chance = stored.over or not (is_posted or stored.posted)
    send = partial(repairs.send_or_retry_later, services, stored.id) if is_last_chance else None
    return message._replace(worth_posting=not stored.over, as_old_copy=as_old_copy, send=send)


def _draw_old_copy(language: str, _game: object) -> Page:
    with speaking(language):
        return Page(say("This tournament has a newer message, further down in this channel."))


async def _draw_round_ping(services: BotServices, notice: Notice) -> Page | None:
    """Draw a round's ping or reminder. A withdrawn ping stays, to show its round's result."""
    if (tournament := await queries.load(services.db.live, notice.about)) is None:
        return None
    stays = notice.topic == TournamentTopic.ROUND and not tournament.over
    return entrants.round_ping_page(notice, tournament) if stays or not notice.withdrawn else None


async def _draw_role_ping(services: BotServices, notice: Notice) -> Page | None:
    tournament = await queries.load(services.db.live, notice.about)
    if tournament is None or tournament.phase is not Phase.SIGN_UP:
        return None
    guild = services.client.get_guild(tournament.server)
    # Just after it connects, the bot may not yet have heard of the server's roles.
    if guild and not guild.unavailable and not guild.get_role(tournament.options.ping):
        return None  # the role has been deleted
    repairs.hold_until_allowed(services, notice, embeds=True)  # the sign-up is an embed
    return news.role_ping_page(tournament)


async def _draw_starting(services: BotServices, notice: Notice) -> Page | None:
    tournament = await queries.load(services.db.live, notice.about)
    return news.starting_page(notice, tournament) if tournament and not notice.withdrawn else None


async def _draw_ending(services: BotServices, notice: Notice) -> Page | None:
    if (tournament := await queries.load(services.db.live, notice.about)) is None:
        return None
    if tournament.champion:
        settings = await services.servers.settings(notice.place.server)
        page = champion_page(tournament, pictures=settings.pictures)
    else:
        page = news.no_champion_page(notice, tournament)
    repairs.hold_until_allowed(services, notice, embeds=bool(page.embeds))
    return with_next_night(page, await nights.load(services.db.live, tournament.night))


async def _draw_night_news(services: BotServices, notice: Notice) -> Page:
    return with_next_night(news_page(notice), await nights.load(services.db.live, notice.about))


NOTICES: dict[str, DrawNotice] = {
    TournamentTopic.OPENED: _draw_role_ping,
    TournamentTopic.STARTING: _draw_starting,
    TournamentTopic.ROUND: _draw_round_ping,
    TournamentTopic.REMINDER: _draw_round_ping,
    TournamentTopic.CHAMPION: _draw_ending,
    TournamentTopic.CALLED_OFF: _draw_ending,
    **dict.fromkeys(NEWS, _draw_night_news),
}


async def rules_here(services: BotServices, request: Request) -> Page | None:
    """Explain the channel's live tournament, unless the member is busy with another game."""
    tournament, _ = await requests.here(services.db.live, request)
    if tournament is None or tournament.over:
        return None
    if not tournament.table_of(request.person.user) and await _has_another_game(services, request):
        return None
    return tournament_rules_page(tournament)


async def _has_another_game(services: BotServices, request: Request) -> bool:
    """Whether the member has a casual game, a lobby or another feature's game in this channel."""
    last_table, is_playing = await services.dealer.current_or_last_table(request)
    has_a_features_game = await services.games.meant_by(request) != last_table
    return is_playing or has_a_features_game or bool(await terms_in_lobby(services, request))
