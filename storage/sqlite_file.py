"""Work on a SQLite file as a whole. It blocks, and is safe while the bot runs."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from storage.database import BUSY_SECONDS, StorageError


def scrub(file: Path) -> None:
    """Leave no byte of a deleted row in the file or its log.

    `secure_delete` is not enough: a row that was moved to another page leaves a copy behind.
    """
    with _connected(file, place=file) as connection:
        connection.execute("VACUUM")
        deadline = time.monotonic() + BUSY_SECONDS
        # Beside another connection's checkpoint it reports that it is busy, and does not wait.
        while connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
            if time.monotonic() > deadline:
                raise TimeoutError("its log is in use")
            time.sleep(0.05)


def copy(file: Path, target: Path) -> None:
    """Write a consistent copy, without deleted rows. It takes its name only once it is whole."""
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
