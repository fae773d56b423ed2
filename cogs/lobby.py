"""Challenges, the panel, and the buttons on a lobby."""

import discord
from discord import Interaction, app_commands

from bot.engine.level import Level
from bot.engine.rules import Length
from bot.play.matchmaker import Arranged
from bot.play.refusals import Refusal, Why
from bot.ui import asides
from bot.ui.controls import Action
from bot.ui.languages import speaking, spoken
from bot.ui.lobby import whereabouts
from bot.ui.options import LENGTHS, LEVELS
from bot.ui.panel import panel_page
from cogs.base import (
    WarCog,
    choices,
    control,
    holds,
    person_of,
    request_of,
    require,
    server_of,
    the_bot,
)

Opponent = discord.Member | discord.User  # outside a server, nobody is a member


class LobbyCog(WarCog, name="lobby"):
    may_move = True

    @app_commands.command(description="Start a game of War with friends, or with the bot")
    @app_commands.describe(
        opponent="Who to play. Leave it out for an open lobby that anyone can join",
        opponent2="A third player",
        opponent3="A fourth player",
        rules="A preset, or house rules",
        length="How long to play",
        level="How well the bot plays Steal War. In games of pure luck it changes nothing",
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
        named = [each for each in (opponent, opponent2, opponent3) if each]
        rules = await self.rules_meant(interaction, rules)
        chosen = Length(length) if length else None
        await self._challenge(interaction, named, rules, chosen, Level(level))

    @app_commands.command(description="Post a lasting message with buttons that start a game")
    @app_commands.default_permissions(manage_guild=True)
    async def panel(self, interaction: Interaction) -> None:
        require(interaction, "manage_guild")
        settings, _ = await self.club.house.settings(server_of(interaction))
        with speaking(settings.language_for(spoken.get())):
            page = panel_page()
        await self.courier.reply(interaction, page, private=False)

    def context_menus(self) -> list[app_commands.ContextMenu]:
        return [app_commands.ContextMenu(name="Challenge to War", callback=self._right_click)]

    async def _right_click(self, interaction: Interaction, opponent: Opponent) -> None:
        """discord.py runs a cog's check for slash commands only."""
        if await self.interaction_check(interaction):
            await self._challenge(interaction, [opponent], None, None)

    async def _challenge(
        self,
        interaction: Interaction,
        named: list[Opponent],
        rules: str | None,
        length: Length | None,
        level: Level = Level.CASUAL,
    ) -> None:
        for each in named:
            if interaction.guild_id and not (each.bot or isinstance(each, discord.Member)):
                raise Refusal(Why.NOT_A_MEMBER, name=each.display_name)
        arranged = await self.club.matchmaker.challenge(
            request_of(interaction),
            list(map(person_of, named)),
            the_bot(interaction),
            rules,
            length,
            level,
        )
        await self._show(interaction, arranged)

    @control(Action.PLAY_BOT)
    async def play_bot(self, interaction: Interaction) -> None:
        request, bot = request_of(interaction), the_bot(interaction)
        arranged = await self.club.matchmaker.challenge(request, [bot], bot, length=Length.QUICK)
        await self._show(interaction, arranged)

    @control(Action.FIND_OPPONENT)
    async def find_opponent(self, interaction: Interaction) -> None:
        arranged = await self.club.matchmaker.find_opponent(request_of(interaction))
        await self._show(interaction, arranged)

    @control(Action.ACCEPT)
    async def accept(self, interaction: Interaction, lobby: int, terms: int) -> None:
        arranged = await self.club.matchmaker.accept(request_of(interaction), lobby, terms)
        if not arranged.table:
            self.desk.count(interaction)  # never refused, but it is half of joining and leaving
        await self._show(interaction, arranged, on_lobby=True)

    @control(Action.LEAVE)
    async def leave(self, interaction: Interaction, lobby: int) -> None:
        if await self.desk.within_limit(interaction):
            arranged = await self.club.matchmaker.leave(request_of(interaction), lobby)
            await self._show(interaction, arranged, on_lobby=True)

    @control(Action.ADD_BOT)
    async def add_bot(self, interaction: Interaction, lobby: int) -> None:
        request, bot = request_of(interaction), the_bot(interaction)
        arranged = await self.club.matchmaker.add_bot(request, lobby, bot)
        await self._show(interaction, arranged, on_lobby=True)

    @control(Action.START)
    async def start(self, interaction: Interaction, lobby: int) -> None:
        arranged = await self.club.matchmaker.start(request_of(interaction), lobby)
        await self._show(interaction, arranged, on_lobby=True)

    @control(Action.CANCEL)
    async def cancel(self, interaction: Interaction, lobby: int) -> None:
        request, moderator = request_of(interaction), holds(interaction, "manage_messages")
        arranged = await self.club.matchmaker.cancel(request, lobby, moderator=moderator)
        await self._show(interaction, arranged, on_lobby=True)

    @control(Action.SET_RULES)
    async def set_rules(self, interaction: Interaction, lobby: int, _menu: int, name: str) -> None:
        await self._set_terms(interaction, lobby, name, None)

    @control(Action.SET_LENGTH)
    async def set_length(self, interaction: Interaction, lobby: int, length: Length) -> None:
        await self._set_terms(interaction, lobby, None, length)

    @control(Action.REMATCH)
    async def rematch(self, interaction: Interaction, game: int) -> None:
        arranged = await self.club.matchmaker.rematch(request_of(interaction), game)
        await self._show(interaction, arranged)

    @control(Action.SWITCH)
    async def switch(self, interaction: Interaction, table: int, lobby: int, terms: int) -> None:
        """Ask for the seat first, so that nobody gives up a game for a lobby that has closed."""
        request = request_of(interaction)
        arranged = await self.club.matchmaker.accept(request, lobby, terms)
        if arranged.seated_at == table:
            await self.club.dealer.unseat(table, interaction.user.id)
            arranged = await self.club.matchmaker.accept(request, lobby, terms)
        await self._show(interaction, arranged)

    async def _set_terms(
        self, interaction: Interaction, lobby: int, rules: str | None, length: Length | None
    ) -> None:
        if await self.desk.within_limit(interaction):
            request = request_of(interaction)
            arranged = await self.club.matchmaker.set_terms(request, lobby, rules, length)
            await self._show(interaction, arranged, on_lobby=True)

    async def _show(
        self, interaction: Interaction, arranged: Arranged, *, on_lobby: bool = False
    ) -> None:
        changed = arranged.changed and not arranged.seated_at
        if not (changed or await self.desk.within_limit(interaction)):
            return
        courier, lobby = self.courier, arranged.lobby
        if arranged.seated_at:
            await courier.reply(interaction, asides.already_seated(arranged.seated_at, lobby))
        elif arranged.table or arranged.fresh:
            await courier.show_anew(interaction, (arranged.table or lobby).subject)
        elif on_lobby:
            await courier.show_here(interaction, lobby.subject)
        else:
            await courier.whisper(
                interaction, whereabouts(lobby, interaction.user.id), lobby.subject
            )
