"""Daily backups of the SQLite file, and putting one back."""

import os
import re
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import date, datetime
from itertools import count
from pathlib import Path

import filelock

from bot.store.files import (
    APPLICATION_ID,
    MIGRATIONS,
    UnusableDatabase,
    check_log,
    check_writable,
    explained,
    lock_of,
    read_only,
    reason_for,
    vacuum_into,
)

KEPT = 7
_LOGS = ("-wal", "-journal")


def daily_name(path: Path, folder: Path, day: date) -> Path:
    return folder / f"{path.stem}-{day.isoformat()}.db"


def dailies(path: Path, folder: Path) -> list[Path]:
    """Oldest first. Whatever else is in the folder is the host's."""
    name = re.compile(rf"{re.escape(path.stem)}-\d{{4}}-\d\d-\d\d\.db")
    return sorted(each for each in folder.glob("*.db") if name.fullmatch(each.name))


def back_up_daily(path: Path, target: Path) -> None:
    """No older backup goes until this one has proved sound."""
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with _verified_copy(path, target.with_name(f".{path.name}.partial")) as copy:
            copy.replace(target)
        # By name the new one need not be the last, if the clock was once ahead.
        others = [each for each in dailies(path, target.parent) if each != target]
        for old in others[: 1 - KEPT]:
            old.unlink()
    except (OSError, sqlite3.Error) as error:
        raise UnusableDatabase(f"The backup {target} failed: {reason_for(error)}.") from error


def check_folder(folder: Path) -> None:
    try:
        nearest = next(each for each in (folder, *folder.parents) if each.exists())
        tempfile.TemporaryFile(dir=nearest).close()
    except OSError as error:
        raise UnusableDatabase(
            f"Backups cannot be written in {folder}: {reason_for(error)}. Check its permissions, or"
            " point WARBOT_BACKUPS at another folder."
        ) from error


def restore(backup: Path, path: Path, now: datetime) -> Path | None:
    """Put the backup in the database's place. Return where any old one is kept."""
    _check_backup(backup, path)
    check_writable(path)
    with explained(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with _stopped(path), _verified_copy(backup, Path(f"{path}.restoring")) as copy:
            kept = _keep(path, now)
            _hand_over(copy, path)
            # Killed between these two steps, the bot refuses the old log. It never replays it.
            copy.replace(path)
            for end in (*_LOGS, "-shm"):
                Path(f"{path}{end}").unlink(missing_ok=True)
    return kept


def _check_backup(backup: Path, path: Path) -> None:
    if not backup.is_file():
        raise UnusableDatabase(f"There is no file at {backup}. Nothing was changed.")
    if path.exists() and backup.samefile(path):
        raise UnusableDatabase(f"{backup} is the database itself. Name a backup of it.")
    check_log(backup)
    try:
        _verify(backup)
    except sqlite3.Error as error:
        raise UnusableDatabase(
            f"{backup} cannot be restored: {error}. Nothing was changed."
        ) from error


def _verify(file: Path) -> None:
    """Unlike the check at start-up, this holds every index against its table."""
    with closing(sqlite3.connect(read_only(file), uri=True)) as connection:
        owner, version, verdict = (
            connection.execute(f"PRAGMA {pragma}").fetchone()[0]
            for pragma in ("application_id", "user_version", "integrity_check(1)")
        )
    if verdict != "ok":
        raise sqlite3.DatabaseError(f"it is damaged ({' '.join(verdict.split())})")
    if owner != APPLICATION_ID:
        raise sqlite3.DatabaseError("it is not a Warbot database")
    if version > len(MIGRATIONS):
        raise sqlite3.DatabaseError(f"it is from a newer Warbot, in format {version}")


@contextmanager
def _verified_copy(source: Path, workshop: Path) -> Iterator[Path]:
    """The workshop is a folder with a fixed name, so that what a kill leaves does not pile up."""
    shutil.rmtree(workshop, ignore_errors=True)
    workshop.mkdir()
    try:
        vacuum_into(source, workshop / "copy")
        _verify(workshop / "copy")
        yield workshop / "copy"
    finally:
        shutil.rmtree(workshop, ignore_errors=True)


@contextmanager
def _stopped(path: Path) -> Iterator[None]:
    """Nor can a bot start meanwhile."""
    try:
        with lock_of(path).acquire(blocking=False) as lock:
            _hand_over(Path(lock.lock_file), path)
            yield
    except filelock.Timeout:
        raise UnusableDatabase(
            f"A Warbot is running on {path}. Stop it, then restore. Nothing was changed."
        ) from None


def _keep(path: Path, now: datetime) -> Path | None:
    """Byte for byte and with its log, since it may be too damaged for SQLite to copy."""
    ends = [end for end in ("", *_LOGS) if Path(f"{path}{end}").exists()]
    if not ends:
        return None
    stem = f"{path}.replaced-{now:%Y-%m-%d-%H%M%S}"
    names = (Path(f"{stem}-{number}" if number > 1 else stem) for number in count(1))
    kept = next(name for name in names if not name.exists())
    for end in ends:
        with Path(shutil.copy2(f"{path}{end}", f"{kept}{end}")).open("rb+") as copy:
            os.fsync(copy.fileno())
    return kept


def _hand_over(file: Path, path: Path) -> None:
    """Root may be restoring for a service that runs as another user."""
    model = path if path.exists() else path.parent
    if hasattr(os, "chown"):  # not on Windows
        with suppress(PermissionError):
            os.chown(file, model.stat().st_uid, model.stat().st_gid)
    if model == path:
        with suppress(PermissionError):
            shutil.copymode(path, file)
