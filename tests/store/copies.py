"""Helpers for the tests of backing up and restoring."""

import sqlite3
from contextlib import closing
from datetime import UTC, datetime

from bot.cli.database import forget
from bot.store.database import MIGRATIONS
from bot.store.sqlite import restoring
from bot.store.sqlite.backups import (
    back_up_daily,
)
from bot.store.sqlite.database import migrate

NOW = datetime(2027, 1, 20, tzinfo=UTC)


def restore(backup, path, now):
    return restoring.restore(backup, path, now, forget).kept


def run(path, query):
    with closing(sqlite3.connect(path, isolation_level=None)) as connection:
        return [row[0] for row in connection.execute(query)]


def servers(path):
    return run(path, "SELECT id FROM servers ORDER BY id")


def files_in(folder):
    return {each.name: each.read_bytes() for each in folder.iterdir() if each.suffix != ".lock"}


def damage(path):
    data = path.read_bytes()
    path.write_bytes(data[:4096] + b"\xff" * (len(data) - 4096))


def on_days(path, folder, days):
    for day in days:
        back_up_daily(path, folder, NOW.replace(day=day))


def in_format(version, path):
    path.parent.mkdir(exist_ok=True)
    migrate(path, MIGRATIONS[:version])
    return path
