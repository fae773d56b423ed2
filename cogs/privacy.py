"""`/privacy`, and deleting data when a member, a channel or a server goes."""

import asyncio

import discord
from discord import Interaction, app_commands
from discord.ext import commands

from bot.delivery.services import BotServices
from bot.delivery.transport.messages import is_answered
from bot.model.place import Place
from bot.play.members.export import export
from bot.ui.controls import Action
from bot.ui.page import Page
from bot.ui.privacy import FORGOTTEN, NO_FILE, file_page, forget_question, privacy_page
from bot.ui.tables.replies import NOTHING_CHANGED
from cogs.base import WarCog, control


class PrivacyCog(WarCog, name="privacy"):
    def __init__(self, services: BotServices) -> None:
        super().__init__(services)
        self._exporting = asyncio.Lock()  # one at a time, since a long record takes much memory

    @app_commands.command(
        description="See, download or delete the data that the bot stores about you"
    )
    async def privacy(self, interaction: Interaction) -> None:
        more = [line for feature in self.services.features for line in feature.privacy_lines]
        # The file can take longer to make than Discord waits for an answer, so it comes second.
        await self.responder.reply(interaction, privacy_page(self.services.links, more))
        if not is_answered(interaction):
            return
        try:
            page = await self._file_page(interaction)
        except Exception:  # the gate logs it, but says nothing to a member who has had an answer
            await self.responder.follow_up(interaction, NO_FILE.said())
            raise
        await self.responder.follow_up(interaction, page)

    async def _file_page(self, interaction: Interaction) -> Page:
        async with self._exporting:
            data = await export(self.services, interaction.user.id)
            return await asyncio.to_thread(file_page, data, interaction.filesize_limit)

    @control(Action.ASK_FORGET)
    async def ask_forget(self, interaction: Interaction) -> None:
        await self.responder.replace(interaction, forget_question())

    @control(Action.FORGET)
    async def forget(self, interaction: Interaction) -> None:
        await self.services.erasure.forget(interaction.user.id)
        answer = self.responder.replace(interaction, FORGOTTEN.said())
        await asyncio.gather(answer, self.services.db.empty_log())  # the log holds the name too

    @control(Action.NEVER_MIND)
    async def never_mind(self, interaction: Interaction) -> None:
        await self.responder.replace(interaction, NOTHING_CHANGED.said())

    @commands.Cog.listener()
    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.services.retention.clear_channel(Place(channel.guild.id, channel.id))

    @commands.Cog.listener()
    async def on_raw_thread_delete(self, event: discord.RawThreadDeleteEvent) -> None:
        await self.services.retention.clear_channel(Place(event.guild_id, event.thread_id))

    @commands.Cog.listener()
    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.services.retention.note_servers(present=set(), removed={guild.id})

    @commands.Cog.listener()
    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.services.retention.note_servers(present={guild.id}, removed=set())
