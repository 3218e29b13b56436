"""Fits Procrastinate to our database, and keeps a worker that was replaced from ending a job."""

import asyncio
from collections.abc import Iterable
from datetime import datetime
from functools import partial
from typing import Any

from procrastinate.connector import BaseAsyncConnector, Notify
from procrastinate.jobs import Job, Status
from procrastinate.manager import JobManager
from psycopg.types.json import Jsonb
from sqlmodel import Session, text

from bot.durable.steps import patiently
from storage import Database
from storage.delivery import queue
from storage.statements import run

Rows = list[dict[str, Any]]

_IS_CURRENT = text(
    "SELECT 1 FROM procrastinate_jobs"
    " WHERE id = :job AND attempts = :attempts AND status = 'doing' FOR UPDATE"
)
_FINISH = text("SELECT procrastinate_finish_job_v1(:job, 'succeeded', true)")
_RETRY = text("SELECT procrastinate_retry_job_v2(:job, :at, NULL, NULL, NULL)")


class Connector(BaseAsyncConnector):
    """Runs the library's queries on our connections, which suit a pooler and wait out an outage."""

    def __init__(self, database: Database, changed: asyncio.Event) -> None:
        self._database, self._changed = database, changed

    def get_sync_connector(self) -> "Connector":
        return self

    def execute_query_all_with_connection(
        self, connection: Session, query: str, **arguments: Any
    ) -> Rows:
        if "jobs" in arguments:
            arguments["jobs"] = [job._replace(args=Jsonb(job.args)) for job in arguments["jobs"]]
        found = connection.connection().exec_driver_sql(query, arguments)
        return [dict(row) for row in found.mappings()]

    async def execute_query_all_async(self, query: str, **arguments: Any) -> Rows:
        execute = partial(self.execute_query_all_with_connection, query=query, **arguments)
        return await patiently(self._database, execute, urgent=True)

    async def execute_query_one_async(self, query: str, **arguments: Any) -> dict[str, Any]:
        return (await self.execute_query_all_async(query, **arguments))[0]

    async def execute_query_async(self, query: str, **arguments: Any) -> None:
        await self.execute_query_all_async(query, **arguments)

    async def listen_notify(self, on_notification: Notify, channels: Iterable[str]) -> None:
        """LISTEN does not survive a pooler. So this process's news wakes it, and it polls too."""
        while True:
            await self._changed.wait()
            self._changed.clear()
            await on_notification(channel="", payload='{"type": "job_inserted"}')


class FencedJobs(JobManager):
    """Only the worker that holds a job may end it. The library would let a replaced one, too."""

    def __init__(self, database: Database, changed: asyncio.Event) -> None:
        super().__init__(Connector(database, changed))
        self._database, self._changed = database, changed
        self._worker_id: int | None = None
        self._held: set[tuple[int | None, int]] = set()
        self._fetching = asyncio.Lock()

    async def fetch_job(self, queues: Iterable[str] | None, worker_id: int) -> Job | None:
        async with self._fetching:
            self._worker_id = worker_id
            if job := await super().fetch_job(queues, worker_id):
                self._held.add((job.id, job.attempts))
            return job

    async def finish_job(self, job: Job, status: Status, delete_job: bool) -> None:
        def finish(db: Session) -> None:
            if is_current(db, job):
                run(db, _FINISH, {"job": job.id})

        await patiently(self._database, finish)
        await self._let_go(job)

    async def retry_job(
        self, job: Job, retry_at: datetime | None = None, *_: Any, **__: Any
    ) -> None:
        def retry(db: Session) -> None:
            if is_current(db, job):
                run(db, _RETRY, {"job": job.id, "at": retry_at})
                queue.begin(db, turn_of(job))  # From now on the last attempt can write nothing.

        await patiently(self._database, retry)
        await self._let_go(job)

    async def orphans(self, silent_seconds: float) -> list[Job]:
        """Jobs of silent workers, and any of ours that was fetched as the connection broke."""
        async with self._fetching:
            found = [*await self.get_stalled_jobs(seconds_since_heartbeat=silent_seconds)]
            if self._worker_id:
                found += await self.list_jobs_async(status="doing", worker_id=self._worker_id)
            return [job for job in found if (job.id, job.attempts) not in self._held]

    async def _let_go(self, job: Job) -> None:
        # After any fetch that is under way: the worker forgets news that comes during one.
        async with self._fetching:
            self._held.discard((job.id, job.attempts))
            self._changed.set()


def is_current(db: Session, job: Job) -> bool:
    """Whether nobody has taken the job over. If so, nobody can before the transaction ends."""
    return run(db, _IS_CURRENT, {"job": job.id, "attempts": job.attempts}).first() is not None


def turn_of(job: Job) -> int:
    turn_id = job.task_kwargs["turn_id"]
    assert isinstance(turn_id, int)
    return turn_id
