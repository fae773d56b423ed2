"""What is owed to Discord: reading its newest state, and noting that it has been shown."""

from collections.abc import Callable
from typing import TypeAlias

from bot.model.change import Change, Subject, SubjectKind
from bot.model.handle import Handle
from bot.model.share import WHOLE, Share
from bot.model.tournament import Tournament
from bot.play.clock import Clock
from bot.play.keeper import Keeper
from bot.play.lobby_view import LobbyView, lobby_view
from bot.play.matchmaker import Matchmaker
from bot.play.notice_view import NoticeView, notice_view
from bot.play.thread_lines import LineView
from bot.play.threads import Threads
from bot.play.tournaments.registrar import Registrar
from bot.play.view import TableView
from bot.store import debts, lobbies, notices, tournaments
from bot.store.database import Database

View: TypeAlias = TableView | LobbyView | NoticeView | Tournament | LineView


class Debts:
    def __init__(
        self,
        db: Database,
        clock: Clock,
        keeper: Keeper,
        matchmaker: Matchmaker,
        registrar: Registrar,
        threads: Threads,
        share: Share = WHOLE,
    ) -> None:
        self._db, self._clock, self._keeper, self._matchmaker = db, clock, keeper, matchmaker
        self._registrar, self._threads, self._share = registrar, threads, share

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
                return await notice_view(self._db, self._keeper, notice) if notice else None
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
                await notices.note_copy(self._db, subject.id, copy)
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
