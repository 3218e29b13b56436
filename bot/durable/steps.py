"""Records a turn's steps, so that none is paid for twice, and waits out a database outage."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar, cast

from dbos import DBOS
from sqlalchemy.exc import OperationalError

from storage import StorageError

logger = logging.getLogger(__name__)

T = TypeVar("T")

PAUSE_SECONDS = 2
UNAVAILABLE = (StorageError, OperationalError)
"""The second is what DBOS lets through."""

# DBOS numbers a workflow's steps. No turn comes near this many.
ATTEMPT_STEPS = 10_000


async def until_database_is_back(work: Callable[[], Awaitable[T]]) -> T:
    """Repeat `work` until the database lets it through."""
    complained = False
    while True:
        try:
            return await work()
        except UNAVAILABLE as error:
            if not complained:
                logger.error("Waiting for the database: %s", getattr(error, "orig", error))
            complained = True
        await asyncio.sleep(PAUSE_SECONDS)


class Steps:
    """The step runner of one workflow."""

    def __init__(self) -> None:
        self.replayed = False
        """Whether any step was met in the record of an earlier process."""
        self._results: dict[tuple[str, int], Any] = {}
        self._begun: Counter[str] = Counter()

    async def __call__(self, name: str, work: Callable[[], Awaitable[T]], /) -> T:
        self._begun[name] += 1
        key, ran = (name, self._begun[name]), False
        if key in self._results:
            return cast(T, self._results[key])

        async def run() -> T:
            nonlocal ran
            ran = True
            return await until_database_is_back(work)

        try:
            # Preemptible: cancelling the workflow, from any process, stops the call in flight.
            result = await DBOS.run_step_async({"name": name, "preemptible": True}, run)
        finally:
            self.replayed |= not ran
        self._results[key] = result
        return result

    def rewind(self) -> None:
        """Let the turn be run from the top in this process, with the results it has so far."""
        self._begun.clear()

    def start_afresh(self, attempt: int) -> None:
        """Leave a record that no longer fits behind, without losing the turn's place in line.

        Each attempt has its own range of step numbers, and replays what it finds there.
        """
        self._results.clear()
        while DBOS.reserve_step().step_id < attempt * ATTEMPT_STEPS:
            pass
