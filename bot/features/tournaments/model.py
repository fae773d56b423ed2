"""A tournament, its options and its phases.

A "set start" is one that the host gave with `day` and `time`. A "night" repeats that every week.
"""

from dataclasses import dataclass
from enum import StrEnum
from math import inf
from typing import NamedTuple

from bot.engine.rules import MAX_SEATS, Length
from bot.engine.variants import Variant
from bot.features.tournaments.bracket import Bracket, Decision, Pairing, Round
from bot.model.member import Member
from bot.model.messages import MessageRow, PostedMessage
from bot.model.records import Trophy
from bot.model.settings import ENGLISH
from bot.play.clock import DAY, HOUR, MINUTE, Clock

TOURNAMENT_ROWS = "tournaments"  # the SQL table
MIN_ENTRANTS, MAX_ENTRANTS = 3, 128
ENTRANTS_FOR_A_TITLE = 4
MAX_NAME = 50  # characters
MAX_STARTS = 7 * 24 * 60  # minutes, for the option `starts`
MAX_ROUND = 60  # minutes
PAUSE_SECONDS = 15  # between rounds
LAST_CALL_SECONDS = 5 * MINUTE  # from the reminder to the start, and for latecomers after an outage
LATEST_START_SECONDS = HOUR  # a set start that an outage delays for longer is skipped


class TournamentTopic(StrEnum):
    """The topics of a tournament's notices. The values are stored, so they never change."""

    ROUND = "round"  # a round has begun
    REMINDER = "reminder"  # halfway through a round, some have not played
    CHAMPION = "champion"  # it has been played to its end, with or without a champion
    OPENED = "opened"  # the sign-up has opened; this pings a role
    STARTING = "starting"  # the start is a few minutes away
    CALLED_OFF = "called-off"  # the tournament will not be played to its end
    NIGHT_SKIPPED = "night-skipped"  # a member cancelled one week, before its sign-up
    NIGHT_MISSED = "night-missed"  # an outage covered a week's whole sign-up
    NIGHT_BLOCKED = "night-blocked"  # another tournament had the channel until the start
    NIGHT_STOPPED = "night-stopped"  # a member cancelled every week
    NIGHT_LAPSED = "night-lapsed"  # too many weeks in a row were empty


class Phase(StrEnum):
    SIGN_UP = "sign-up"
    DEALING = "dealing"  # a round's tables are on their way to the channel
    PLAYING = "playing"  # the round's clock is running
    TIME_UP = "time-up"  # Auto is finishing the round
    PAUSE = "pause"  # between rounds
    WON = "won"
    DESERTED = "deserted"  # ended with no champion
    CANCELLED = "cancelled"
    TOO_FEW = "too-few"  # too few had joined by the starting time
    EXPIRED = "expired"  # the host never pressed Start
    DISPLACED = "displaced"  # the host had not pressed Start when a weekly night needed the channel
    MISSED = "missed"  # an outage went on for too long after a set start


_LIVE = (Phase.SIGN_UP, Phase.DEALING, Phase.PLAYING, Phase.TIME_UP, Phase.PAUSE)
_FIXED_SECONDS = {Phase.DEALING: 1, Phase.TIME_UP: MINUTE, Phase.PAUSE: PAUSE_SECONDS}


class TournamentOptions(NamedTuple):
    """What the host chose. With neither `starts` nor `starts_at`, the host must press Start."""

    name: str = ""
    starts: int | None = None  # a countdown in minutes, which stops while the bot is down
    length: Length = Length.QUICK
    seats: int = MAX_SEATS
    round: int = 3  # minutes
    starts_at: float = 0  # the timestamp of a set start, which no downtime moves
    zone: str = ""  # the time zone in which `starts_at` was given
    ping: int = 0  # the ID of the role to mention when the sign-up opens


@dataclass(slots=True)
class Tournament(MessageRow):
    """A tournament's whole state. Fields are stored by name, so a new field needs a default."""

    KIND = TOURNAMENT_ROWS
    host: Member
    options: TournamentOptions
    variant: Variant
    entrants: list[Member]
    phase: Phase = Phase.SIGN_UP
    deadline: float = 0  # when the phase ends, or is next checked
    downtime: float = 0  # the clock's total downtime when the deadline was set
    rounds: tuple[Round, ...] = ()
    champion: Member | None = None
    trophies: tuple[Trophy, ...] = ()  # those that the champion earned by winning
    by_a_manager: bool = False  # whether whoever opened the tournament had Manage Server
    posted: PostedMessage | None = None
    version: int = 0
    changed_at: float = 0
    language: str = ENGLISH
    reminded: bool = False  # whether this sign-up or round has had its reminder
    cancelled_by: int | None = None  # a member's ID, if an entrant cancelled the tournament
    dropped_out: tuple[int, ...] = ()  # the IDs of the entrants who left after the start
    night: int = 0  # the ID of the weekly night that opened the tournament
    repair_at: float = 0  # when to send the message again, if Discord has refused it

    @property
    def over(self) -> bool:
        return self.phase not in _LIVE

    @property
    def awaits_a_set_start(self) -> bool:
        return self.phase is Phase.SIGN_UP and bool(self.options.starts_at)

    @property
    def waits_for_its_host(self) -> bool:
        return self.phase is Phase.SIGN_UP and not (self.options.starts or self.options.starts_at)

    @property
    def has_countdown(self) -> bool:
        """Whether the deadline is a `starts` countdown or a round's clock. Downtime stops both."""
        is_timed_sign_up = self.phase is Phase.SIGN_UP and self.options.starts is not None
        return is_timed_sign_up or self.phase is Phase.PLAYING

    @property
    def phase_seconds(self) -> float:
        """How long the phase lasts.

        For a phase that waits on its tables, this is how often to check them. For a tournament that
        is over, it is how long the row is kept.
        """
        if self.phase is Phase.SIGN_UP and self.options.starts:
            return self.options.starts * MINUTE
        if self.phase is Phase.PLAYING:
            return self.options.round * MINUTE
        return _FIXED_SECONDS.get(self.phase, DAY)

    @property
    def due_at(self) -> float:
        """When the timer must next ring: for the deadline, a reminder or a repair."""
        return min(self.deadline, self.remind_at, self.repair_at or inf)

    @property
    def remind_at(self) -> float:
        """When to remind the players of the start or of the round's end, which may be never."""
        if self.reminded or self.waits_for_its_host:
            return inf
        if self.phase is Phase.SIGN_UP:
            return self.deadline - LAST_CALL_SECONDS
        return self.deadline - self.phase_seconds / 2 if self.phase is Phase.PLAYING else inf

    @property
    def awaits_its_result(self) -> bool:
        """Whether no round is left to play, but the result has yet to be announced."""
        return self.phase is Phase.PAUSE and self.bracket.is_over()

    @property
    def bracket(self) -> Bracket:
        gone = {member.id for member in self.entrants if member.forgotten}.union(self.dropped_out)
        return Bracket(tuple(self.members), self.options.seats, self.rounds, withdrawn=gone)

    @property
    def in_play(self) -> dict[int, Pairing]:
        """The pairings whose tables have not ended, by the table's ID."""
        latest = self.rounds[-1].pairings if self.rounds else ()
        return {pairing.table: pairing for pairing in latest if pairing.decision is None}

    @property
    def members(self) -> dict[int, Member]:
        return {member.id: member for member in self.entrants}

    def entrant(self, user: int) -> Member | None:
        return next((member for member in self.entrants if member.user == user), None)

    def table_of(self, user: int) -> int | None:
        """Return the ID of the table at which the user has a game to finish."""
        if self.over or (entrant := self.entrant(user)) is None:
            return None
        if entrant.id in self.dropped_out:
            return None
        return next((p.table for p in self.in_play.values() if entrant.id in p.players), None)

    def decide(self, table: int, decision: Decision) -> None:
        """Record who goes on from one table of the latest round."""
        self.rounds = self.bracket.decided(table, decision).rounds

    def enter_phase(self, phase: Phase, clock: Clock) -> None:
        self.phase, self.downtime = phase, clock.downtime
        self.deadline = clock.now() + self.phase_seconds
