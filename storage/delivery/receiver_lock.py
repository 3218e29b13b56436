"""Lets one process at a time talk to Telegram, by a lock that ends with the process."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlalchemy import column, extract, func, inspect, table, text
from sqlmodel import Session, select

from storage.database import Database

_TAKE = select(func.pg_try_advisory_xact_lock(int.from_bytes(b"receiver")))


@contextmanager
def receiver_lock(database: Database) -> Iterator[Callable[[], bool]]:
    """Gives a blocking function that takes the lock or keeps it, and says whether it is ours.

    On PostgreSQL the lock belongs to a transaction that stays open, since a pooler keeps no
    session. The server ends it unless the function is called every few seconds.
    """
    if file := database.file:
        # SQLite knows how to lock a file on every system.
        name = Path(f"{file.resolve()}-lock")
        with database.explaining():
            name.touch(mode=0o600)
        with closing(sqlite3.connect(name, timeout=0, check_same_thread=False)) as beside:
            yield lambda: _hold_file(beside)
    else:
        db = Session(database.engine)
        try:
            yield lambda: _hold_on_server(database, db)
        finally:
            db.invalidate()  # Hangs up, which needs no answer from the server.


def _hold_file(beside: sqlite3.Connection) -> bool:
    try:
        if not beside.in_transaction:
            beside.execute("PRAGMA journal_mode = OFF")
            beside.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError:
        return False
    return True


def _hold_on_server(database: Database, db: Session) -> bool:
    is_ours = False
    with database.explaining():
        try:
            return (is_ours := bool(db.exec(_TAKE).one()))
        finally:
            if not is_ours:
                db.close()


def outlived_leases(db: Session) -> bool:
    """False while a receiver of an earlier release lives, which has a lease and no lock."""
    if inspect(db.connection()).has_table("leases"):
        leases = table("leases", column("role"), column("expires_at")).c
        is_live = leases.expires_at > extract("epoch", func.now())
        if db.exec(select(leases.role).where(leases.role == "receiver", is_live)).first():
            return False
        db.connection().execute(text("DROP TABLE leases"))
    return True
