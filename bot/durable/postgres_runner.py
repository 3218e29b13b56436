"""Runs turns on PostgreSQL, as jobs of Procrastinate, in any number of processes.

Its locks give each chat's order, and its heartbeats show whose jobs to take over. A job holds only
its turn's id. A cancelled turn's job stays, and ends at once when its time comes.
"""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from procrastinate import App, BaseRetryStrategy, JobContext, RetryDecision
from procrastinate.jobs import Job
from sqlalchemy.exc import IntegrityError
from sqlmodel import Session

from bot.core.conversation import Conversation
from bot.core.journal import NotYetError
from bot.durable import jobs
from bot.durable.lifetime import Spawn
from bot.durable.runner import Runner, stop
from bot.durable.steps import patiently, until_database_is_back
from storage import Database
from storage.delivery import queue
from storage.delivery.queue import Attempt
from storage.tables import Lane

logger = logging.getLogger(__name__)

_TASK = "turn"
_HEARTBEATS_TO_MISS = 6
# The oldest turn has the highest priority, which is a 32-bit number.
_BACKGROUND_PRIORITY = -(2**30)


class _Again(BaseRetryStrategy):
    def get_retry_decision(self, *, exception: BaseException, job: Job) -> RetryDecision:
        was_stopped = isinstance(exception, asyncio.CancelledError)
        if not was_stopped and not isinstance(exception, NotYetError):
            logger.error("The job of turn %d failed", jobs.turn_of(job), exc_info=exception)
        return RetryDecision(retry_in={"milliseconds": 0 if was_stopped else 500})


class PostgresRunner(Runner):
    def __init__(self, database: Database, at_a_time: int) -> None:
        """It takes `at_a_time` turns, and leaves the rest to other workers."""
        super().__init__(database)
        self._at_a_time = at_a_time
        self._jobs = jobs.FencedJobs(database, self._changed)
        self._app = App(connector=self._jobs.connector)
        self._app.job_manager = self._jobs
        self._app.task(name=_TASK, pass_context=True, retry=_Again())(self._run_job)

    @asynccontextmanager
    async def running(self, conversation: Conversation, spawn: Spawn) -> AsyncIterator[None]:
        tasks = [self._work(conversation), self._take_over(), self._stop_what_was_replaced()]
        started = [spawn(each) for each in tasks]
        try:
            yield
        finally:
            await stop(started)

    def _add(self, db: Session, turn_id: int) -> bool:
        if place := queue.add(db, turn_id) and queue.place_of(db, turn_id):
            priority = (_BACKGROUND_PRIORITY if place.lane is Lane.BACKGROUND else 0) - turn_id
            job = self._app.configure_task(_TASK, lock=place.lock, priority=priority, connection=db)
            job.defer(turn_id=turn_id)
        return bool(place)

    async def _work(self, conversation: Conversation) -> None:
        while True:
            try:
                await self._app.run_worker_async(
                    concurrency=self._at_a_time,
                    additional_context={"conversation": conversation},
                    fetch_job_polling_interval=self._database.look_seconds,
                    update_heartbeat_interval=self._database.silent_seconds / _HEARTBEATS_TO_MISS,
                    shutdown_graceful_timeout=self.grace_seconds,
                    install_signal_handlers=False,
                )
            except IntegrityError:  # It was struck off as dead, or lost a race for a lock.
                logger.info("The worker starts again")

    async def _run_job(self, context: JobContext, turn_id: int) -> None:
        def begin(db: Session) -> Attempt | None:
            place = jobs.is_current(db, context.job) and queue.place_of(db, turn_id)
            if place and place not in queue.ready(queue.places(db, place.chat_id)):
                raise NotYetError
            return queue.begin(db, turn_id) if place else None

        if attempt := await patiently(self._database, begin):
            await self._attempt(context.additional_context["conversation"], attempt)

    async def _take_over(self) -> None:
        while True:
            for job in await self._jobs.orphans(self._database.silent_seconds):
                logger.info("Taking over turn %d", jobs.turn_of(job))
                await self._jobs.retry_job(job)
            await asyncio.sleep(self._database.silent_seconds / _HEARTBEATS_TO_MISS / 2)

    async def _stop_what_was_replaced(self) -> None:
        """Another process may cancel a turn, or take it over. Its call is then not worth paying."""
        while True:
            await asyncio.sleep(self._database.look_seconds)
            if attempts := list(self._attempts):
                read = partial(self._database.read, partial(queue.replaced, attempts=attempts))
                for attempt in await until_database_is_back(read):
                    if (task := self._attempts.get(attempt)) and not task.cancelling():
                        task.cancel()
