"""The time and tokens that a model call uses. A wrapper stops its clock while it only waits."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import (
    AbstractAsyncContextManager,
    AsyncExitStack,
    asynccontextmanager,
    contextmanager,
)
from contextvars import ContextVar
from time import monotonic

from loop.model.base import Usage

_running: ContextVar["Clock | None"] = ContextVar("clock", default=None)


class Clock:
    """Times one call, and raises `TimeoutError` in it once it has taken `seconds`."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._started = seconds, monotonic()
        self._stopped_at: float | None = None
        self._limit = asyncio.timeout(seconds)
        self.spent = Usage()
        """By all its attempts, so that it is known even if the call never returns."""

    @property
    def is_stopped(self) -> bool:
        return self._stopped_at is not None

    @property
    def elapsed(self) -> float:
        return (self._stopped_at or monotonic()) - self._started

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        token = _running.set(self)
        try:
            async with self._limit:
                yield
        finally:
            _running.reset(token)

    def expire(self) -> None:
        """End the call now, even if the clock is stopped."""
        self._seconds = 0
        self._set_limit()

    def stop(self) -> None:
        self._stopped_at = monotonic()
        self._set_limit()

    def resume(self, *, from_zero: bool) -> None:
        self._started = monotonic() - (0 if from_zero else self.elapsed)
        self._stopped_at = None
        self._set_limit()

    def _set_limit(self) -> None:
        if not self._limit.expired():
            deadline = asyncio.get_running_loop().time() + self._seconds - self.elapsed
            self._limit.reschedule(None if self.is_stopped and self._seconds else deadline)


def spend(usage: Usage) -> None:
    """Count an attempt's tokens towards the call that it is in."""
    if clock := _running.get():
        clock.spent += usage


@contextmanager
def off_the_clock(*, from_zero: bool = False) -> Iterator[None]:
    """The block does not count against the time of the call that it is in, or of its turn.

    With `from_zero`, nor does what the call did before the block.
    """
    if clock := _running.get():
        clock.stop()
    yield  # A call that is cancelled in the block stays stopped: it was waiting, not being billed.
    if clock:
        clock.resume(from_zero=from_zero)


@asynccontextmanager
async def holding(lock: AbstractAsyncContextManager[object]) -> AsyncIterator[None]:
    """Hold a lock or a slot. The wait for it is off the clock."""
    async with AsyncExitStack() as held:
        with off_the_clock():
            await held.enter_async_context(lock)
        yield
