"""Keeps a process up, and from growing, until it is told to stop or something vital fails."""

import asyncio
import ctypes
import logging
import os
import platform
import signal
import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, suppress
from typing import Any

logger = logging.getLogger(__name__)

Spawn = Callable[[Coroutine[Any, Any, None]], asyncio.Task[None]]
"""Starts a task whose failure ends the process."""

# Hosts allow ten seconds. All that matters is stored, so leaving in a hurry loses nothing.
_LEAVE_WITHIN_SECONDS = 9

_THREADS = 32
_M_ARENA_MAX = -8


class _Lifetime:
    def __init__(self, main: asyncio.Task[Any]) -> None:
        self._main = main
        self._tasks: set[asyncio.Task[None]] = set()
        self.failure: BaseException | None = None

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._ended)
        return task

    def stop(self, failure: BaseException | None = None) -> None:
        if self._main.cancelling():
            return
        logger.info("Stopping")
        self.failure = failure
        self._main.cancel()
        if failure:
            _leave_soon(3)

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (failure := task.exception()):
            self.stop(failure)


def _leave_soon(code: int) -> None:
    watchdog = threading.Timer(_LEAVE_WITHIN_SECONDS, os._exit, [code])
    watchdog.daemon = True
    watchdog.start()


async def live(service: Callable[[Spawn], AbstractAsyncContextManager[None]]) -> None:
    """Enter the service, and leave it on SIGTERM or Ctrl-C."""

    async def stay() -> None:
        async with service(lifetime.spawn):
            await asyncio.Event().wait()

    def on_signal(number: int, _frame: object) -> None:
        # Not left to the event loop, which is held up for as long as a model is downloading.
        signal.signal(number, signal.SIG_DFL)  # A second Ctrl-C ends it at once.
        _leave_soon(0)
        if not loop.is_closed():
            loop.call_soon_threadsafe(lifetime.stop)

    loop, main = asyncio.get_running_loop(), asyncio.create_task(stay())
    # On a small machine the default is so few that some long files would hold up every chat.
    loop.set_default_executor(ThreadPoolExecutor(_THREADS))
    lifetime = _Lifetime(main)
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, on_signal)
    with suppress(asyncio.CancelledError):
        await main
    if lifetime.failure:
        raise lifetime.failure


def share_one_arena() -> None:
    """Call before any thread starts. The operator's own MALLOC_ARENA_MAX stands.

    glibc gives threads separate arenas, and what is freed in one is of no use to another, so a
    pool of threads creeps upwards. Python's threads take turns anyway, and lose nothing by sharing.
    """
    if platform.libc_ver()[0] == "glibc" and "MALLOC_ARENA_MAX" not in os.environ:
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
