"""Records a turn's steps, so that none is paid for twice, and waits out a database outage."""

import asyncio
import logging
import pickle
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import TypeVar, cast

from sqlmodel import Session

from bot.core.journal import Journal
from storage import Database, StorageError
from storage.delivery import queue

logger = logging.getLogger(__name__)

T = TypeVar("T")

PAUSE_SECONDS = 2
VERSION = 8
"""Raise this when a turn's steps change, or the class or module of a result, which is pickled.

Older turns then start again.
"""


async def until_database_is_back(work: Callable[[], Awaitable[T]]) -> T:
    """Repeat `work` until the database lets it through."""
    complained = False
    while True:
        try:
            return await work()
        except StorageError as error:
            if not complained:
                logger.error("Waiting for the database: %s", error)
            complained = True
        await asyncio.sleep(PAUSE_SECONDS)


async def patiently(database: Database, work: Callable[[Session], T], *, urgent: bool = False) -> T:
    """Run `work` in a transaction, as soon as the database lets it through."""
    return await until_database_is_back(partial(database.transact, work, urgent=urgent))


class OutdatedError(Exception):
    """A step was recorded by a release whose steps differ."""


class Steps:
    """The step runner of one turn. A step is known by its name, and by how often that has come."""

    def __init__(self, turn_id: int, journal: Journal, recorded: Iterable[queue.Step]) -> None:
        self._turn_id, self._journal = turn_id, journal
        self._results = {step.name: (step.version, step.result) for step in recorded}
        self._begun: Counter[str] = Counter()

    async def __call__(self, name: str, work: Callable[[], Awaitable[T]], /) -> T:
        if not self._begun and self._results and f"{name}#1" not in self._results:
            raise OutdatedError
        self._begun[name] += 1
        key = f"{name}#{self._begun[name]}"
        if key in self._results:
            version, pickled = self._results[key]
            if version != VERSION:
                raise OutdatedError
            return cast(T, pickle.loads(pickled))
        result = await until_database_is_back(work)
        self._results[key] = VERSION, (pickled := pickle.dumps(result))
        self._journal.add(lambda db: queue.add_step(db, self._turn_id, key, VERSION, pickled))
        return result

    def rewind(self) -> None:
        """Let the turn be run from the top in this process, with the results it has so far."""
        self._begun.clear()
