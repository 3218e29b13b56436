"""Connects to SQLite or PostgreSQL, and runs work in transactions, off the event loop."""

import asyncio
import json
import sqlite3
import stat
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from math import inf
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError, DatabaseError, OperationalError
from sqlmodel import Session

from loop.types import BadInputError, Notice
from storage.columns import storable

T = TypeVar("T")


BUSY_SECONDS = 60
CONNECTIONS = 6
_RECOVERED_SECONDS = 6  # Work that waits for the database tries again sooner than this.
# Without these, the system waits for many minutes on a server that has gone without a word.
_NOTICING_SILENCE = {
    "connect_timeout": 10,
    "keepalives_idle": 10,
    "keepalives_interval": 5,
    "keepalives_count": 4,
    "tcp_user_timeout": 30_000,
}
# A pooler hands each transaction to another session, which lacks what was prepared in the last.
_POSTGRES = _NOTICING_SILENCE | {"prepare_threshold": None}
_DRIVERS = {
    "sqlite": "sqlite",
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
}


class WriteQueue:
    """A pool of threads in which urgent work goes before what is waiting."""

    def __init__(self, count: int) -> None:
        self._threads = ThreadPoolExecutor(count, "database-write")
        self._line: deque[tuple[Callable[[], Any], Future[Any]]] = deque()

    def submit(self, work: Callable[[], T], *, urgent: bool) -> Future[T]:
        result: Future[T] = Future()
        (self._line.appendleft if urgent else self._line.append)((work, result))
        self._threads.submit(self._serve_next)
        return result

    def shutdown(self) -> None:
        self._threads.shutdown()

    def _serve_next(self) -> None:
        work, result = self._line.popleft()
        if result.set_running_or_notify_cancel():
            try:
                result.set_result(work())
            except BaseException as error:
                result.set_exception(error)


class StorageError(RuntimeError):
    """The database cannot be reached, read or written. Nothing of the transaction was kept."""

    def __init__(self, code: str, **values: str | int | float) -> None:
        super().__init__(": ".join([code, *map(str, values.values())]))
        self.notice = Notice(code=code, values=values)


class Database:
    silent_seconds = 12
    """On PostgreSQL, a process that is silent for this long loses its locks and its turns."""

    def __init__(self, url: str) -> None:
        self.url = parse_url(url)
        self.engine = open_engine(self.url)
        self._reading_engine = self.engine.execution_options(reading=True)
        # SQLite has one writer at a time: queueing here is fair, and its own waiting is not.
        self._writers = WriteQueue(1 if self.file else CONNECTIONS - 2)
        self._readers = ThreadPoolExecutor(2, "database-read")
        self._failed_at = -inf

    @property
    def file(self) -> Path | None:
        """Where a SQLite database lies; None for PostgreSQL."""
        return Path(self.url.database or "") if self.url.drivername == "sqlite" else None

    @property
    def look_seconds(self) -> float:
        """How often to look for what was written unannounced. Only PostgreSQL has workers."""
        return 5 if self.file else 0.1

    @property
    def place(self) -> str:
        """Names the database to its operator, without the password."""
        return str(self.file or f"{self.url.host or 'localhost'}/{self.url.database}")

    def migrate(self) -> None:
        """Create the database or bring it up to date. Processes may do this at the same time."""
        from storage.migrations import UnknownRevisionError, upgrade

        with self.explaining():
            if self.file:
                _keep_private(self.file)
            try:
                upgrade(self.engine)
            except UnknownRevisionError:
                raise StorageError("database_newer", place=self.place) from None

    async def transact(self, work: Callable[[Session], T], *, urgent: bool = False) -> T:
        """Run `work` in one transaction. The rows that it returns stay readable."""
        pending = self._writers.submit(partial(self._run, self.engine, work), urgent=urgent)
        return await asyncio.wrap_future(pending)

    async def read(self, work: Callable[[Session], T]) -> T:
        """Like `transact`, for work that writes nothing and so need not queue behind writers."""
        pending = self._readers.submit(self._run, self._reading_engine, work)
        return await asyncio.wrap_future(pending)

    async def between_writes(self, work: Callable[[], T]) -> T:
        """On SQLite, run `work` while this process has no transaction that writes."""
        return await asyncio.wrap_future(self._writers.submit(work, urgent=False))

    async def is_writable(self) -> bool:
        """False too just after a write has failed: a full disk refuses only real changes."""
        nothing = text("UPDATE alembic_version SET version_num = version_num WHERE 1 = 0")
        with suppress(StorageError):
            await self.transact(lambda db: db.connection().execute(nothing), urgent=True)
        return time.monotonic() > self._failed_at + _RECOVERED_SECONDS

    def close(self) -> None:
        self._writers.shutdown()
        self._readers.shutdown()
        self.engine.dispose()

    def _run(self, engine: Engine, work: Callable[[Session], T]) -> T:
        with self.explaining(), Session(engine, expire_on_commit=False) as db, db.begin():
            return work(db)

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Turn an outage into a `StorageError`."""
        try:
            yield
        except OSError as error:
            raise self._unusable(error.strerror) from error
        except DatabaseError as error:
            # A damaged file is a bare DatabaseError; a missing privilege has PostgreSQL's code.
            denied = getattr(error.orig, "sqlstate", None) in {"42501", "25006"}
            lost = error.connection_invalidated or isinstance(error, OperationalError)
            if denied or lost or type(error) is DatabaseError:
                raise self._unusable(error.orig) from error
            raise

    def _unusable(self, cause: object) -> StorageError:
        self._failed_at = time.monotonic()
        code = "database_file_unusable" if self.file else "database_server_unusable"
        return StorageError(code, place=self.place, detail=str(cause).partition("\n")[0])


def _keep_private(file: Path) -> None:
    """Close it to other users. One that the operator has opened only to a group stays so."""
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with suppress(FileExistsError):
        file.touch(mode=0o600, exist_ok=False)  # SQLite gives its log the same mode.
    for each in (Path(f"{file}{suffix}") for suffix in ("", "-wal", "-shm")):
        with suppress(FileNotFoundError, PermissionError):
            if each.is_file() and each.stat().st_mode & stat.S_IRWXO:
                each.chmod(each.stat().st_mode & stat.S_IRWXU)


def parse_url(address: str) -> URL:
    """Accept the spellings that hosts hand out, and make a SQLite path absolute."""
    try:
        url = make_url(address)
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
        connect_args={"timeout": BUSY_SECONDS} if sqlite else _POSTGRES,
        pool_size=CONNECTIONS + 1,  # One is for the receiver's lock.
        pool_pre_ping=not sqlite,
        # Parameters are people's messages, and errors end up in logs.
        hide_parameters=True,
        json_serializer=lambda value: storable(json.dumps(value, ensure_ascii=False)),
    )
    if sqlite:
        event.listen(engine, "connect", _prepare_sqlite)
        event.listen(engine, "begin", _begin_sqlite)
    else:
        event.listen(engine, "begin", _begin_postgres)
    return engine


def _begin_postgres(connection: Connection) -> None:
    """Set for each transaction, since behind a pooler the session is not ours."""
    if not connection.get_execution_options().get("reading"):
        setting = f"idle_in_transaction_session_timeout = '{Database.silent_seconds}s'"
        connection.exec_driver_sql(f"SET LOCAL {setting}")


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
