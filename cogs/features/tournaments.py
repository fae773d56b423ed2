"""`/tournament`, and the buttons on a bracket.

A night is a tournament that repeats every week.
"""

from discord import Interaction, Role, app_commands
from discord.app_commands import Range

from bot.delivery import access
from bot.delivery.interactions import request_of
from bot.delivery.pressed import pressed_message
from bot.engine.rules import MAX_SEATS, MIN_SEATS, Length
from bot.features.tournaments import cancelling, requests, signups
from bot.features.tournaments.controls import TournamentAction, TournamentReason
from bot.features.tournaments.model import (
    MAX_NAME,
    MAX_ROUND,
    MAX_STARTS,
    TOURNAMENT_ROWS,
    Phase,
    Tournament,
    TournamentOptions,
)
from bot.features.tournaments.pages import entrants, news, nights
from bot.features.tournaments.pages.bracket import bracket_page
from bot.features.tournaments.pages.rules import tournament_rules_page
from bot.features.tournaments.schedule import times, zones
from bot.features.tournaments.schedule.nights import Night
from bot.features.tournaments.schedule.weekly import create_night
from bot.model.messages import MessageKey
from bot.model.spelling import visible
from bot.play.refusals import Refusal
from bot.ui.options import LENGTHS
from bot.ui.page import Page
from bot.ui.text import cleaned, listed
from bot.ui.wording import later
from cogs.base import WarCog, choices, control, has_permission, require_permission

_DEFAULT = TournamentOptions()
_WEEKDAYS = (
    later("Monday"),
    later("Tuesday"),
    later("Wednesday"),
    later("Thursday"),
    later("Friday"),
    later("Saturday"),
    later("Sunday"),
)
_DAYS = {
    times.TODAY: later("Today"),
    times.TOMORROW: later("Tomorrow"),
    **dict(zip(times.WEEKDAYS, _WEEKDAYS, strict=True)),
}


class TournamentCog(WarCog, name="tournament"):
    tournament = app_commands.Group(name="tournament", description="Run a knockout tournament")

    @tournament.command(description="Open a knockout tournament for 3 to 128 players")
    @app_commands.describe(
        name="The tournament's name",
        starts="Start in this many minutes. Without a start time, you press Start yourself",
        rules="Which rules to play by. By default, this server's usual rules",
        length="How long each game is. Quick, unless this server has chosen a length",
        seats="The most players in one game (4 by default)",
        round="How many minutes players get for each round (3 by default)",
        day="The day on which it starts (today by default). Give a time too",
        time="When it starts, in this server's time zone, such as 20:30 or 8pm",
        weekly="Repeat it every week on that day and at that time (needs Manage Server)",
        ping="A role to ping when the sign-up opens (needs Manage Server)",
    )
    @app_commands.choices(length=choices(LENGTHS), day=choices(_DAYS))
    @app_commands.autocomplete(rules=WarCog.suggest_rules)
    async def create(
        self,
        interaction: Interaction,
        name: Range[str, 1, MAX_NAME] = "",
        starts: Range[int, 1, MAX_STARTS] | None = None,
        rules: str | None = None,
        length: str | None = None,
        seats: Range[int, MIN_SEATS, MAX_SEATS] = _DEFAULT.seats,
        round: Range[int, 1, MAX_ROUND] = _DEFAULT.round,  # noqa: A002
        day: str | None = None,
        time: str | None = None,
        weekly: bool = False,
        ping: Role | None = None,
    ) -> None:
        _require_means_to_post(interaction)
        if weekly or ping:
            require_permission(interaction, "manage_guild")
        if ping and ping.is_default():
            raise Refusal(TournamentReason.PING_EVERYONE)
        start = await self._read_start(interaction, starts, day, time, weekly=weekly)
        name = cleaned(name) if visible(name) else ""
        options = TournamentOptions(
            name, starts, seats=seats, round=round, ping=ping.id if ping else 0
        )
        rules = await self.resolve_rules_name(interaction, rules)
        chosen = Length(length) if length else None
        if start and weekly:
            request = request_of(interaction)
            night = await create_night(self.services, request, options, rules, chosen, start)
            await self._post_night(interaction, night, last=None)
        else:
            await self._create_once(interaction, options, rules, chosen, start)
        if ping and not (ping.mentionable or interaction.app_permissions.mention_everyone):
            await self.responder.follow_up(interaction, Page(news.ROLE_UNREACHABLE.said()))

    async def _read_start(
        self,
        interaction: Interaction,
        starts: int | None,
        day: str | None,
        time: str | None,
        *,
        weekly: bool,
    ) -> times.Start | None:
        """Return the start that `day` and `time` give, or None if there is no `time`."""
        if starts and (day or time or weekly):
            raise Refusal(TournamentReason.TWO_STARTS)
        if time is None:
            if day or weekly:
                raise Refusal(TournamentReason.NEEDS_A_TIME)
            return None
        zone = await zones.of_server(self.services.db.live, access.server_of(interaction))
        return times.read_start(day, time, zone, self.services.clock.now(), weekly=weekly)

    async def _create_once(
        self,
        interaction: Interaction,
        options: TournamentOptions,
        rules: str | None,
        length: Length | None,
        start: times.Start | None,
    ) -> None:
        if start:
            options = options._replace(starts_at=start.moment, zone=start.zone)
        request, by_a_manager = request_of(interaction), has_permission(interaction, "manage_guild")
        tournament = await signups.create(
            self.services, request, options, rules, length, by_a_manager=by_a_manager
        )
        await self.responder.show_as_new(interaction, tournament.message_key)
        if options.ping and not tournament.options.ping:
            await self.responder.follow_up(interaction, Page(news.ROLE_PINGED_LATELY.said()))

    async def _post_night(
        self, interaction: Interaction, night: Night, last: Tournament | None
    ) -> None:
        async with self.in_public(interaction):
            page = nights.night_page(night, self.services.clock.now(), last)
        await self.responder.reply(interaction, page, private=False)

    @tournament.command(description="Post the tournament again, or see when the next one is")
    async def show(self, interaction: Interaction) -> None:
        tournament, night = await requests.here(self.services.db.live, request_of(interaction))
        if night and (tournament is None or tournament.over):
            await self._post_night(interaction, night, last=tournament)
            return
        if tournament is None:
            raise Refusal(TournamentReason.NO_TOURNAMENT)
        if tournament.channel == interaction.channel_id:
            await self.responder.show_as_new(interaction, tournament.message_key)
        else:  # in a table's thread, so show a copy, and leave the bracket in its channel
            await self.responder.reply(interaction, bracket_page(tournament, private=True))
        if night:
            page = nights.night_page(night, self.services.clock.now())
            await self.responder.follow_up(interaction, page)

    @tournament.command(description="Cancel this channel's tournament (host or moderators only)")
    async def cancel(self, interaction: Interaction) -> None:
        await self._cancel(interaction, None, sure=False)

    @control(TournamentAction.ENTER)
    async def join(self, interaction: Interaction, tournament: int) -> None:
        await requests.join(self.services, request_of(interaction), tournament)
        await self.responder.show_in_place(interaction, MessageKey(TOURNAMENT_ROWS, tournament))

    @control(TournamentAction.WITHDRAW)
    async def leave(self, interaction: Interaction, tournament: int, sure: int = 0) -> None:
        """Take the member out of the tournament. Once it has begun, ask first, unless `sure`."""
        request = request_of(interaction)
        found = await requests.leave(self.services, request, tournament, sure=bool(sure))
        if sure:
            await self.responder.reply_or_replace(interaction, entrants.LEFT.said())
        elif found.phase is Phase.SIGN_UP:
            await self.responder.show_in_place(interaction, found.message_key)
        else:
            page = entrants.leave_question(found, interaction.user.id)
            await self.responder.reply(interaction, page)

    @control(TournamentAction.START)
    async def start(self, interaction: Interaction, tournament: int) -> None:
        request, moderator = request_of(interaction), _is_moderator(interaction)
        started = await requests.start(self.services, request, tournament, moderator=moderator)
        await self.responder.show_in_place(interaction, started.message_key)

    @control(TournamentAction.CANCEL)
    async def press_cancel(self, interaction: Interaction, tournament: int, sure: int = 0) -> None:
        await self._cancel(interaction, tournament, sure=bool(sure))

    @control(TournamentAction.SKIP_WEEK)
    async def skip_week(self, interaction: Interaction, night: int, day: int) -> None:
        request, moderator = request_of(interaction), _is_moderator(interaction)
        await cancelling.skip_week(self.services, request, night, day, moderator=moderator)
        await self.responder.reply_or_replace(interaction, nights.WEEK_CANCELLED.said())

    @control(TournamentAction.STOP_NIGHT)
    async def stop_night(self, interaction: Interaction, night: int) -> None:
        request, moderator = request_of(interaction), _is_moderator(interaction)
        await cancelling.stop_night(self.services, request, night, moderator=moderator)
        await self.responder.reply_or_replace(interaction, nights.STOPPED.said())

    @control(TournamentAction.RULES)
    async def explain(self, interaction: Interaction, tournament: int) -> None:
        found = await requests.load(self.services.db.live, request_of(interaction), tournament)
        await self.responder.reply(interaction, tournament_rules_page(found))

    @control(TournamentAction.MY_TABLE)
    async def my_table(self, interaction: Interaction, tournament: int) -> None:
        """Check the member in, and link to their table. If they have none, say how they stand."""
        found = await requests.check_in(self.services, request_of(interaction), tournament)
        user, pressed = interaction.user.id, pressed_message(interaction)
        if found.over and found.posted and pressed and found.posted.message == pressed.id:
            # A finished bracket has no such button, so its last edit must have failed.
            await self.responder.show_in_place(interaction, found.message_key)
            await self.responder.follow_up(interaction, entrants.standing(found, user))
        elif (table_id := found.table_of(user)) is None:
            await self.responder.reply(interaction, entrants.standing(found, user))
        elif table := await self.services.live_tables.view(table_id):
            page = entrants.table_link_page(table)
            await self.responder.reply_and_refresh(interaction, page, table.message_key)
        else:
            await self.services.dealer.tick(table_id)  # the table is damaged, so this draws lots

    @control(TournamentAction.BRACKET)
    async def turn_page(self, interaction: Interaction, tournament: int, page: int) -> None:
        """Show a page in private, so that the channel's bracket stays on the latest round."""
        found = await requests.load(self.services.db.live, request_of(interaction), tournament)
        await self.responder.reply_or_replace(interaction, bracket_page(found, page, private=True))

    async def _cancel(self, interaction: Interaction, key: int | None, *, sure: bool) -> None:
        """Cancel the tournament with the ID `key`, or else this channel's. It may ask first."""
        request, moderator = request_of(interaction), _is_moderator(interaction)
        found = await cancelling.cancel(self.services, request, key, moderator=moderator, sure=sure)
        if isinstance(found, cancelling.Question):
            await self.responder.reply(interaction, _ask(found, interaction.user.id))
        elif request.pressed:
            await self.responder.show_in_place(interaction, found.message_key)
        else:
            page = entrants.CANCELLED.said()
            await self.responder.reply_and_refresh(interaction, page, found.message_key)


def _ask(question: cancelling.Question, user: int) -> Page:
    """Draw the question that confirms cancelling a tournament or a weekly night."""
    tournament, night = question
    if night:
        return nights.cancel_question(night, tournament, user)
    assert tournament
    return entrants.cancel_question(tournament, user)


def _is_moderator(interaction: Interaction) -> bool:
    return any(has_permission(interaction, each) for each in ("manage_messages", "manage_guild"))


def _require_means_to_post(interaction: Interaction) -> None:
    """Refuse unless the bot can post in this channel by itself.

    A tournament's tables and pings are not replies to an interaction.
    """
    if not access.is_member(interaction):
        raise Refusal(TournamentReason.TOURNAMENT_NEEDS_THE_BOT)
    if lacking := access.lacking(interaction, pictures=False):
        raise Refusal(TournamentReason.CANNOT_POST, name=listed(lacking))
