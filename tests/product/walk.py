"""Members who wander through every command and every button that they have ever seen.

A new command needs a line in `COMMANDS`, and `test_walk.py` fails until it has one.
"""

import asyncio
import random
import time
from contextlib import suppress
from datetime import UTC, datetime

from bot.engine.level import Level
from bot.engine.variants import PRESETS
from bot.model.messages import MessageKey
from bot.play.clock import DAY, HOUR

RULES = (*PRESETS, "Ours")
LEVELS = [level.value for level in Level]


def maybe(dice, **options):
    """Each option is given, or not."""
    return {name: dice.choice(values) for name, values in options.items() if dice.random() < 0.5}


def opponents(walk):
    names = ("opponent", "opponent2", "opponent3")[: walk.dice.choice((0, 1, 1, 1, 2, 3))]
    picked = walk.dice.sample([*walk.members, walk.discord.bot], len(names))
    return dict(zip(names, picked, strict=True))


def start(walk):
    """When a tournament starts, and whom it pings."""
    soon = datetime.fromtimestamp(time.time() + walk.clock.skew + 400, UTC)
    at = {"time": f"{soon:%H:%M}"} | maybe(walk.dice, day=("today", "friday"), ping=(walk.role,))
    return walk.dice.choice(({}, {}, {"starts": 1}, {"starts": 1}, at, at | {"weekly": True}))


COMMANDS = {
    "challenge": lambda w: (
        opponents(w) | maybe(w.dice, rules=RULES, length=("quick", "timed"), level=LEVELS)
    ),
    "panel": lambda w: {},
    "daily": lambda w: {},
    "flip": lambda w: maybe(w.dice, card=("Q", "7", "ace", "10♥", "banana")),
    "auto": lambda w: maybe(w.dice, until=("war", "end")),
    "table": lambda w: {},
    "surrender": lambda w: {},
    "endgame": lambda w: {"member": w.dice.choice(w.members)},
    "rules": lambda w: maybe(w.dice, rules=RULES),
    "help": lambda w: {},
    "leaderboard": lambda w: maybe(
        w.dice,
        board=("rate", "pot", "daily", "titles"),
        period=("week", "all"),
        season=(1, 2),
        live=(True,),
    ),
    "stats": lambda w: maybe(w.dice, member=w.members),
    "history": lambda w: maybe(w.dice, member=w.members),
    "replay": lambda w: maybe(w.dice, game=("1", "2", "99")),
    "block": lambda w: maybe(w.dice, member=w.members[-1:]),  # one only, so that games still start
    "privacy": lambda w: {},
    "settings": lambda w: maybe(
        w.dice,
        feed=("compact", "every"),
        pictures=(True, False),
        idle=(1, 5),
        language=w.languages,
        seasons=("manual", "monthly"),
        threads=(True, False),
        timezone=("utc",),
    ),
    "houserules save": lambda w: {"name": "Ours"} | maybe(w.dice, base=RULES, ace=("low",)),
    "houserules delete": lambda w: {"name": "Ours"},
    "moderate void": lambda w: {"game": w.dice.choice(("1", "2", "99"))},
    "moderate ban": lambda w: {"member": w.members[-1]},  # one only, so that games still start
    "moderate unban": lambda w: maybe(w.dice, member=w.members[-1:]),
    "moderate export": lambda w: maybe(w.dice, season=(1, 2)),
    "newseason": lambda w: {},
    "tournament create": lambda w: (
        maybe(w.dice, name=("Cup",), rules=RULES, seats=(2, 3), round=(1,)) | start(w)
    ),
    "tournament show": lambda w: {},
    "tournament cancel": lambda w: {},
}


async def row_versions(bot):
    """Return the version of every row that the outbox shows as a message, by its key."""
    return {
        MessageKey(kind, row_id): version
        for kind in bot.services.sender.kinds
        for row_id, version in await bot.services.db.live.run(f"SELECT id, version FROM {kind}")
    }


class Walk:
    def __init__(self, bot, clock, seed, languages=("auto", "ro")):
        self.bot, self.discord, self.clock, self.dice = bot, bot.discord, clock, random.Random(seed)
        server, may = self.discord.server(), {"manage_guild": True, "manage_messages": True}
        self.channels = [server.channel(), server.channel()]
        self.members = [server.member("Mia", **may), *map(server.member, ("Ana", "Ben", "Cy"))]
        self.role = server.role("Players")
        self.members[-1].locale = "de"
        self.languages, self.requests, self._seen = languages, [], []
        self.deleted = {}
        """By the ID of each message that the walk has deleted, the `row_versions` at that time."""

    @property
    def places(self):
        """The channels, and every thread that has been started in them."""
        return list(self.channels[0].server.channels.values())

    async def take(self, steps):
        weights = {
            self._challenge: 8,
            self._command: 20,
            self._press_something_new: 50,
            self._press_anything: 12,
            self._review: 2,
            self._wait: 5,
            self._jump: 1,
            self._trouble: 2,
            self._restart: 1,
            self._delete: 1,
        }
        for step in self.dice.choices(list(weights), list(weights.values()), k=steps):
            if request := await step():
                self.requests.append(request)
            # With no pause at all, the next request races this one.
            await asyncio.sleep(self.dice.choice((0, 0.3, 1)))

    def _somewhere(self):
        """Pick a channel or, less often, its newest thread."""
        channel = self.dice.choice(self.channels)
        return self.dice.choice([channel, channel, *channel.threads[-1:]])

    async def _challenge(self):
        return await self._command("challenge")

    async def _command(self, name=None):
        name = name or self.dice.choice(list(COMMANDS))
        member, channel = self.dice.choice(self.members), self._somewhere()
        return member.slash(channel, name, **COMMANDS[name](self))

    async def _press_something_new(self):
        messages = self._somewhere().by_id.values()
        live = [each.newest for each in messages if each.enabled]
        public = [each for each in live if not each.message.ephemeral]
        if live:
            self._seen.append(self.dice.choice(live[-1:] + public[-2:] * 2))
            return self._press(self._seen[-1])
        return None

    async def _press_anything(self):
        return self._press(self.dice.choice(self._seen)) if self._seen else None

    async def _review(self):
        """Press a Review button, or one that turns its pages, since chance seldom finds them."""
        found = [
            (message.newest, control["custom_id"])
            for place in self.places
            for message in place.by_id.values()
            for control in message.controls
            if control.get("custom_id", "").startswith("war:review") and not control["disabled"]
        ]
        if not found:
            return None
        version, custom_id = self.dice.choice(found)
        member = version.message.reader or self.dice.choice(self.members)
        return member.press_id(version, custom_id)

    def _press(self, version):
        controls = [each for each in version.controls if not each.get("disabled")]
        control = self.dice.choice(controls + controls[:1] * len(controls))
        member = version.message.reader or self.dice.choice(self.members)
        if "options" not in control:
            return member.press_id(version, control["custom_id"])
        with suppress(LookupError):  # the menu is stuck on that choice
            return member.choose(version, self.dice.choice(control["options"])["label"])

    async def _wait(self):
        await asyncio.sleep(self.dice.choice((5, 40, 200)))

    async def _jump(self):
        self.clock.skew += self.dice.choice((-HOUR, -20, 20, HOUR, DAY))

    async def _trouble(self):
        faults, times = self.discord.faults, self.dice.randint(1, 4)
        which = {
            "times": times,
            "after": self.dice.random() < 0.5,
            "channel": self._somewhere(),
        }
        self.dice.choice((faults.reset, lambda **which: faults.fail(status=503, **which)))(**which)

    async def _restart(self):
        await self.bot.restart(down_for=self.dice.choice((0, 30)))

    async def _delete(self):
        if messages := self._somewhere().messages:
            message = self.dice.choice(messages[-3:])
            message.delete()
            self.deleted[message.id] = await row_versions(self.bot)
