"""Lets several lanes of one turn take their steps side by side, in an order that replays.

A durable runner matches steps by the order in which they start, which must not depend on which
model answered first. So a lane waits until every lane is ready, and then they start in order.
"""

import asyncio
from collections.abc import Iterable

Lane = tuple[int, ...]
"""Its place among its siblings, after that of each lane that it was forked from."""


class Lockstep:
    def __init__(self) -> None:
        self._live: set[Lane] = {()}
        self._ready: dict[Lane, asyncio.Future[None]] = {}

    async def wait(self, lane: Lane) -> None:
        """Returns when this lane may start its next step."""
        if self._live != {lane}:
            self._ready[lane] = go = asyncio.get_running_loop().create_future()
            self._release_soon()
            await go

    def fork(self, parent: Lane, lanes: Iterable[Lane]) -> None:
        self._live = self._live - {parent} | set(lanes)

    def end(self, lane: Lane) -> None:
        """The last lane of a fork hands its place back to the one that forked."""
        parent = lane[:-1]
        self._live.discard(lane)
        self._ready.pop(lane, None)
        if not any(each[: len(parent)] == parent for each in self._live):
            self._live.add(parent)
        self._release_soon()

    def _release_soon(self) -> None:
        # Not at once: the lane that came last would then start first.
        asyncio.get_running_loop().call_soon(self._release)

    def _release(self) -> None:
        if self._ready.keys() >= self._live:
            for lane in sorted(self._ready):
                if not (go := self._ready.pop(lane)).done():
                    go.set_result(None)
