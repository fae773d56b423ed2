"""Where a PostgreSQL database is."""

import re
from dataclasses import dataclass
from importlib.util import find_spec
from urllib.parse import parse_qsl, unquote

from bot.store.database import UnusableDatabase

# Strict, since an unescaped @ or / could make part of a password be read as a host, and printed.
_SHAPE = re.compile(
    r"postgres(?:ql)?://(?:(?P<user>[^:@/?#]*)(?::(?P<password>[^@/?#]*))?@)?"
    r"(?P<hosts>[^@/?#]*)(?:/(?P<dbname>[^@?#]*))?(?:\?(?P<query>[^@#]*))?"
)
_HOST = re.compile(r"(?:\[(?P<ipv6>[\w:.%]+)\]|(?P<name>[^:\[\]]*))(?::(?P<port>[0-9]*))?")


def looks_like_url(text: str) -> bool:
    """Whether the text is a URL, even a mistyped one.

    The test is loose on purpose. A URL taken for a file's name would be printed with its password.
    """
    return bool(re.search(r"://|\w{2}:.*@|password=|^postgres[\w+]*:", text, re.IGNORECASE))


@dataclass(frozen=True, repr=False)
class Url:
    """A PostgreSQL URL, which prints without its user, password and options."""

    secret: str
    may_hold_other_data: bool = False
    """It came from DATABASE_URL, which the host may have set for some other program."""

    def __post_init__(self) -> None:
        try:
            _parse(self.secret)
        except ValueError:
            raise UnusableDatabase(
                "The database's URL must look like postgresql://user:password@host:5432/name."
                " In the password, write each sign as its code: @ as %40, / as %2F, ? as %3F,"
                " # as %23, % as %25 and a space as %20."
            ) from None
        if not find_spec("asyncpg"):
            raise UnusableDatabase(
                'PostgreSQL needs an extra. In the project\'s folder: pip install ".[postgres]"'
            )

    @property
    def options(self) -> dict[str, str]:
        """The URL's parts and options, by libpq's names. Several hosts have commas between."""
        return _parse(self.secret)

    def __repr__(self) -> str:
        parts = _match(_SHAPE, self.secret)
        return f"postgresql://{parts['hosts']}/{parts['dbname']}"


def _parse(url: str) -> dict[str, str]:
    if " " in url or not url.isprintable():
        raise ValueError
    parts = _match(_SHAPE, url)
    hosts = [_match(_HOST, host) for host in parts.pop("hosts").split(",")]
    query = parse_qsl(parts.pop("query"), strict_parsing=True)
    parts["host"] = ",".join(host["ipv6"] or host["name"] for host in hosts)
    parts["port"] = ",".join(host["port"] for host in hosts)
    return {key: unquote(value) for key, value in parts.items() if value} | dict(query)


def _match(pattern: re.Pattern[str], text: str) -> dict[str, str]:
    if not (found := pattern.fullmatch(text)):
        raise ValueError
    return found.groupdict("")
