"""The database as a file: inspecting it, migrating it and copying it."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path

APPLICATION_ID = int.from_bytes(b"WAR!")
MIGRATIONS = tuple(
    script.read_text(encoding="utf-8")
    for script in sorted((files(__package__) / "migrations").iterdir(), key=str)
    if script.name.endswith(".sql")
)


class UnusableDatabase(Exception):
    """Says what is wrong with the file, and how to mend it."""


def read_only(path: Path) -> str:
    return f"{path.resolve().as_uri()}?mode=ro"


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn the file system's and SQLite's errors into advice."""
    try:
        yield
    except (OSError, sqlite3.OperationalError) as error:
        raise UnusableDatabase(
            f"The database {path} cannot be written: {error}. Check its permissions and its"
            " folder's, the free disk space and that no other program has it open, or point"
            " WARBOT_DATABASE at another file."
        ) from error
    except sqlite3.DatabaseError as error:
        raise UnusableDatabase(
            f"The database {path} is damaged ({error}) and was left untouched."
            " Restore a backup, or move the file away to start afresh."
        ) from error


def version_of(path: Path, known: int = len(MIGRATIONS)) -> int:
    """The format's version, 0 for a new file. Refuses what it cannot vouch for, read-only."""
    if not path.exists():
        return 0
    with explained(path), closing(sqlite3.connect(read_only(path), uri=True)) as connection:
        version, owner, objects, verdict = (
            connection.execute(query).fetchone()[0]
            for query in (
                "PRAGMA user_version",
                "PRAGMA application_id",
                "SELECT count(*) FROM sqlite_schema",
                "PRAGMA quick_check(1)",
            )
        )
        if verdict != "ok":
            raise sqlite3.DatabaseError(" ".join(verdict.split()))
    if (objects or version) and owner != APPLICATION_ID:
        raise UnusableDatabase(
            f"{path} is another program's database and was left untouched."
            " Point WARBOT_DATABASE at another file."
        )
    if version > known:
        raise UnusableDatabase(
            f"The database {path} is from a newer Warbot (format {version}; this one reads up to"
            f" {known}) and was left untouched. Upgrade Warbot, or restore an older backup."
        )
    return int(version)


def check_writable(path: Path) -> None:
    """Find out without opening the database, which a running bot may hold."""
    folder = next(parent for parent in path.parents if parent.exists())
    with explained(path):
        tempfile.TemporaryFile(dir=folder).close()
        if path.exists() and not os.access(path, os.W_OK):
            raise PermissionError("the file is read-only")


def migrate(path: Path, migrations: Sequence[str] = MIGRATIONS) -> None:
    """Bring the file up to date in one transaction, after a backup."""
    version = version_of(path, len(migrations))
    if version == len(migrations):
        return
    with explained(path):
        if version:
            _copy(path, path.with_name(f"{path.name}.format-{version}.bak"))
        with closing(sqlite3.connect(path, isolation_level=None)) as connection:
            connection.executescript(
                f"BEGIN IMMEDIATE;\n{''.join(migrations[version:])}\n"
                f"PRAGMA application_id = {APPLICATION_ID};"
                f"PRAGMA user_version = {len(migrations)}; COMMIT;"
            )


def back_up(path: Path, target: Path) -> None:
    """Make a consistent copy, whether or not the bot is running."""
    if not version_of(path):
        raise UnusableDatabase(
            f"There is no database at {path}. Run this from the bot's folder,"
            " or set WARBOT_DATABASE."
        )
    if target.exists():
        raise UnusableDatabase(f"{target} already exists. Choose a new name for the backup.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        _copy(path, target)
    except (OSError, sqlite3.Error) as error:
        raise UnusableDatabase(f"The backup {target} cannot be written: {error}.") from error


def _copy(path: Path, target: Path) -> None:
    # Half a copy must never pass for a backup.
    partial = target.with_name(f"{target.name}.partial")
    partial.unlink(missing_ok=True)
    try:
        with closing(sqlite3.connect(read_only(path), uri=True)) as connection:
            connection.execute("VACUUM INTO ?", [str(partial.resolve())])
        with partial.open("rb+") as copy:
            os.fsync(copy.fileno())
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
