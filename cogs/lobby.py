"""Challenges, the panel, and the buttons on a lobby."""

from discord import Interaction, Member, User, app_commands

from bot.delivery.interactions import person_of, request_of, the_bot
from bot.delivery.transport.messages import FORCED_PRIVATE
from bot.engine.level import Level
from bot.engine.rules import Length
from bot.model.member import Person
from bot.model.messages import TABLES, MessageKey
from bot.play.lobbies import hosting
from bot.play.lobbies.starting import LobbyOutcome
from bot.play.refusals import Reason, Refusal
from bot.ui.controls import Action
from bot.ui.lobby import lobby_link_page
from bot.ui.options import LENGTHS, LEVELS
from bot.ui.panel import panel_page
from bot.ui.refusals import refusal_page
from bot.ui.tables import replies
from cogs.base import WarCog, choices, control, has_permission, require_permission

Opponent = Member | User  # outside a server, nobody is a member


class LobbyCog(WarCog, name="lobby"):
    may_move = True

    @app_commands.command(description="Start a game of War with friends, or with the bot")
    @app_commands.describe(
        opponent="Who to play: a friend, or this bot. Leave it empty to let anyone join",
        opponent2="A third player",
        opponent3="A fourth player",
        rules="Which version of War to play",
        length="How long the game lasts",
        level=(
            "How well the bot plays. This matters in Strategy War and Steal War, not in games of"
            " luck"
        ),
    )
    @app_commands.choices(length=choices(LENGTHS), level=choices(LEVELS))
    @app_commands.autocomplete(rules=WarCog.suggest_rules)
    async def challenge(
        self,
        interaction: Interaction,
        opponent: Opponent | None = None,
        opponent2: Opponent | None = None,
        opponent3: Opponent | None = None,
        rules: str | None = None,
        length: str | None = None,
        level: str = Level.CASUAL.value,
    ) -> None:
        request, bot = request_of(interaction), the_bot(interaction)
        named = [_opponent(interaction, each) for each in (opponent, opponent2, opponent3) if each]
        rules = await self.resolve_rules_name(interaction, rules)
        outcome = await self.services.matchmaker.challenge(
            request, named, bot, rules, Length(length) if length else None, Level(level)
        )
        await self._show(interaction, outcome)

    @app_commands.command(
        description="Post buttons that anyone can press to start a game, at any time"
    )
    @app_commands.default_permissions(manage_guild=True)
    async def panel(self, interaction: Interaction) -> None:
        require_permission(interaction, "manage_guild")
        async with self.in_public(interaction):
            page = panel_page(self.services.panel_buttons())
        await self.responder.reply(interaction, page, private=False)

    def built_commands(self) -> list[app_commands.ContextMenu]:
        return [app_commands.ContextMenu(name="Challenge to War", callback=self._right_click)]

    async def _right_click(self, interaction: Interaction, opponent: Opponent) -> None:
        if await self.interaction_check(interaction):  # discord.py runs it for slash commands only
            request, bot = request_of(interaction), the_bot(interaction)
            named = [_opponent(interaction, opponent)]
            outcome = await self.services.matchmaker.challenge(request, named, bot)
            await self._show(interaction, outcome)

    @control(Action.PLAY_BOT)
    async def play_bot(self, interaction: Interaction) -> None:
        request, bot = request_of(interaction), the_bot(interaction)
        matchmaker = self.services.matchmaker
        outcome = await matchmaker.challenge(request, [bot], bot, usual_length=Length.QUICK)
        await self._show(interaction, outcome)

    @control(Action.PLAY_STRATEGY)
    async def play_strategy(self, interaction: Interaction, level: Level) -> None:
        request, bot = request_of(interaction), the_bot(interaction)
        matchmaker = self.services.matchmaker
        outcome = await matchmaker.challenge(request, [bot], bot, "strategy", level=level)
        await self._show(interaction, outcome)

    @control(Action.FIND_OPPONENT)
    async def find_opponent(self, interaction: Interaction) -> None:
        outcome = await self.services.matchmaker.find_opponent(request_of(interaction))
        await self._show(interaction, outcome)

    @control(Action.ACCEPT)
    async def accept(self, interaction: Interaction, lobby: int, terms: int) -> None:
        outcome = await self.services.matchmaker.accept(request_of(interaction), lobby, terms)
        if not outcome.started:
            self.gate.count(interaction)  # never refused, but counts towards Leave's limit
        await self._show(interaction, outcome, on_lobby=True)

    @control(Action.LEAVE)
    async def leave(self, interaction: Interaction, lobby: int) -> None:
        if await self.gate.within_limit(interaction):
            outcome = await self.services.matchmaker.leave(request_of(interaction), lobby)
            await self._show(interaction, outcome, on_lobby=True)

    @control(Action.ADD_BOT)
    async def add_bot(self, interaction: Interaction, lobby: int) -> None:
        request, bot = request_of(interaction), the_bot(interaction)
        outcome = await hosting.add_bot(self.services, request, lobby, bot)
        await self._show(interaction, outcome, on_lobby=True)

    @control(Action.START)
    async def start(self, interaction: Interaction, lobby: int) -> None:
        outcome = await hosting.start(self.services, request_of(interaction), lobby)
        await self._show(interaction, outcome, on_lobby=True)

    @control(Action.CANCEL)
    async def cancel(self, interaction: Interaction, lobby: int) -> None:
        request, moderator = request_of(interaction), has_permission(interaction, "manage_messages")
        outcome = await hosting.cancel(self.services, request, lobby, moderator=moderator)
        await self._show(interaction, outcome, on_lobby=True)

    @control(Action.SET_RULES)
    async def set_rules(self, interaction: Interaction, lobby: int, _menu: int, name: str) -> None:
        if await self.gate.within_limit(interaction):
            request = request_of(interaction)
            outcome = await hosting.set_terms(self.services, request, lobby, name, None)
            await self._show(interaction, outcome, on_lobby=True)

    @control(Action.SET_LENGTH)
    async def set_length(self, interaction: Interaction, lobby: int, length: Length) -> None:
        if await self.gate.within_limit(interaction):
            request = request_of(interaction)
            outcome = await hosting.set_terms(self.services, request, lobby, None, length)
            await self._show(interaction, outcome, on_lobby=True)

    @control(Action.REMATCH)
    async def rematch(self, interaction: Interaction, game: int) -> None:
        outcome = await self.services.matchmaker.rematch(request_of(interaction), game)
        await self._show(interaction, outcome)

    @control(Action.SWITCH)
    async def switch(self, interaction: Interaction, table: int, lobby: int, terms: int) -> None:
        """Take the member out of the game that they are playing, and accept the lobby instead."""
        request = request_of(interaction)
        # Try the lobby first, so that nobody gives up a game for a lobby that has closed.
        outcome = await self.services.matchmaker.accept(request, lobby, terms)
        if outcome.seated_at == table:
            await self.services.dealer.unseat(table, interaction.user.id)
            outcome = await self.services.matchmaker.accept(request, lobby, terms)
        await self._show(interaction, outcome)

    async def _show(
        self, interaction: Interaction, outcome: LobbyOutcome, *, on_lobby: bool = False
    ) -> None:
        """Answer a request about a lobby. `on_lobby` means a press on the lobby's message."""
        changed = outcome.changed and not outcome.seated_at
        if not (changed or await self.gate.within_limit(interaction)):
            return
        responder, lobby = self.responder, outcome.lobby
        if outcome.seated_at:
            table = await self.services.dealer.own_table(request_of(interaction), outcome.seated_at)
            await responder.reply(
                interaction, replies.already_seated(table, interaction.user.id, lobby)
            )
        elif outcome.started:
            await responder.show_as_new(interaction, MessageKey(TABLES, lobby.id))
        elif outcome.is_new:
            await responder.show_as_new(interaction, lobby.message_key)
            if interaction.extras.get(FORCED_PRIVATE):
                await responder.follow_up(interaction, refusal_page(Refusal(Reason.UNSEEN)))
        elif on_lobby:
            await responder.show_in_place(interaction, lobby.message_key)
        else:
            page = lobby_link_page(lobby, interaction.user.id)
            await responder.reply_and_refresh(interaction, page, lobby.message_key)


def _opponent(interaction: Interaction, user: Opponent) -> Person:
    """Return the user as an opponent. In a server, refuse a person who is not a member of it."""
    if interaction.guild_id and not (user.bot or isinstance(user, Member)):
        raise Refusal(Reason.NOT_A_MEMBER, name=user.display_name)
    return person_of(user)
