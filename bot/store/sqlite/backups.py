"""Making copies of the SQLite file, and deleting the old ones that the bot made by itself.

Throughout, `path` is the database's file. The "ledger" is the list of the bot's own copies.
"""

import logging
import os
import re
import sqlite3
import time
from contextlib import suppress
from datetime import datetime
from itertools import count
from math import inf
from pathlib import Path

from bot.store.database import UnusableDatabase
from bot.store.sqlite import files, ledger
from bot.store.sqlite.drafts import copy_database, drafting, publish
from bot.store.sqlite.files import reason_for, with_companions

log = logging.getLogger(__name__)

DEFAULT_FOLDER = "backups"  # beside the database
DAILIES_KEPT = 7
DAYS_KEPT = 30
_DATE = r"\d{4}-\d\d-\d\d"
_EARLIER_FORMATS = (1, 2)  # those of the releases up to 1.1.0, which kept no ledger


def back_up(path: Path, target: Path) -> None:
    """Make a copy for the admin, whether or not the bot is running. The bot never deletes it."""
    if not files.version_of(path):
        raise UnusableDatabase(
            f"There is no database at {path}. Run this from the bot's folder,"
            " or set WARBOT_DATABASE."
        )
    if os.path.lexists(target):
        raise UnusableDatabase(f"{target} already exists. Choose a new name for the backup.")
    if _is_reserved(path.resolve(), Path(os.path.realpath(target))):
        raise UnusableDatabase(f"The database uses the name {target}. Choose another.")
    try:
        with drafting(target.parent) as draft:
            copy_database(path, draft)
            publish(draft, target)
    except (OSError, sqlite3.Error) as error:
        reason = reason_for(error)
        raise UnusableDatabase(f"The backup {target} cannot be written: {reason}.") from error


def _is_reserved(path: Path, name: Path) -> bool:
    """Whether `name` belongs to the database: its own files, its ledger or the bot's copies."""
    in_use = (*with_companions(path), Path(f"{path}{ledger.SUFFIX}"), *ledger.read(path).copies)
    return name in in_use or _copy_beside(path, name) is not None


def back_up_before_migrating(path: Path, version: int) -> Path:
    """Copy the database to `<path>.format-<version>.bak`, and return that copy's path."""
    target = Path(f"{path}.format-{version}.bak")
    if target in ledger.read(path).disowned:
        target = free_name(target.with_suffix(""), ".bak")
    with drafting(path.parent) as draft:
        copy_database(path, draft)
        _publish_own_copy(path, draft, target, time.time())
    return target


def back_up_daily(path: Path, folder: Path, now: datetime) -> Path | None:
    """Make today's backup and return its path, or return None if today already has one.

    Only the newest `DAILIES_KEPT` are kept. A failure is saved in the ledger for `warbot check`.
    """
    stem, target = f"{path.stem}-{now:%Y-%m-%d}", None
    try:
        earlier = dailies(path, folder)
        if not any(each.name.startswith(stem) for each in earlier):
            with drafting(folder) as draft:
                copy_database(path, draft)
                target = free_name(folder / stem, path.suffix)
                _publish_own_copy(path, draft, target, now.timestamp())
            _delete(path, earlier[: 1 - DAILIES_KEPT])
        with ledger.editing(path) as listed:
            listed.failure = ""
    except (OSError, sqlite3.Error) as error:
        failure = f"The backup of {now:%Y-%m-%d} in {folder} failed: {reason_for(error)}."
        with suppress(OSError), ledger.editing(path) as listed:
            listed.failure = failure
        raise UnusableDatabase(failure) from error
    return target


def _publish_own_copy(path: Path, draft: Path, target: Path, now: float) -> None:
    """Record a finished copy in the ledger, and then give the copy its name."""
    with ledger.editing(path) as listed:  # first, so that a kill leaves no copy unlisted
        listed.copies[target] = now
    publish(draft, target)


def free_name(stem: Path, suffix: str = "") -> Path:
    """Join the stem and suffix, with a number between them if another file has that name."""
    names = (Path(f"{stem}-{n}{suffix}" if n > 1 else f"{stem}{suffix}") for n in count(1))
    return next(name for name in names if not any(map(os.path.lexists, with_companions(name))))


def own_copies(path: Path) -> list[Path]:
    """Return every copy that the bot made by itself, and that still exists."""
    return sorted(copy for copy in ledger.read(path).copies if copy.exists())


def dailies(path: Path, folder: Path) -> list[Path]:
    """Return this database's daily backups in the folder, oldest first."""
    in_folder = (copy for copy in own_copies(path) if copy.parent == folder)
    return [copy for copy in in_folder if not _copy_beside(path, copy)]


def newest_daily_at(path: Path, folder: Path) -> float:
    """Return when the newest daily backup was written, or minus infinity if there is none."""
    return max((each.stat().st_mtime for each in dailies(path, folder)), default=-inf)


def check_folder(folder: Path) -> None:
    """Raise `UnusableDatabase` if backups cannot be written in the folder."""
    try:
        files.try_writing_in(folder)
    except OSError as error:
        raise UnusableDatabase(
            f"Backups cannot be written in {folder}: {reason_for(error)}. Check its permissions, or"
            " point WARBOT_BACKUPS at another folder."
        ) from error


def disown_copies(path: Path) -> None:
    """Mark the existing copies as never to be deleted. Call this before creating a new database.

    The copies may be all that is left of a database that was lost.
    """
    with ledger.editing(path) as listed:
        copies = {*listed.copies, *_copies_beside(path)}
        listed.copies = {}
        listed.disowned |= copies
    if existing := sorted(map(str, filter(os.path.exists, copies))):
        log.warning(
            "%s is new and empty. The bot will never delete these copies of the last database: %s."
            " To go back to one, stop the bot and run `warbot restore FILE`.",
            path,
            ", ".join(existing),
        )


def adopt_earlier_copies(path: Path, named_folder: Path | None, now: float) -> None:
    """Add the copies that earlier releases made to the ledger, and make every copy private.

    `named_folder` is the folder in WARBOT_BACKUPS. A daily backup anywhere else may be the admin's.
    """
    named = _earlier_dailies(path, named_folder) if named_folder else set()
    with ledger.editing(path) as listed:
        found = _copies_beside(path) - listed.disowned
        # Adopt old daily backups only if this database was upgraded from an earlier release.
        # Otherwise they are backups of some other database, which may have been lost.
        if any(Path(f"{path}.format-{n}.bak") in found for n in _EARLIER_FORMATS):
            found |= named - listed.disowned
        listed.copies = dict.fromkeys(found, now) | listed.copies
    unnamed = _earlier_dailies(path, path.parent / DEFAULT_FOLDER)
    for copy in {*listed.copies, *listed.disowned, *named, *unnamed}:
        files.make_private(copy)


def _copies_beside(path: Path) -> set[Path]:
    return {copy for file in path.parent.iterdir() if (copy := _copy_beside(path, file))}


def _copy_beside(path: Path, file: Path) -> Path | None:
    """Return the database's `.bak` or `.replaced-…` copy that this file is, or is a log of."""
    name = rf"{re.escape(str(path))}\.(format-\d+(-\d+)?\.bak|replaced-{_DATE}-\d{{6}}(-\d+)?)"
    match = re.fullmatch(rf"({name})({'|'.join(map(re.escape, files.COMPANIONS))})?", str(file))
    return Path(match[1]) if match else None


def _earlier_dailies(path: Path, folder: Path) -> set[Path]:
    """Find the daily backups that releases up to 1.1.0 wrote in the folder."""
    found, name = set(), rf"{re.escape(path.stem)}-{_DATE}\.db"
    for file in folder.glob("*.db"):
        if re.fullmatch(name, file.name) and not file.is_symlink():
            # What the bot cannot read, it did not write.
            with suppress(sqlite3.Error), files.reading(file, ignore_log=True) as connection:
                if files.format_of(connection) in _EARLIER_FORMATS:
                    found.add(file)
    return found


def delete_old_copies(path: Path, now: float) -> list[Path]:
    """Delete the bot's copies that are `DAYS_KEPT` days old, and return their paths.

    A copy is kept unless the database or a newer copy is undamaged.
    """
    copies = ledger.read(path).copies
    old = [copy for copy, made_at in copies.items() if now - made_at >= DAYS_KEPT * 86_400]
    if old and not files.is_sound(path):
        newest_first = sorted(copies, key=copies.__getitem__, reverse=True)
        sound = next(filter(files.is_sound, newest_first), None)
        old = [copy for copy in old if sound and copies[copy] < copies[sound]]
    existing = [copy for copy in old if copy.exists()]
    _delete(path, old)
    return existing


def _delete(path: Path, copies: list[Path]) -> None:
    with ledger.editing(path) as listed:
        for copy in copies:
            for file in with_companions(copy):
                file.unlink(missing_ok=True)
            del listed.copies[copy]
