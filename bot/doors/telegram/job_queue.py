"""Runs scheduled jobs on PTB's job queue, which is APScheduler."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

from telegram.ext import JobQueue

from bot.doors.telegram.client import App
from storage import StorageError

logger = logging.getLogger(__name__)


class Schedule:
    def __init__(self, app: App) -> None:
        self._jobs: JobQueue[Any] = JobQueue()
        self._jobs.set_application(app)
        self._runs: set[asyncio.Task[Any]] = set()
        self._stopping = False

    @asynccontextmanager
    async def running(self) -> AsyncIterator["Schedule"]:
        """A run that is under way at the end is cut short, as any job must be able to bear."""
        await self._jobs.start()
        try:
            yield self
        finally:
            # The queue's own way to cancel logs an error, and leaves the job running.
            self._stopping = True
            self._jobs.scheduler.pause()
            for run in self._runs:
                run.cancel()
            await self._jobs.stop()

    def repeat(self, work: Callable[[], Awaitable[None]], *, seconds: float) -> None:
        """Run `work` now and then every so often. A run that fails is logged; the next follows."""
        self._jobs.run_repeating(
            lambda _context: self._run(work),
            seconds,
            first=0.1,
            name=work.__qualname__,
            job_kwargs={"misfire_grace_time": None},
        )

    async def _run(self, work: Callable[[], Awaitable[None]]) -> None:
        if not self._stopping and (run := asyncio.current_task()):
            self._runs.add(run)
            run.add_done_callback(self._runs.discard)
            try:
                with suppress(asyncio.CancelledError):
                    await work()
            except StorageError as error:
                logger.warning("A scheduled job is left to its next run: %s", error)
