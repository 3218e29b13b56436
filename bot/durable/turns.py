"""Runs each turn as a DBOS workflow: one at a time in each chat or topic, on any process."""

import asyncio
import logging
import sqlite3
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from functools import partial

from dbos import DBOS, DBOSConfig, SetEnqueueOptions, SetWorkflowID, error
from sqlalchemy import Engine, create_engine, event

from bot.core.conversation import Conversation
from bot.core.ports import Address
from bot.durable import workflows
from bot.durable.lease import Lease
from bot.durable.steps import ATTEMPT_STEPS, Steps, until_database_is_back
from bot.logs import logging_turn
from storage import Database
from storage.engine import BUSY_SECONDS, prepare_postgres

logger = logging.getLogger(__name__)

# A turn that takes its process down with it must not do so for ever.
_MOST_RECOVERIES = 30
_GRACE_SECONDS = 3
_CONNECTIONS = 4
_STOPPED_AFTER_THE_LAST_STEP = (
    error.DBOSAwaitedWorkflowCancelledError,
    error.DBOSNonExistentWorkflowError,
)


class DurableTurns:
    def __init__(self, database: Database, lease: Lease) -> None:
        self._database = database
        self._lease = lease
        self._running: set[asyncio.Task[None]] = set()
        self._stopping = False

    @asynccontextmanager
    async def running(self, conversation: Conversation) -> AsyncIterator[None]:
        """Take turns from the queue. Those that are open at the end pass to the next process."""

        @DBOS.workflow(name="turn", max_recovery_attempts=_MOST_RECOVERIES)
        async def turn(turn_id: int) -> None:
            await self._host(conversation, turn_id)

        self._workflow = turn
        logging.getLogger("dbos").addFilter(_is_no_mere_stop)
        DBOS(config=self._config())
        DBOS.launch()
        await DBOS.register_queue_async(
            workflows.QUEUE,
            partition_concurrency=1,
            # On SQLite the only process wakes the queue itself.
            polling_interval_sec=1 if self._database.file else 0.1,
            on_conflict="always_update",
        )
        try:
            yield
        finally:
            await self._wind_down()

    async def submit(self, address: Address, turn_id: int) -> None:
        with (
            SetWorkflowID(workflows.workflow_id(turn_id)),
            SetEnqueueOptions(queue_partition_key=workflows.partition(address)),
        ):
            await DBOS.enqueue_workflow_async(workflows.QUEUE, self._workflow, turn_id)
        self.wake()

    async def cancel(self, turn_id: int) -> None:
        await DBOS.cancel_workflow_async(workflows.workflow_id(turn_id))
        self.wake()

    def wake(self) -> None:
        # Beside workers, a process that did not wait for its poll would take every turn itself.
        if self._lease.alone and not self._stopping:
            DBOS.wake_queue(workflows.QUEUE)

    async def _host(self, conversation: Conversation, turn_id: int) -> None:
        if self._stopping:
            raise asyncio.CancelledError  # DBOS records nothing, and the turn stays open.
        if task := asyncio.current_task():
            self._running.add(task)
            task.add_done_callback(self._ended)
        with logging_turn(turn_id):
            try:
                await self._see_through(conversation, turn_id)
            except (error.DBOSWorkflowCancelledError, error.DBOSWorkflowConflictIDError):
                # The second comes of a step that ends just after a cancel or a take-over.
                logger.info("Cancelled, or taken over")
                raise asyncio.CancelledError from None  # DBOS would log its own as an error.
            except Exception:
                # Where /forget overtook a slow turn, DBOS fails in ways that it does not name.
                if await until_database_is_back(partial(workflows.is_erased, turn_id)):
                    logger.info("Erased")
                    return
                logger.exception("The turn broke")
                await until_database_is_back(partial(conversation.abandon_turn, turn_id))

    async def _see_through(self, conversation: Conversation, turn_id: int) -> None:
        steps = Steps()

        async def attempt() -> None:
            steps.rewind()
            await conversation.run_turn(turn_id, steps)

        try:
            return await until_database_is_back(attempt)
        except Exception as cause:
            if not steps.replayed:
                raise
            logger.warning("The turn cannot be replayed (%s); starting again", type(cause).__name__)
        last_step = await until_database_is_back(partial(workflows.last_step, turn_id))
        unused = last_step // ATTEMPT_STEPS + 1
        if unused > 1:  # It was begun again after an earlier upgrade, and that record may fit.
            steps.start_afresh(unused - 1)
            with suppress(Exception):
                return await until_database_is_back(attempt)
        steps.start_afresh(unused)
        return await until_database_is_back(attempt)

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._running.discard(task)
        self.wake()

    async def _wind_down(self) -> None:
        self._stopping = True
        if self._running:
            _, late = await asyncio.wait(self._running, timeout=_GRACE_SECONDS)
            for task in late:
                task.cancel()
            await asyncio.gather(*late, return_exceptions=True)
        # DBOS has made its own pool the event loop's, and is about to close it.
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor())
        # Off the event loop: DBOS waits for its queue's thread, which may be waiting for the loop.
        await asyncio.to_thread(DBOS.destroy)

    def _config(self) -> DBOSConfig:
        return {
            "name": "redraft",
            "application_version": workflows.VERSION,
            "executor_id": self._lease.id,
            "system_database_url": self._database.url.render_as_string(),
            "system_database_engine": _engine(self._database),
            "max_executor_threads": 32,
            "use_listen_notify": False,
            "log_level": logging.getLevelName(logging.getLogger("dbos").level),
        }


def _is_no_mere_stop(record: logging.LogRecord) -> bool:
    """DBOS warns of a turn that we interrupt, and takes a stop at its very end for a failure."""
    if str(record.msg).startswith("Asyncio task cancelled"):
        return False
    return not (record.exc_info and isinstance(record.exc_info[1], _STOPPED_AFTER_THE_LAST_STEP))


def _engine(database: Database) -> Engine:
    """DBOS begins its transactions in its own way, so it cannot share ours."""
    engine = create_engine(
        database.url,
        connect_args={"timeout": BUSY_SECONDS} if database.file else {"connect_timeout": 10},
        pool_size=1 if database.file else _CONNECTIONS,
        max_overflow=0,
        pool_timeout=BUSY_SECONDS,
        pool_pre_ping=not database.file,
        hide_parameters=True,
    )
    event.listen(engine, "connect", _prepare_sqlite if database.file else prepare_postgres)
    return engine


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = "IMMEDIATE"
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA secure_delete = ON")
