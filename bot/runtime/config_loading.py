"""Reading the admin's settings from the environment and from `.env`, and checking each one."""

import re
import stat
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice
from pathlib import Path
from urllib.parse import urlsplit

from bot.model.settings import Links
from bot.model.shards import ALL_SHARDS, ShardRange, parse_shards
from bot.runtime.config import Address, BackupFolder, Config, SetupError
from bot.runtime.envfile import read_env_file
from bot.runtime.platforms import choose_database, temporary_disk_error
from bot.runtime.variables import expand, has_variable
from bot.store.postgres.url import Url, looks_like_url
from bot.store.sqlite.backups import DEFAULT_FOLDER
from bot.store.sqlite.files import check_not_left_to_root

_LINK_KEYS = ("WARBOT_PRIVACY_URL", "WARBOT_TERMS_URL", "WARBOT_SUPPORT_URL")
KEYS = (
    "DISCORD_TOKEN",
    "WARBOT_DATABASE",
    "DISCORD_API_URL",
    "DISCORD_GATEWAY_URL",
    *_LINK_KEYS,
    "WARBOT_STATUS",
    "WARBOT_BACKUPS",
    "WARBOT_SHARDS",
    "WARBOT_BANNED",
)
MAX_LINK = 512  # the longest URL that a link button holds
DEFAULT_DATABASE = "data/war.db"
# The Docker image puts its default path in this variable. Setting WARBOT_DATABASE instead would
# override the admin's DATABASE_URL.
_DOCKER_FILE_KEY = "WARBOT_IMAGE_FILE"
_OFF = ("off", "false", "no", "n", "0", "none", "null", "never", "disable", "disabled")
_ON = ("on", "true", "yes", "y", "1", "enable", "enabled")
_PROXY_KEYS = ("HTTPS_PROXY", "HTTP_PROXY", "ALL_PROXY", "NO_PROXY")
_MAX_WARNINGS = 10
_WRAPPING = "\"'“”‘’` \t\u00a0\u200b<>"  # what a pasted value may come wrapped in
_HOST_AND_PORT = re.compile(
    r"(?:\[([0-9a-f:.]+)\]|((?:[a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63})):([0-9]{1,5})", re.I | re.A
)


@dataclass(frozen=True)
class _Sources:
    """The two places where a setting can be. The environment wins over `.env`."""

    environment: Mapping[str, str]
    saved: Mapping[str, str]  # what `.env` holds

    def value(self, key: str) -> str:
        """Return a setting without any quotes or spaces around it, or "" if it is unset."""
        from_environment = self.environment.get(key, "").strip(_WRAPPING)
        return from_environment or self.saved.get(key, "").strip(_WRAPPING)

    def expanded(self, key: str) -> str:
        """Return a setting with its variables, such as `$HOME`, filled in."""
        try:
            return expand(self.value(key), self.environment, self.saved)
        except ValueError as error:
            raise SetupError(f"{key} {error}") from None


def load_config(environment: Mapping[str, str], folder: Path) -> Config:
    """Read the settings from the environment, and otherwise from `.env` in the folder."""
    env_file = folder / ".env"
    sources = _Sources(environment, _saved_settings(env_file))
    values = {key: sources.value(key) for key in KEYS}
    database, disk_error = _find_database(sources, folder)
    status = _status_address(values["WARBOT_STATUS"])
    # As in curl, the lower-case name wins.
    proxies = {key: environment.get(key.lower()) or sources.value(key) for key in _PROXY_KEYS}
    keys = [*sources.saved, *(key for key in environment if key.upper().startswith("WARBOT"))]
    warnings = (
        *_warn_of_file_name(env_file, has_token=bool(values["DISCORD_TOKEN"])),
        *islice(_warn_of_unknown_keys(keys), _MAX_WARNINGS),
    )
    return Config(
        token=re.sub(r"(?i)^bot\s+", "", values["DISCORD_TOKEN"]).strip(_WRAPPING),
        database=database,
        api_url=_url(values, "DISCORD_API_URL", "http").rstrip("/"),
        gateway_url=_url(values, "DISCORD_GATEWAY_URL", "ws"),
        warnings=warnings,
        links=Links(*(_link(values, key) for key in _LINK_KEYS)),
        status=status,
        backups=_backups(folder, sources.expanded("WARBOT_BACKUPS"), database),
        shards=_shards(values["WARBOT_SHARDS"], database),
        banned=_banned(values["WARBOT_BANNED"]),
        port=_port(environment.get("PORT", "").strip(_WRAPPING), status),
        proxies={key: value for key, value in proxies.items() if value},
        ignores_database_url=isinstance(database, Path) and bool(sources.value("DATABASE_URL")),
        temporary_disk_error=disk_error,
    )


def _saved_settings(env_file: Path) -> Mapping[str, str]:
    """Return what `.env` holds, which is nothing if there is no such file."""
    try:
        # A folder of that name is most often a virtual environment.
        return read_env_file(env_file) if env_file.exists() and not env_file.is_dir() else {}
    except ValueError as error:
        raise SetupError(str(error)) from None
    except PermissionError:
        check_not_left_to_root(env_file)
        raise


def _find_database(sources: _Sources, folder: Path) -> tuple[Path | Url, str]:
    """Return the database to use, and an error message if the host would erase it, or else ""."""
    environment = sources.environment
    chosen, default = sources.value("WARBOT_DATABASE"), DEFAULT_DATABASE
    if environment.get(_DOCKER_FILE_KEY) and "WARBOT_DATABASE" not in environment:
        # In Docker, ignore any path or URL in `.env`. It was meant for outside the container.
        chosen, default = "", environment[_DOCKER_FILE_KEY]
    if has_variable(chosen):
        _refuse_stranded_database(folder, chosen)
        return _database(folder, sources.expanded("WARBOT_DATABASE")), ""
    database = _database(folder, chosen or default)
    if chosen or isinstance(database, Url):
        return database, ""
    url = sources.value("DATABASE_URL")
    database = choose_database(database, url, environment)
    if isinstance(database, Url):
        return database, ""
    return database, temporary_disk_error(database, url, environment)


def _refuse_stranded_database(folder: Path, name: str) -> None:
    """Refuse to start if a database exists at `name` with its variables left unexpanded.

    Releases up to 1.1.0 took `$HOME/war.db` literally. Expanding it now would start an empty
    database.
    """
    with suppress(OSError, RuntimeError, ValueError):  # no file can be at such a path
        if (stranded := folder / Path(name).expanduser()).is_file():
            raise SetupError(
                "Earlier releases did not expand the variable in WARBOT_DATABASE, so your games are"
                f" in the file '{stranded}'. Stop any running bot. Move that file, and any -wal or"
                f" -shm file beside it, to the path that {name} stands for. In a shell, keep the"
                " single quotes around the old path, or the shell will expand it too."
            )


def _database(folder: Path, name: str) -> Path | Url:
    if looks_like_url(name):
        return Url(name)
    try:
        path = (folder / Path(name).expanduser()).resolve()
        # Not `is_dir`, which from Python 3.14 hides a name that is too long, or a loop of links.
        if not stat.S_ISDIR(path.stat().st_mode):
            return path
    except (FileNotFoundError, NotADirectoryError):
        return path
    except (OSError, RuntimeError, ValueError) as error:
        if isinstance(error, PermissionError):
            check_not_left_to_root(folder / name)
        raise SetupError(f"WARBOT_DATABASE is not a usable path ({error}). Correct it.") from None
    raise SetupError(
        f"The database {path} cannot be written: it is a folder."
        f" Set WARBOT_DATABASE to a file, such as {path / 'war.db'}."
    )


def _backups(folder: Path, name: str, database: Path | Url) -> BackupFolder | None:
    if name.lower() in ("", *_ON) and isinstance(database, Path):
        return BackupFolder(database.parent / DEFAULT_FOLDER, is_named=False)
    if name.lower() in ("", *_OFF):
        return None
    if "://" in name:
        raise SetupError("WARBOT_BACKUPS must be a folder on this machine, not a URL.")
    try:
        return BackupFolder((folder / Path(name).expanduser()).resolve(), is_named=True)
    except (OSError, RuntimeError, ValueError) as error:
        raise SetupError(f"WARBOT_BACKUPS is not a usable path ({error}). Correct it.") from None


def _status_address(text: str) -> Address | None:
    if text.lower() in ("", *_OFF):
        return None
    parts = _HOST_AND_PORT.fullmatch(text)
    if not (parts and 0 < int(parts[3]) < 2**16):
        raise SetupError(
            "WARBOT_STATUS must be an address and a port from 1 to 65535, such as 127.0.0.1:9100."
            " Leave it unset to turn it off."
        )
    return Address(parts[1] or parts[2], int(parts[3]))


def _port(text: str, status: Address | None) -> int | None:
    """Read PORT. Return None if it is unset, or if the status server already listens on it."""
    if text.lower() in ("", *_OFF):
        return None
    if not (re.fullmatch(r"[0-9]{1,5}", text) and 0 < int(text) < 2**16):
        raise SetupError("PORT must be a number from 1 to 65535. Correct it, or remove it.")
    # Before the bot read PORT, hosts satisfied their platform by giving WARBOT_STATUS that port.
    return None if status and status.port == int(text) else int(text)


def _shards(text: str, database: Path | Url) -> ShardRange:
    try:
        shards = parse_shards(text) if text else ALL_SHARDS
    except ValueError as error:
        raise SetupError(f"WARBOT_SHARDS {error}. With one process, leave it unset.") from None
    if isinstance(database, Path) and not shards.is_all:
        raise SetupError(
            f"WARBOT_SHARDS={shards} serves only some of the servers, and no second process can"
            " open this SQLite file to serve the rest. With a file each, /privacy would miss the"
            " others' records. Unset it, or give all the processes one PostgreSQL database."
        )
    return shards


def _banned(text: str) -> frozenset[int]:
    ids = text.replace(",", " ").split()
    if not all(re.fullmatch(r"[0-9]{15,20}", each) for each in ids):
        raise SetupError(
            "WARBOT_BANNED must list the IDs of users and servers, with commas between them."
            " An ID is a number of about 18 digits."
        )
    return frozenset(map(int, ids))


def _url(values: Mapping[str, str], key: str, scheme: str) -> str:
    if values[key] and not _hostname(values[key], scheme):
        raise SetupError(
            f"{key} must begin with {scheme}:// or {scheme}s://, and name a host and any port."
            " Leave it unset to reach Discord directly."
        )
    return values[key]


def _link(values: Mapping[str, str], key: str) -> str:
    """Check a link that members are shown. Discord rejects a whole message for one bad link."""
    link = values[key]
    if link and not re.fullmatch(r"([\w-]+\.)+[\w-]{2,}", _hostname(link, "http")):
        raise SetupError(f"{key} must be a full web address, such as https://example.com/page.")
    if link and "@" in urlsplit(link).netloc:
        raise SetupError(f"{key} holds a user name or password, and every member would see it.")
    if len(link) > MAX_LINK:
        raise SetupError(
            f"{key} is over Discord's limit of {MAX_LINK} characters. Use a shorter link."
        )
    return link


def _hostname(url: str, scheme: str) -> str:
    """Return the URL's host name, or "" unless the whole URL is well formed."""
    if not (url.isprintable() and re.fullmatch(rf'{scheme}s?://[^\s<>"\\]+', url)):
        return ""
    try:
        parts = urlsplit(url)
        host = (parts.hostname or "").encode("idna").decode()
        return host if parts.port != 0 else ""
    except ValueError:
        return ""


def _warn_of_file_name(env_file: Path, *, has_token: bool) -> Iterator[str]:
    if env_file.is_dir() and not has_token:
        yield f"{env_file} is a folder, so it holds no settings. Rename it, or use the environment."
    for name in (".env.txt", "env.txt"):
        if not env_file.exists() and env_file.with_name(name).is_file():
            yield f"There is a {name} in {env_file.parent}, but no .env. Rename it to .env."


def _warn_of_unknown_keys(keys: list[str]) -> Iterator[str]:
    for key in dict.fromkeys(keys):
        if key in (*KEYS, _DOCKER_FILE_KEY) or not re.fullmatch(r"[\w-]{1,40}", key):
            continue
        near = get_close_matches(key.upper(), KEYS, n=1, cutoff=0.75)
        near = ["DISCORD_TOKEN"] if key.upper().endswith("TOKEN") else near
        if near:
            yield f"{key} is not a setting. Did you mean {near[0]}?"
        elif key.upper().startswith("WARBOT"):
            yield f"{key} is not a setting. The settings are {', '.join(KEYS)}."
