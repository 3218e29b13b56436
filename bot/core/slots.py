"""Limits a process's model calls in flight, and decides which of the waiting ones goes next."""

import asyncio
import heapq
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from itertools import count
from math import inf
from time import monotonic

from loop.model import Completion, Failure, Model, Request, off_the_clock

Priority = tuple[bool, int]
"""Whether the turn is in the background, and its id. The lowest goes first."""

_REGAINED_A_SECOND = 1
_TURNS_AT_WORK = 64
_USUAL_TURN_SECONDS = 30


class Slots:
    """Allows `most` calls at a time. Throttling halves that, and it then grows back."""

    def __init__(self, most: int) -> None:
        self._most, self._taken = most, 0
        self._waiting: list[tuple[Priority, int, asyncio.Future[None]]] = []
        self._arrivals = count()
        self._cut_to, self._cut_at = most, -inf
        self.turns = SoftLimit(max(most, _TURNS_AT_WORK), _USUAL_TURN_SECONDS)
        """Keeps the oldest turns ahead where the processor is the limit, and slots are free."""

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


class SoftLimit:
    """A semaphore whose holder gives up its place after `longest_stay` seconds, and goes on.

    If a crowd's work were all done at once, no chat would hear a word until the last was nearly
    done. But slow work, such as a download or the wait for a model that is down, must not
    hold up the others.
    """

    def __init__(self, places: int, longest_stay: float) -> None:
        self._places = asyncio.Semaphore(places)
        self._longest_stay = longest_stay

    @asynccontextmanager
    async def place(self) -> AsyncIterator[None]:
        await self._places.acquire()
        loop = asyncio.get_running_loop()
        has_left = False

        def leave() -> None:
            nonlocal has_left
            if not has_left:
                has_left = True
                self._places.release()

        timer = loop.call_later(self._longest_stay, leave)
        try:
            yield
        finally:
            timer.cancel()
            leave()
