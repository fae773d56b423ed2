"""Builds the objects that run lobbies, games and records, on one database and one clock."""

import secrets
from collections.abc import Callable, Sequence

from bot.engine.shuffle import SEED_BYTES
from bot.model.shards import ALL_SHARDS, ShardRange
from bot.play.clock import Clock
from bot.play.hooks import Deadline, Hooks
from bot.play.lobbies.matchmaker import Matchmaker
from bot.play.members.erasure import Erasure
from bot.play.members.names import NameTracker
from bot.play.messages import StoredMessages
from bot.play.records import ranking
from bot.play.scheduler import Scheduler
from bot.play.servers.retention import Retention
from bot.play.servers.routing import ShardRouting
from bot.play.servers.settings import ServerSettings
from bot.play.tables.dealer import Dealer
from bot.play.tables.live import LiveTables
from bot.store.database import Database


def secret_seed() -> bytes:
    return secrets.token_bytes(SEED_BYTES)


class Services:
    """Everything that works without Discord. `BotServices` adds the means to reach Discord."""

    def __init__(
        self,
        db: Database,
        now: Callable[[], float],
        new_seed: Callable[[], bytes] = secret_seed,
        shards: ShardRange = ALL_SHARDS,
        features: Sequence[Hooks] = (),
    ) -> None:
        self.db, self.new_seed, self.shards, self.features = db, new_seed, shards, features
        self.clock = clock = Clock(now)
        self.live_tables = live_tables = LiveTables(self)
        db.after_outage += [live_tables.reread, lambda: clock.wake_by(0)]
        self.dealer = Dealer(db, clock, live_tables)
        self.matchmaker = Matchmaker(self)
        self.messages = StoredMessages(db, shards, live_tables)
        self.servers = ServerSettings(db, clock, live_tables)
        self.routing = ShardRouting(db, clock, shards)
        self.retention = Retention(self)
        self.names = NameTracker(db, live_tables)
        self.erasure = Erasure(self)
        deadlines = (each for feature in features for each in feature.deadlines)
        self.scheduler = Scheduler(self, [*_DEADLINES, *deadlines])


_DEADLINES = (
    Deadline("tables", lambda services, row: services.dealer.tick(row)),
    Deadline("lobbies", lambda services, row: services.matchmaker.expire(row)),
    Deadline("servers", lambda services, row: services.retention.purge_some(row)),
    Deadline("departures", lambda services, row: services.erasure.finish(row)),
    Deadline("wipes", lambda services, _: services.erasure.wipe_some(), any_process=True),
    Deadline("ranked_days", lambda s, day: ranking.end_day(s.db, s.clock, day), any_process=True),
)
