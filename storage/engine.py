"""Connects to SQLite or PostgreSQL so that both behave alike."""

import json
import sqlite3
import time
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.exc import ArgumentError

from loop.types import BadInputError
from storage.columns import storable

BUSY_SECONDS = 60
CONNECTIONS = 6
# Without these, the system waits for many minutes on a server that has gone without a word.
_NOTICING_SILENCE = {
    "connect_timeout": 10,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 4,
    "tcp_user_timeout": 30_000,
}
IDLE_TRANSACTION_SECONDS = 30
_DRIVERS = {
    "sqlite": "sqlite",
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
}


def parse_url(text: str) -> URL:
    """Accept the spellings that hosts hand out, and make a SQLite path absolute."""
    try:
        url = make_url(text)
        url = url.set(drivername=_DRIVERS[url.drivername.partition("+")[0]])
    except (ArgumentError, KeyError, ValueError):
        raise BadInputError("database_url") from None
    if url.drivername != "sqlite":
        return url
    if url.host or not url.database or url.database == ":memory:":
        raise BadInputError("database_url")
    return url.set(database=str(Path(url.database).expanduser().absolute()))


def open_engine(url: URL) -> Engine:
    sqlite = url.drivername == "sqlite"
    engine = create_engine(
        url,
        connect_args={"timeout": BUSY_SECONDS} if sqlite else _NOTICING_SILENCE,
        pool_size=CONNECTIONS,
        pool_pre_ping=not sqlite,
        # Parameters are people's messages, and errors end up in logs.
        hide_parameters=True,
        json_serializer=lambda value: storable(json.dumps(value, ensure_ascii=False)),
    )
    if sqlite:
        event.listen(engine, "connect", _prepare_sqlite)
        event.listen(engine, "begin", _begin_sqlite)
    else:
        event.listen(engine, "connect", _prepare_postgres)
    return engine


def _prepare_postgres(connection: DBAPIConnection, _record: object) -> None:
    """Or a process that is cut off would keep its locks, and nobody could take over its turns."""
    setting = f"idle_in_transaction_session_timeout = '{IDLE_TRANSACTION_SECONDS}s'"
    connection.cursor().execute(f"SET {setting}")
    connection.commit()


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None  # `_begin_sqlite` begins transactions instead of the driver.
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            # The switch to WAL ignores the busy timeout when two processes make it at once.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def _begin_sqlite(connection: Connection) -> None:
    # A transaction that reads first and writes later fails at once if another wrote in between,
    # whatever the busy timeout. One that takes the lock first waits its turn.
    reading = connection.get_execution_options().get("reading")
    connection.exec_driver_sql("BEGIN" if reading else "BEGIN IMMEDIATE")
