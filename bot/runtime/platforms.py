"""Choosing a database when WARBOT_DATABASE is unset, and detecting a host that would erase it."""

from collections.abc import Mapping
from pathlib import Path

from bot.store.postgres.url import Url
from bot.store.sqlite.files import has_data

_VOLUME = "RAILWAY_VOLUME_MOUNT_PATH"  # no other platform says where its lasting disk is
# Each key is a variable that one platform always sets.
# Its value is the platform's name, and how to get storage that lasts there.
_PLATFORMS = {
    "RAILWAY_PROJECT_ID": (
        "Railway",
        "Attach a volume to this service. Or add a PostgreSQL database to the project, and give"
        " this service the variable DATABASE_URL with the value ${{Postgres.DATABASE_URL}}.",
    ),
    "RENDER": (
        "Render",
        "Create a Render Postgres database, and copy its Internal Database URL. On this service's"
        " Environment page, paste that as the value of a variable named DATABASE_URL.",
    ),
    "DYNO": ("Heroku", "On the app's Resources page, add the Heroku Postgres add-on."),
}


def choose_database(default: Path, url: str, environment: Mapping[str, str]) -> Path | Url:
    """Choose the database when WARBOT_DATABASE is unset. `url` is the value of DATABASE_URL.

    In order of preference: a file that already has data, the URL, a file on the platform's volume,
    and `default`.
    """
    on_volume = _on_volume(default, environment)
    # Any other kind of URL was meant for another program.
    is_postgres = url.startswith(("postgres://", "postgresql://"))
    if on_volume == default and not is_postgres:
        return default  # the only candidate, so skip `has_data`, which opens the file
    for file in (default, on_volume):
        if has_data(file):
            return file
    return Url(url, may_hold_other_data=True) if is_postgres else on_volume


def _on_volume(file: Path, environment: Mapping[str, str]) -> Path:
    """Return a path for the file on the platform's volume, or the same path if there is none."""
    if not environment.get(_VOLUME):
        return file
    volume = Path(environment[_VOLUME]).resolve()
    return file if file.is_relative_to(volume) else (volume / file.name).resolve()


def temporary_disk_error(file: Path, url: str, environment: Mapping[str, str]) -> str:
    """Return an error message if the hosting platform would erase this file, or else "".

    `url` is the value of DATABASE_URL. If it is set, the message says why it could not be used.
    """
    platform = next((each for key, each in _PLATFORMS.items() if environment.get(key)), None)
    # A file that already has data has outlived a restart, so it is on a disk that lasts.
    if not platform or environment.get(_VOLUME) or has_data(file):
        return ""
    name, remedy = platform
    unusable = " DATABASE_URL is set, but does not begin with postgresql://." if url else ""
    return (
        f"Warbot needs a place to keep its games. {name} erases the bot's files at every deploy,"
        f" so every game and score would be lost.{unusable} {remedy} Then deploy again."
        " If you already have a disk that is not erased, set the variable WARBOT_DATABASE"
        " to a file on that disk instead, such as /var/data/war.db."
    )
