"""A SQLite file with one server, a backup of it, and a folder for daily backups."""

import pytest

from bot.store.sqlite.backups import (
    back_up,
)
from bot.store.sqlite.database import migrate
from tests.store.copies import run


@pytest.fixture
def stored(db_path):
    migrate(db_path)
    run(db_path, "INSERT INTO servers (id) VALUES (7)")
    return db_path


@pytest.fixture
def backup(stored, tmp_path):
    back_up(stored, tmp_path / "backup.db")
    return tmp_path / "backup.db"


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "backups"
