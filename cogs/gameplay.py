"""Moves at a table, by command or by button.

A button's `table` is the ID of a table or of a daily try. Its `step` is the `Game.step` at which it
was drawn, so that an outdated press is caught.
"""

from functools import partial

from discord import Interaction, User, app_commands

from bot.delivery.games import TOGGLE_AUTO, TOGGLE_UNTIL_WAR
from bot.delivery.interactions import person_of, request_of
from bot.model.spelling import folded
from bot.play.lobbies import hosting
from bot.play.refusals import Reason, Refusal
from bot.play.tables import moves
from bot.play.tables.dealer import Move, Reply
from bot.play.tables.view import TableView
from bot.ui.cards import card_label, card_name, cards_called
from bot.ui.controls import Action
from bot.ui.lobby import CLOSED
from bot.ui.tables import replies
from bot.ui.wording import later, say
from cogs.base import Choices, WarCog, choices, control, require_permission


class GameplayCog(WarCog, name="gameplay"):
    may_move = True

    @app_commands.command(description="Flip your next card in your game of War")
    @app_commands.describe(card="In Strategy War, the card to play from your hand, such as 7 or Q")
    async def flip(self, interaction: Interaction, card: str | None = None) -> None:
        game = await self._game_meant(interaction)
        await self._play(interaction, moves.flip if card is None else _typed_card(card), game)

    @flip.autocomplete("card")
    async def suggest_cards(self, interaction: Interaction, typed: str) -> Choices:
        """Suggest the cards in the member's hand that match what they have typed."""
        games, request = self.services.games, request_of(interaction)
        game = await games.meant_by(request)
        hand = await games.source_of(game).open_cards(request, game) if game else ()
        labels = {card: f"{card_label(card)} {card_name(card)}" for card in hand}
        meant = cards_called(typed) or [c for c in hand if folded(typed) in folded(labels[c])]
        return choices({card_label(card): card_name(card) for card in hand if card in meant})

    @app_commands.command(description="Let the bot flip for you. Use it again to stop.")
    @app_commands.describe(
        until="When the bot stops: at the next war, or at the end of the game (the default)"
    )
    @app_commands.choices(until=choices({"war": later("war"), "end": later("end")}))
    async def auto(self, interaction: Interaction, until: str = "end") -> None:
        game = await self._game_meant(interaction)
        if until == "war":
            await self._play(interaction, TOGGLE_UNTIL_WAR, game)
        else:
            await self.services.games.source_of(game).auto_command(interaction, game)

    @app_commands.command(description="Post your game again, at the bottom of the channel")
    async def table(self, interaction: Interaction) -> None:
        games = self.services.games
        if game := await games.meant_by(request_of(interaction)):
            await games.source_of(game).table_command(interaction, game)
        elif not await games.tables.list_tables(interaction):
            raise Refusal(Reason.NO_GAME)

    @app_commands.command(description="Give up your game in this channel")
    async def surrender(self, interaction: Interaction) -> None:
        tables = await self.services.dealer.playing_at(request_of(interaction))
        if len(tables) < 2:
            await self.ask_surrender(interaction, await self._game_meant(interaction))
        elif await self.gate.within_limit(interaction):
            named = [(self._label(table), table) for table in tables]
            question = replies.which_game_question(named, interaction.user.id)
            await self.responder.reply(interaction, question)

    @app_commands.command(
        description="End a member's game or lobby in this channel, with no winner"
    )
    @app_commands.describe(member="Any player at that table, or in that lobby")
    @app_commands.default_permissions(manage_messages=True)
    async def endgame(self, interaction: Interaction, member: User) -> None:
        require_permission(interaction, "manage_messages")
        request, person = request_of(interaction), person_of(member)
        if await hosting.close_lobbies_of(self.services, request, person):
            await self.responder.reply(interaction, CLOSED.said())
        else:
            table = await self.services.dealer.close(request, person)
            page = replies.ended_by_moderator(table)
            await self.responder.reply_and_refresh(interaction, page, table.message_key)

    @control(Action.FLIP)
    async def press_flip(self, interaction: Interaction, table: int) -> None:
        await self._play(interaction, moves.flip, table)

    @control(Action.UNTIL_WAR)
    async def press_until_war(self, interaction: Interaction, table: int) -> None:
        await self._play(interaction, TOGGLE_UNTIL_WAR, table)

    @control(Action.AUTO)
    async def press_auto(self, interaction: Interaction, table: int, sure: int = 0) -> None:
        """Switch Auto on or off. Some games ask first, with a button that sends `sure`."""
        if sure:
            await self._play(interaction, TOGGLE_AUTO, table)
        else:
            await self.services.games.source_of(table).auto_command(interaction, table)

    @control(Action.STEAL)
    async def press_steal(self, interaction: Interaction, table: int, step: int) -> None:
        await self._play(interaction, partial(moves.decide, step=step, steal=True), table)

    @control(Action.PLAY)
    async def press_play(self, interaction: Interaction, table: int, step: int) -> None:
        """In Steal War, play the flipped card instead of stealing with it."""
        await self._play(interaction, partial(moves.decide, step=step, steal=False), table)

    @control(Action.TOP)
    async def choose_top(self, interaction: Interaction, table: int, step: int, rank: int) -> None:
        """In Steal War, put the chosen rank on top of the member's won pile."""
        await self._play(interaction, partial(moves.choose_top, step=step, rank=rank), table)

    @control(Action.CARD)
    async def press_card(self, interaction: Interaction, table: int, step: int, card: int) -> None:
        await self._play(interaction, partial(moves.play_card, step=step, card=card), table)

    @control(Action.RESUME)
    async def resume(self, interaction: Interaction, table: int) -> None:
        """Show the game again, and give the seat back if Auto took it while they were away."""
        await self._play(interaction, moves.come_back, table, Reply.POST)

    @control(Action.ASK_SURRENDER)
    async def ask_surrender(self, interaction: Interaction, table: int) -> None:
        await self.services.games.source_of(table).ask_surrender(interaction, table)

    @control(Action.SURRENDER)
    async def confirm_surrender(self, interaction: Interaction, table: int) -> None:
        await self._play(interaction, moves.surrender, table, Reply.PRIVATE)

    async def _game_meant(self, interaction: Interaction) -> int:
        """Return the ID of the game that the member's command is about, or refuse."""
        if (game := await self.services.games.meant_by(request_of(interaction))) is None:
            raise Refusal(Reason.NO_GAME)
        return game

    def _label(self, table: TableView) -> str:
        """Name a table by the feature that it belongs to, to tell a member's games apart."""
        labels = (feature.table_label(table) for feature in self.services.features)
        return next(filter(None, labels), say("Regular game"))

    async def _play(
        self, interaction: Interaction, move: Move, game: int, reply: Reply | None = None
    ) -> None:
        await self.services.games.source_of(game).play(interaction, move, game, reply)


def _typed_card(typed: str) -> Move:
    """Return the move that plays the card named in `/flip`, or refuse if it names no card."""
    if not (meant := cards_called(typed)):
        raise Refusal(Reason.NOT_A_CARD, name=typed)
    return partial(moves.play_typed_card, typed=typed, meant=meant)
