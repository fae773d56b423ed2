"""The admin's settings, and the error for a bad setup. `config_loading` reads the settings."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from bot.model.settings import NO_LINKS, Links
from bot.model.shards import ALL_SHARDS, ShardRange
from bot.store.postgres.url import Url

HEALTHY, STANDING_BY = "ok", "standing by"  # what `/healthz` at WARBOT_STATUS says with status 200
GET_A_TOKEN = (
    "Open https://discord.com/developers/applications, pick or create your application, and on"
    " its Bot page press Reset Token.\n"
    "On a platform such as Railway, Render or Heroku, paste the token as the value of a variable"
    " named DISCORD_TOKEN.\n"
    "Anywhere else, put it in a file named .env, as DISCORD_TOKEN=<the token>."
)
USE_PG_DUMP = "Back it up with: pg_dump --format=custom --file=FILE URL"
USE_PG_RESTORE = (
    "Stop every process, and load what pg_dump made into an empty database with:"
    " pg_restore --no-owner --dbname=URL FILE"
)
NO_DAILY_BACKUPS = f"Unset WARBOT_BACKUPS. {USE_PG_DUMP}"

_OR_USE_SETUP = "In a terminal, `make setup` or `warbot setup` makes that file for you."
_PLACEHOLDER = re.compile(
    r"\.+|x+|(the.)?(bot.)?token|[^.]*(your|paste|here|change.?me)[^.]*", re.I
)
_NOT_TOKENS = {
    r"\d{17,20}": "the application's ID",
    r"[0-9a-f]{64}": "the application's public key",
    r"[\w-]{32}": "a client secret, from the OAuth2 page",
}


class SetupError(Exception):
    """A problem that the admin can mend. It says what to do, and is printed with no traceback."""


class Address(NamedTuple):
    host: str
    port: int

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


class BackupFolder(NamedTuple):
    path: Path
    is_named: bool  # whether the admin chose this folder in WARBOT_BACKUPS


@dataclass(frozen=True)
class Config:
    """The admin's settings, as `load_config` has read and checked them."""

    token: str = field(repr=False)
    database: Path | Url
    api_url: str
    gateway_url: str
    warnings: tuple[str, ...]
    links: Links = NO_LINKS
    status: Address | None = None
    backups: BackupFolder | None = None
    shards: ShardRange = ALL_SHARDS
    banned: frozenset[int] = frozenset()  # the IDs of users and servers
    port: int | None = None  # where a hosting platform looks for a sign of life
    proxies: Mapping[str, str] = field(default_factory=dict, repr=False)  # by upper-case variable
    ignores_database_url: bool = False  # DATABASE_URL is set, but a SQLite file is used
    temporary_disk_error: str = ""  # set if the hosting platform would erase the database

    @property
    def has_token(self) -> bool:
        """Whether DISCORD_TOKEN is set to anything but a placeholder."""
        # A client secret, pasted by mistake, may contain a placeholder's word by chance.
        is_client_secret = re.fullmatch(r"(?=.*\d)[\w-]{32}", self.token)
        return bool(self.token) and bool(is_client_secret or not _PLACEHOLDER.fullmatch(self.token))

    @property
    def token_mistaken_for(self) -> str:
        """Name what was copied from the portal in place of the token, if its shape tells."""
        shapes = _NOT_TOKENS.items()
        return next((what for shape, what in shapes if re.fullmatch(shape, self.token)), "")

    def database_file(self, instead: str) -> Path:
        """Return the SQLite file. With PostgreSQL, raise an error that advises `instead`."""
        if isinstance(self.database, Url):
            raise SetupError(f"The database is PostgreSQL, which has tools of its own. {instead}")
        return self.database

    def check_disk(self) -> None:
        """Raise if the games would be kept on a disk that the hosting platform erases."""
        if self.temporary_disk_error:
            raise SetupError(self.temporary_disk_error)

    def check_token(self) -> None:
        """Raise if the token is plainly wrong, without asking Discord or repeating the token."""
        if not self.has_token:
            state = "is still a placeholder" if self.token else "is not set"
            raise SetupError(f"DISCORD_TOKEN {state}. {GET_A_TOKEN}\n{_OR_USE_SETUP}")
        if what := self.token_mistaken_for:
            raise SetupError(f"DISCORD_TOKEN looks like {what}, not a bot token. {GET_A_TOKEN}")
        if not re.fullmatch(r"[!-~]+", self.token):
            raise SetupError(
                "DISCORD_TOKEN holds a space or an odd character. Copy and paste it again."
            )
