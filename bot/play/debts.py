"""What is owed to Discord: reading its newest state, and noting that it has been shown."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from bot.model.change import Change, Subject, SubjectKind
from bot.model.handle import Handle, newest
from bot.model.lobby import Lobby
from bot.model.notice import Notice, Topic
from bot.model.share import WHOLE, Share
from bot.model.tournament import Tournament
from bot.play.clock import Clock
from bot.play.daily.shares import SharedScore, shared_score
from bot.play.house import SeasonEnd, season_end
from bot.play.keeper import Keeper
from bot.play.lobby_view import LobbyView, lobby_view
from bot.play.matchmaker import Matchmaker
from bot.play.replays import Replay, play_again
from bot.play.thread_lines import LineView
from bot.play.threads import Threads
from bot.play.tournaments.registrar import Registrar
from bot.play.view import TableView
from bot.store import debts, games, lobbies, notices, servers, tournaments
from bot.store.database import Database


class Moment(NamedTuple):
    replay: Replay
    pictures: bool


class Finale(NamedTuple):
    tournament: Tournament
    pictures: bool


About: TypeAlias = TableView | Lobby | SeasonEnd | Moment | Tournament | Finale | SharedScore | None


class NoticeView(NamedTuple):
    notice: Notice
    about: About
    """None once there is nothing left to tell of."""


View: TypeAlias = TableView | LobbyView | NoticeView | Tournament | LineView


class Debts:
    def __init__(
        self,
        db: Database,
        clock: Clock,
        keeper: Keeper,
        matchmaker: Matchmaker,
        registrar: Registrar,
        share: Share = WHOLE,
    ) -> None:
        self._db, self._clock, self._keeper, self._matchmaker = db, clock, keeper, matchmaker
        self._registrar, self._share = registrar, share
        self._threads = Threads(db, keeper)

    def listen(self, listener: Callable[[Change], None]) -> None:
        """It hears of each committed change once, in the task that made it."""
        self._db.listener = listener

    async def owed(self) -> list[Change]:
        return await debts.owed(self._db, self._share)

    async def newest(self, subject: Subject) -> View | None:
        sql = self._db.live
        match subject.kind:
            case SubjectKind.TABLE:
                return await self._keeper.look(subject.id)
            case SubjectKind.LOBBY:
                lobby = await lobbies.load(sql, subject.id, even_closed=True)
                return await lobby_view(sql, lobby, self._clock.now()) if lobby else None
            case SubjectKind.NOTICE:
                notice = await notices.load(sql, subject.id)
                return NoticeView(notice, await self._about(notice)) if notice else None
            case SubjectKind.TOURNAMENT:
                return await tournaments.load(sql, subject.id)
            case SubjectKind.LINE:
                return await self._threads.look(subject.id)

    async def note_copy(self, subject: Subject, copy: Handle) -> None:
        match subject.kind:
            case SubjectKind.TABLE:
                await self._keeper.note_copy(subject.id, copy)
            case SubjectKind.LOBBY:
                await self._matchmaker.note_copy(subject.id, copy)
            case SubjectKind.TOURNAMENT:
                await self._registrar.note_copy(subject.id, copy)
            case SubjectKind.NOTICE:
                async with self._db.transaction() as sql:
                    if notice := await notices.load(sql, subject.id):
                        notice.copy = newest(notice.copy, copy)
                        await notices.save(sql, notice)
            case SubjectKind.LINE:
                await self._threads.note_copy(subject.id, copy)

    def note_shown(self, subject: Subject, version: int) -> None:
        """Like `settle`, for a version that is not final. It waits for nothing."""
        debts.settle(self._db, subject, version)

    async def settle(self, subject: Subject, version: int, *, final: bool) -> None:
        """That version has been shown, or never will be."""
        if final and subject.kind is not SubjectKind.TABLE:
            await debts.discard(self._db, subject)
            return
        debts.settle(self._db, subject, version)
        if final:
            await self._db.flush()

    async def _about(self, notice: Notice) -> About:
        match notice.topic:
            case Topic.SEASON:
                return await season_end(self._db.records, notice.place.server, notice.about)
            case Topic.ASKED_AGAIN | Topic.JOINED:
                return await lobbies.load(self._db.live, notice.about)
            case Topic.SHARED:
                return await self._moment(notice)
            case Topic.DAILY:
                return await shared_score(self._db.records, notice)
            case Topic.ROUND:
                return await tournaments.load(self._db.live, notice.about)
            case Topic.CHAMPION:
                return await self._finale(notice)
            case _:
                return await self._keeper.look(notice.about)

    async def _moment(self, notice: Notice) -> Moment | None:
        sql, server = self._db.records, notice.place.server
        if (past := await games.load(sql, server, notice.about)) is None:
            return None
        settings = await servers.settings_of(sql, server)
        return Moment(await play_again(past, notice.battle), settings.pictures)

    async def _finale(self, notice: Notice) -> Finale | None:
        sql = self._db.live
        settings = await servers.settings_of(sql, notice.place.server)
        tournament = await tournaments.load(sql, notice.about)
        return Finale(tournament, settings.pictures) if tournament else None
