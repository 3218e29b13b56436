"""Limits a process's model calls in flight, and decides which of the waiting ones goes next."""

import asyncio
import heapq
from functools import partial
from itertools import count
from math import inf
from time import monotonic

from loop.model import Completion, Failure, Model, Request, off_the_clock

Priority = tuple[bool, int]
"""Whether the turn is in the background, and its id. The lowest goes first."""

_REGAINED_A_SECOND = 1


class Slots:
    """Allows `most` calls at a time. Throttling halves that, and it then grows back."""

    def __init__(self, most: int) -> None:
        self._most, self._taken = most, 0
        self._waiting: list[tuple[Priority, int, asyncio.Future[None]]] = []
        self._arrivals = count()
        self._cut_to, self._cut_at = most, -inf

    @property
    def limit(self) -> int:
        regained = (monotonic() - self._cut_at) * _REGAINED_A_SECOND
        return int(min(self._most, self._cut_to + regained))

    async def complete(
        self, model: Model, request: Request, *, priority: Priority
    ) -> Completion | Failure:
        """A model wrapper. The wait for a slot does not count against the turn's time."""
        granted: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        heapq.heappush(self._waiting, (priority, next(self._arrivals), granted))
        self._grant()
        try:
            with off_the_clock():
                await granted
            watched = {"on_throttle": partial(self._cut, began=monotonic())}
            return await model.complete(request.model_copy(update=watched))
        finally:
            if not granted.cancelled():
                self._taken -= 1
                self._grant()

    def _grant(self) -> None:
        while self._waiting and self._taken < self.limit:
            *_, granted = heapq.heappop(self._waiting)
            if not granted.cancelled():
                self._taken += 1
                granted.set_result(None)

    def _cut(self, began: float) -> None:
        """Calls that were sent before the last cut say nothing about the new limit."""
        if began > self._cut_at:
            self._cut_to, self._cut_at = max(min(self._taken, self.limit) // 2, 1), monotonic()
