"""Daily backups of a SQLite database, and the deletion of what is no longer to be kept."""

import asyncio
import logging
import re
from datetime import date, timedelta
from pathlib import Path

from sqlmodel import Session

from bot.catalogue import Words
from bot.core.budget import today
from bot.core.services import Services
from storage import StorageError, erasure, spending, sqlite_file
from storage.delivery import outbox

logger = logging.getLogger(__name__)

# Far longer than a message can wait to be handed over again.
_RECEIPTS_ARE_KEPT = timedelta(days=7)
# Small, so that chats are answered between two transactions.
_TURNS_AT_A_TIME = 200
# Rewriting a file of this size takes a moment. A larger one would hold up every chat.
_SMALL_FILE_BYTES = 8_000_000
_QUIET_FOR = timedelta(minutes=5)
_SCRUB_WITHIN = timedelta(days=1)
_LOG_TRIES, _LOG_PAUSE_SECONDS = 40, 0.25
_SOURCES_AT_A_TIME = 10


async def back_up(services: Services, folder: Path | None = None) -> None:
    """Does nothing if today's copy is there. The folder is `backups`, beside the database."""
    file = services.database.file
    if file is None or not services.backups:
        return
    folder = folder or file.parent / "backups"
    try:
        await asyncio.to_thread(_rotate, file, folder, today(services), services.backups)
    except StorageError as error:
        detail = error.notice.values["detail"]
        logger.error("%s", Words()("notice.backup_failed", folder=folder, detail=detail))


def _rotate(file: Path, folder: Path, day: date, keep: int) -> None:
    target = folder / f"{file.stem}-{day}.db"
    if not target.is_file():
        sqlite_file.copy(file, target)
        logger.info("Backed up to %s", target)
    ours = re.compile(rf"{re.escape(file.stem)}-\d{{4}}-\d\d-\d\d\.db")
    older = [each for each in folder.iterdir() if ours.fullmatch(each.name) and each != target]
    for surplus in sorted(older, reverse=True)[keep - 1 :]:
        surplus.unlink()


async def purge(services: Services, retention_days: int) -> None:
    """With no `retention_days`, turns are kept for ever."""
    transact, now = services.database.transact, services.now()
    # A receipt may hold a user's text, such as the poem of a /check.
    kept_for = min(_RECEIPTS_ARE_KEPT, timedelta(days=retention_days) or _RECEIPTS_ARE_KEPT)
    await transact(lambda db: erasure.purge_receipts(db, now - kept_for))
    await transact(lambda db: spending.purge(db, today(services) - timedelta(days=1)))
    before, total = now - timedelta(days=retention_days), 0
    await transact(lambda db: outbox.purge(db, before if retention_days else None))
    if not retention_days:
        return
    while await transact(lambda db: erasure.purge_sources(db, before, _SOURCES_AT_A_TIME)):
        pass
    while purged := await transact(lambda db: erasure.purge_turns(db, before, _TURNS_AT_A_TIME)):
        total += purged
    if total:
        await transact(erasure.purge_empty_sessions)
        logger.info("Deleted %d turns older than %d days", total, retention_days)


async def erase(services: Services, chat_id: int) -> None:
    """Delete a chat, and on SQLite its bytes too, in steps between which others are answered."""
    database = services.database
    had_data = await database.read(lambda db: erasure.holds_anything(db, chat_id))
    file = database.file if had_data else None

    def erase_the_rest(db: Session) -> None:
        erasure.erase_chat(db, chat_id)
        if file:
            sqlite_file.owe_scrub(db, services.now())

    while await database.transact(lambda db: erasure.erase_turns(db, chat_id, _TURNS_AT_A_TIME)):
        pass
    await database.transact(erase_the_rest)
    if file:
        is_small = (await asyncio.to_thread(file.stat)).st_size <= _SMALL_FILE_BYTES
        await _remove_traces(services, file, rewrite=is_small)


async def scrub_when_quiet(services: Services) -> None:
    """Rewrite a large SQLite file after an erasure: when nobody is chatting, or after a day."""
    file, now = services.database.file, services.now()

    def is_time(db: Session) -> bool:
        waited = now - (sqlite_file.scrub_owed_since(db) or now)
        is_quiet = waited > _QUIET_FOR and erasure.is_quiet(db, now - _QUIET_FOR)
        return is_quiet or waited > _SCRUB_WITHIN

    if file is not None and await services.database.read(is_time):
        await _remove_traces(services, file, rewrite=True)


async def _remove_traces(services: Services, file: Path, *, rewrite: bool) -> None:
    between_writes = services.database.between_writes
    try:
        if rewrite:
            await between_writes(lambda: sqlite_file.scrub(file))
        for _ in range(_LOG_TRIES):
            if await between_writes(lambda: sqlite_file.empty_log(file)):
                return
            await asyncio.sleep(_LOG_PAUSE_SECONDS)
        await services.database.transact(lambda db: sqlite_file.owe_scrub(db, services.now()))
        logger.warning("The database's log is being read, and keeps traces of a chat for now")
    except StorageError as error:
        logger.error("A chat was erased, but the file may hold traces of it: %s", error)
