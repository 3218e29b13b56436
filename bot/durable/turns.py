"""Runs the queued turns: one at a time in each chat or topic, on any process."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from functools import partial

from sqlmodel import Session

from bot.core.conversation import Conversation
from bot.core.journal import Journal, LostTurnError
from bot.durable.lease import Lease
from bot.durable.lifetime import Spawn
from bot.durable.steps import Steps, until_database_is_back
from bot.logs import logging_turn
from storage import Database
from storage.delivery import queue
from storage.delivery.queue import Claim

logger = logging.getLogger(__name__)

Change = Callable[[Session], None]

# A turn that takes its process down with it must not do so for ever.
_MOST_STARTS = 30
_GRACE_SECONDS = 3
_WORKERS_NOTICE_SECONDS = 1


class DurableTurns:
    def __init__(self, database: Database, lease: Lease) -> None:
        self._database = database
        self._lease = lease
        self._conversation: Conversation | None = None
        """Set while this process takes turns."""
        self._running: dict[Claim, asyncio.Task[None]] = {}
        self._changes: list[Change] = []
        self._changing = asyncio.Lock()

    @asynccontextmanager
    async def running(self, conversation: Conversation, spawn: Spawn) -> AsyncIterator[None]:
        """Take turns from the queue. Those that are open at the end pass to the next process."""
        self._conversation = conversation
        looking = spawn(self._keep_looking())
        try:
            yield
        finally:
            self._conversation = None
            looking.cancel()
            if self._running:
                await asyncio.wait(self._running.values(), timeout=_GRACE_SECONDS)
            await _stop(self._running.values())

    async def submit(self, turn_id: int) -> None:
        await self._change(partial(queue.add, turn_id=turn_id))

    async def cancel(self, *turn_ids: int) -> None:
        await self._change(partial(queue.remove, turn_ids=turn_ids))
        await _stop(task for claim, task in self._running.items() if claim.turn_id in turn_ids)

    async def wait_for_workers(self) -> None:
        """Until they have noticed that a turn of theirs was cancelled."""
        if not self._lease.alone:
            await asyncio.sleep(_WORKERS_NOTICE_SECONDS)

    async def queue_overlooked(self) -> None:
        """A process can end between storing a turn and queueing it."""
        if found := await self._database.read(queue.overlooked):
            await self._change(*(partial(queue.add, turn_id=turn_id) for turn_id in found))

    async def _change(self, *changes: Change) -> None:
        """Changes that come during a transaction share the next."""
        self._changes += changes
        async with self._changing:
            if self._changes:
                # Beside workers, a process that did not wait for its look would take every turn.
                await self._write(may_claim=self._lease.alone)

    async def _write(self, *, may_claim: bool) -> None:
        changes = list(self._changes)

        def write(db: Session) -> list[Claim]:
            for change in changes:
                change(db)
            return queue.claim_next(db, self._lease.id) if may_claim and self._conversation else []

        claims = await self._database.transact(write)
        del self._changes[: len(changes)]
        self._begin(claims)

    async def _keep_looking(self) -> None:
        while True:
            await until_database_is_back(self._look)
            await asyncio.sleep(self._database.look_seconds)

    async def _look(self) -> None:
        """Run just the turns that the queue says are ours, and claim those that nobody has."""
        async with self._changing:
            held, has_next = await self._database.read(
                lambda db: (queue.held_by(db, self._lease.id), queue.has_next(db))
            )
            for claim in self._running.keys() - held:
                if not self._running[claim].cancelling():
                    self._running[claim].cancel()
            self._begin(held - self._running.keys())
            if has_next or self._changes:
                await self._write(may_claim=True)

    def _begin(self, claims: Iterable[Claim]) -> None:
        if conversation := self._conversation:
            for claim in claims:
                self._running[claim] = task = asyncio.create_task(self._host(conversation, claim))
                task.add_done_callback(partial(self._ended, claim))

    def _ended(self, claim: Claim, _task: asyncio.Task[None]) -> None:
        del self._running[claim]

    async def _host(self, conversation: Conversation, claim: Claim) -> None:
        with logging_turn(claim.turn_id):
            try:
                if not await _see_through(conversation, claim):
                    await until_database_is_back(partial(conversation.abandon_turn, claim.turn_id))
            except Exception:
                logger.exception("The turn's end could not be shown")
            release = partial(queue.release, claim=claim)
            await until_database_is_back(partial(self._change, release))


async def _stop(tasks: Iterable[asyncio.Task[None]]) -> None:
    stopped = [task for task in tasks if task.cancelling() or task.cancel()]
    await asyncio.gather(*stopped, return_exceptions=True)


async def _see_through(conversation: Conversation, claim: Claim) -> bool:
    """False if the turn cannot be run."""
    if claim.starts > _MOST_STARTS:
        logger.error("The turn has been started %d times, and is given up", _MOST_STARTS)
        return False
    try:
        if not (claim.starts > 1 and await _replay(conversation, claim)):
            await _run(conversation, claim, ())
    except Exception:
        logger.exception("The turn broke")
        return False
    return True


async def _replay(conversation: Conversation, claim: Claim) -> bool:
    """False if no step is on record, or those that are no longer fit."""
    database = conversation.services.database
    read = partial(database.read, partial(queue.steps_of, turn_id=claim.turn_id))
    recorded = await until_database_is_back(read)
    if not recorded:
        return False
    try:
        await _run(conversation, claim, recorded)
    except Exception as cause:
        logger.warning("The turn cannot be replayed (%s); starting again", type(cause).__name__)
        forget = partial(database.transact, partial(queue.forget_steps, claim=claim))
        await until_database_is_back(forget)
        return False
    return True


async def _run(conversation: Conversation, claim: Claim, recorded: Sequence[queue.Step]) -> None:
    journal = Journal(conversation.services, claim.turn_id, partial(queue.holds, claim=claim))
    steps = Steps(claim.turn_id, journal, recorded)

    async def attempt() -> None:
        steps.rewind()
        await conversation.run_turn(claim.turn_id, steps, journal)

    try:
        await until_database_is_back(attempt)
    except LostTurnError:
        logger.info("Cancelled, or taken over")
