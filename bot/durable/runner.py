"""What both runners share: the queue of turns, and one attempt at a turn."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import AbstractAsyncContextManager, nullcontext, suppress
from functools import partial
from typing import Any

from sqlmodel import Session

from bot.core.conversation import Conversation
from bot.core.journal import Journal, LostTurnError, NotYetError
from bot.durable.lifetime import Spawn
from bot.durable.steps import Steps, patiently, until_database_is_back
from bot.logs import logging_turn
from storage import Database, StorageError
from storage.delivery import queue
from storage.delivery.queue import Attempt

logger = logging.getLogger(__name__)

# A crash counts against every turn that was running. To find the one that causes it, those with
# more crashes run fewer at a time, and at last one by one.
_AT_A_TIME = {2: 32, 3: 16, 4: 8, 5: 4, 6: 2, 7: 1}
_MOST_CRASHES = 12
# A turn that waits for another gives up its place now and then, since the other may need that.
_PATIENCE_SECONDS = 10


class Runner(ABC):
    """Runs queued turns in the order of `queue.ready`, and resumes those that were cut off."""

    grace_seconds = 3
    """How long the running turns get to finish when the process stops."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._attempts: dict[Attempt, asyncio.Task[Any]] = {}
        self._changed = asyncio.Event()
        """Set when a turn may have become ready."""
        self._after_crashes = {
            crashes: asyncio.Semaphore(most) for crashes, most in _AT_A_TIME.items()
        }

    @abstractmethod
    def running(
        self, conversation: Conversation, spawn: Spawn
    ) -> AbstractAsyncContextManager[None]:
        """Take turns from the queue. Those that are open at the end pass to the next process."""

    async def submit(self, turn_id: int) -> None:
        await self._database.transact(partial(self._add, turn_id=turn_id))
        self._changed.set()

    async def cancel(self, *turn_ids: int) -> None:
        await self._database.transact(partial(queue.remove, turn_ids=turn_ids))
        await stop(task for each, task in self._attempts.items() if each.turn_id in turn_ids)
        self._changed.set()

    async def queue_overlooked(self) -> None:
        """A process can end between storing a turn and queueing it."""
        for turn_id in await self._database.read(queue.overlooked):
            await self.submit(turn_id)

    def _add(self, db: Session, turn_id: int) -> bool:
        return queue.add(db, turn_id)

    async def _attempt(self, conversation: Conversation, attempt: Attempt) -> None:
        """Run a turn to its end in the current task, and take it off the queue.

        Raises `NotYetError` for one that is to be begun again later.
        """
        task = asyncio.current_task()
        assert task
        self._attempts[attempt] = task
        try:
            with logging_turn(attempt.turn_id):
                async with self._after_crashes.get(
                    min(attempt.crashes, max(_AT_A_TIME)), nullcontext()
                ):
                    await self._counting_a_crash(conversation, attempt)
        finally:
            del self._attempts[attempt]

    async def _counting_a_crash(self, conversation: Conversation, attempt: Attempt) -> None:
        """The crash is counted beforehand, and taken back if the turn is stopped in good order."""
        count = partial(queue.set_crashes, attempt=attempt)
        try:
            await patiently(self._database, partial(count, count=attempt.crashes + 1))
            await _see_through(conversation, attempt)
            await patiently(self._database, partial(queue.finish, attempt=attempt))
        except (asyncio.CancelledError, NotYetError):
            with suppress(StorageError):
                await self._database.transact(partial(count, count=attempt.crashes))
            raise


async def stop(tasks: Iterable[asyncio.Task[Any]]) -> None:
    stopped = [task for task in tasks if task.cancelling() or task.cancel()]
    await asyncio.gather(*stopped, return_exceptions=True)


async def _see_through(conversation: Conversation, attempt: Attempt) -> None:
    """Run the turn, or else tell the user that it cannot be run."""
    if attempt.crashes >= _MOST_CRASHES:
        logger.error("The turn has ended its process %d times, and is given up", attempt.crashes)
    else:
        try:
            if not (attempt.number > 1 and await _replay(conversation, attempt)):
                await _run(conversation, attempt, ())
            return
        except NotYetError:
            raise
        except Exception:
            logger.exception("The turn broke")
    abandon = partial(conversation.abandon_turn, attempt.turn_id, _journal(conversation, attempt))
    try:
        with suppress(LostTurnError):
            await until_database_is_back(abandon)
    except Exception:
        logger.exception("The turn's end could not be shown")


async def _replay(conversation: Conversation, attempt: Attempt) -> bool:
    """False if no step is on record, or those that are no longer fit."""
    database = conversation.services.database
    read = partial(database.read, partial(queue.steps_of, turn_id=attempt.turn_id))
    recorded = await until_database_is_back(read)
    if not recorded:
        return False
    try:
        await _run(conversation, attempt, recorded)
    except NotYetError:
        raise
    except Exception as cause:
        logger.warning("The turn cannot be replayed (%s); starting again", type(cause).__name__)
        await patiently(database, partial(queue.forget_steps, attempt=attempt))
        return False
    return True


async def _run(
    conversation: Conversation, attempt: Attempt, recorded: Sequence[queue.Step]
) -> None:
    journal = _journal(conversation, attempt)
    steps = Steps(attempt.turn_id, journal, recorded)

    async def from_the_top() -> None:
        steps.rewind()
        await conversation.run_turn(attempt.turn_id, steps, journal)

    try:
        await until_database_is_back(from_the_top)
    except LostTurnError:
        logger.info("Cancelled, or taken over")


def _journal(conversation: Conversation, attempt: Attempt) -> Journal:
    is_current = partial(queue.is_current, attempt=attempt)
    return Journal(conversation.services, attempt.turn_id, is_current, _PATIENCE_SECONDS)
