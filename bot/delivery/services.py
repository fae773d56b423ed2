"""Everything in `Services`, together with the means to reach Discord."""

from collections.abc import Callable, Sequence

import discord

from bot.delivery.access import now
from bot.delivery.feature import Feature
from bot.delivery.games import Games
from bot.delivery.gate import InteractionGate
from bot.delivery.outbox import Outbox
from bot.delivery.responder import Responder
from bot.delivery.sender import Sender
from bot.delivery.transport.messages import DiscordMessages
from bot.model.settings import Links
from bot.model.shards import ShardRange
from bot.play.services import Services
from bot.store.database import Database
from bot.ui.controls import Row
from bot.ui.records.boards import CORE_BOARDS, Leaderboard


class BotServices(Services):
    """What the cogs and the features are given to work with."""

    features: Sequence[Feature]

    def __init__(
        self,
        client: discord.Client,
        db: Database,
        new_seed: Callable[[], bytes],
        shards: ShardRange,
        features: Sequence[Feature],
        links: Links,
    ) -> None:
        super().__init__(db, now, new_seed, shards, features)
        self.client, self.links = client, links
        self.transport = DiscordMessages(client)
        self.limiter = self.transport.limiter
        self.sender = Sender(self)
        self.outbox = Outbox(self)
        self.responder = Responder(self)
        self.gate = InteractionGate(self)
        self.games = Games(self)

    @property
    def boards(self) -> dict[str, Leaderboard]:
        """Every leaderboard by name: the core's, and then the features' in alphabetical order."""
        # The order of `FEATURES` would swap Daily deal and Titles in the menu.
        added = (board for feature in self.features for board in feature.boards)
        every = [*CORE_BOARDS, *sorted(added, key=lambda each: each.board.name)]
        return {each.board.name: each for each in every}

    def panel_buttons(self) -> Row:
        return [button for feature in self.features for button in feature.panel_buttons()]
