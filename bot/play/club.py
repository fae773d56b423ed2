"""All the use cases, over one database and one clock."""

import secrets
from collections.abc import Callable

from bot.engine.shuffle import SEED_BYTES
from bot.model.share import WHOLE, Share
from bot.model.timer import Timed
from bot.play.agenda import Agenda
from bot.play.champion_role import Awards
from bot.play.clock import Clock
from bot.play.daily.tries import Daily
from bot.play.dealer import Dealer
from bot.play.debts import Debts
from bot.play.departures import Departures
from bot.play.homes import Homes
from bot.play.house import House
from bot.play.keeper import Keeper
from bot.play.matchmaker import Matchmaker
from bot.play.retention import Retention
from bot.play.roster import Roster
from bot.play.threads import Threads
from bot.play.tournaments.director import Director
from bot.play.tournaments.registrar import Registrar
from bot.store.database import Database


def secret_seed() -> bytes:
    return secrets.token_bytes(SEED_BYTES)


class Club:
    def __init__(
        self,
        db: Database,
        now: Callable[[], float],
        new_seed: Callable[[], bytes] = secret_seed,
        share: Share = WHOLE,
    ) -> None:
        self.db, self.share = db, share
        self.clock = Clock(now)
        self.keeper = Keeper(db, self.clock)
        db.after_outage += [self.keeper.reread, lambda: self.clock.wake_by(0)]
        self.dealer = Dealer(db, self.clock, self.keeper)
        self.matchmaker = Matchmaker(db, self.clock, new_seed)
        self.house = House(db, self.clock, self.keeper)
        self.roster = Roster(db, self.keeper)
        self.retention = Retention(db, self.clock, share)
        self.homes = Homes(db, self.clock, share)
        self.daily = Daily(db, self.clock, new_seed)
        self.registrar = Registrar(db, self.clock, new_seed)
        self.director = Director(db, self.clock, self.dealer, new_seed)
        self.agenda = Agenda(
            db, self.clock, self.dealer, self.matchmaker, self.retention, self.director, share
        )
        self.departures = Departures(
            db, self.clock, self.keeper, self.dealer, self.retention, share
        )
        self.agenda.entrust(Timed.DEPARTURE, self.departures.settle)
        self.debts = Debts(db, self.clock, self.keeper, self.matchmaker, self.registrar, share)
        self.threads, self.awards = Threads(db, self.keeper), Awards(db, self.clock)
