"""The database as a file: inspecting it, migrating it and copying it."""

import os
import re
import sqlite3
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from importlib.resources import files
from pathlib import Path

import filelock

APPLICATION_ID = int.from_bytes(b"WAR!")
OLDEST_SQLITE = (3, 37)  # for STRICT tables
MIGRATIONS = tuple(
    script.read_text(encoding="utf-8")
    for script in sorted((files(__package__) / "migrations").iterdir(), key=str)
    if script.name.endswith(".sql")
)
_COMPANIONS = ("-wal", "-shm", "-journal", ".lock")
_LOGLESS_HEADER = re.compile(rb"SQLite format 3\0..\x01\x01", re.DOTALL)


class UnusableDatabase(Exception):
    """Says what is wrong with the file, and how to mend it."""


def reason_for(error: Exception) -> object:
    return getattr(error, "strerror", None) or error


def read_only(path: Path) -> str:
    return f"{path.resolve().as_uri()}?mode=ro"


def lock_of(path: Path) -> filelock.BaseFileLock:
    """A running bot holds this."""
    return filelock.FileLock(f"{path}.lock")


def is_in_use(path: Path) -> bool:
    lock = lock_of(path)
    try:
        if Path(lock.lock_file).exists():
            with lock.acquire(blocking=False):
                pass
    except OSError as error:  # another user's lock tells nothing
        return isinstance(error, filelock.Timeout)
    return False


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
        if _has_log(path) and _is_sound_alone(path):
            raise _foreign_log(path) from error
        raise UnusableDatabase(
            f"The database {path} is damaged ({error}) and was left untouched."
            " Restore a backup with `warbot restore FILE`, or move the file away to start afresh."
        ) from error


def version_of(path: Path, known: int = len(MIGRATIONS)) -> int:
    """The format's version, 0 for a new file. Refuses what it cannot vouch for, read-only."""
    _check_sqlite()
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


def _check_sqlite() -> None:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        oldest = ".".join(map(str, OLDEST_SQLITE))
        raise UnusableDatabase(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Warbot needs {oldest} or later."
            " Upgrade the system's SQLite, or use a Python that brings its own, or Docker."
        )


def check_log(path: Path) -> None:
    """Refuse a backup that lies beside an older file's log, which SQLite would replay onto it.

    A backup's header says that it has no log. Call this before the process connects: closing
    the file would drop SQLite's locks on it.
    """
    with explained(path):
        if path.exists() and _has_log(path):
            with path.open("rb") as file:
                if _LOGLESS_HEADER.match(file.read(20)):
                    raise _foreign_log(path)


def _has_log(path: Path) -> bool:
    log = Path(f"{path}-wal")
    return log.exists() and log.stat().st_size > 0


def _is_sound_alone(path: Path) -> bool:
    try:
        with closing(sqlite3.connect(f"{read_only(path)}&immutable=1", uri=True)) as connection:
            return bool(connection.execute("PRAGMA quick_check(1)").fetchone()[0] == "ok")
    except sqlite3.Error:
        return False


def _foreign_log(path: Path) -> UnusableDatabase:
    return UnusableDatabase(
        f"The log {path}-wal does not fit {path.name}, and both were left untouched. This happens"
        " when a backup is put beside the old database's log. With the bot stopped, move"
        f" {path.name}-wal and any {path.name}-shm away."
    )


def check_writable(path: Path) -> None:
    """Find out without opening the database, which a running bot may hold."""
    folder = next(parent for parent in path.parents if parent.exists())
    with explained(path):
        tempfile.TemporaryFile(dir=folder).close()
        if path.exists() and not os.access(path, os.W_OK):
            raise PermissionError("the file is read-only")


def migrate(path: Path, migrations: Sequence[str] = MIGRATIONS) -> None:
    """Bring the file up to date in one transaction, after a backup."""
    check_log(path)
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
    if os.path.lexists(target):
        raise UnusableDatabase(f"{target} already exists. Choose a new name for the backup.")
    if os.path.realpath(target) in (f"{path.resolve()}{end}" for end in _COMPANIONS):
        raise UnusableDatabase(f"The database uses the name {target}. Choose another.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        _copy(path, target)
    except (OSError, sqlite3.Error) as error:
        reason = reason_for(error)
        raise UnusableDatabase(f"The backup {target} cannot be written: {reason}.") from error


def _copy(path: Path, target: Path) -> None:
    # Half a copy must never pass for a backup.
    with tempfile.TemporaryDirectory(prefix="partial-", dir=target.parent) as folder:
        partial = Path(folder, "copy")
        vacuum_into(path, partial)
        partial.replace(target)


def vacuum_into(path: Path, target: Path) -> None:
    """One file that holds it all, the log included."""
    with closing(sqlite3.connect(read_only(path), uri=True)) as connection:
        connection.execute("VACUUM INTO ?", [target.resolve().as_uri()])
    with target.open("rb+") as copy:
        os.fsync(copy.fileno())
