"""Work on a SQLite file as a whole. It blocks."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from sqlmodel import Session

from storage.database import BUSY_SECONDS, StorageError


def scrub(file: Path) -> None:
    """Rewrite the file. Nothing else can be written meanwhile.

    Deleted rows are overwritten at once. But a row that had once moved to another page can have
    left a copy of a part of itself behind, which only this removes.
    """
    with _connected(file, place=file) as connection:
        connection.execute("VACUUM")
        connection.execute("PRAGMA user_version = 0")


def owe_scrub(db: Session, now: datetime) -> None:
    """Note in the file's header since when a scrub has been due."""
    if not scrub_owed_since(db):
        db.connection().exec_driver_sql(f"PRAGMA user_version = {int(now.timestamp()) // 60}")


def scrub_owed_since(db: Session) -> datetime | None:
    minutes = db.connection().exec_driver_sql("PRAGMA user_version").scalar_one()
    return datetime.fromtimestamp(minutes * 60, UTC) if minutes else None


def empty_log(file: Path) -> bool:
    """Move the log into the file, and cut it to nothing. False, at once, while it is being read.

    Let no write overlap it: before 3.51.3, SQLite can then damage the file.
    """
    with _connected(file, place=file) as connection:
        connection.execute("PRAGMA busy_timeout = 50")
        return not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]


def copy(file: Path, target: Path) -> None:
    """Write a copy without deleted rows, while the bot runs. It is named once it is whole."""
    partial = target.with_name(f"{file.name}.partial")
    with _connected(file, place=target) as connection:
        target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        partial.unlink(missing_ok=True)
        partial.touch(mode=0o600)
        try:
            connection.execute("VACUUM INTO ?", [str(partial)])
            with partial.open("rb+") as written:
                os.fsync(written)
            partial.replace(target)
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def _connected(file: Path, place: Path) -> Iterator[sqlite3.Connection]:
    address = f"{file.as_uri()}?mode=rw"  # A file that has gone must not be backed up as empty.
    try:
        with closing(sqlite3.connect(address, BUSY_SECONDS, uri=True)) as connection:
            yield connection
    except (OSError, sqlite3.Error) as error:
        raise StorageError("database_file_unusable", place=str(place), detail=str(error)) from error
