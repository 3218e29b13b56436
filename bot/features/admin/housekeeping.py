"""Daily backups of a SQLite database, and the deletion of what is no longer to be kept."""

import asyncio
import logging
import re
from datetime import date, timedelta
from pathlib import Path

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
    await transact(lambda db: erasure.purge_receipts(db, now - _RECEIPTS_ARE_KEPT))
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
