"""Lets a crowd's updates in a few at a time.

Handled all at once, they would take each step together, and no chat would hear a word until the
last was nearly done.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager


class Turnstile:
    def __init__(self, places: int, longest_stay: float) -> None:
        self._places = asyncio.Semaphore(places)
        self._longest_stay = longest_stay

    @asynccontextmanager
    async def passing(self) -> AsyncIterator[None]:
        """Slow work, such as a download, goes on without its place, and so holds up no other."""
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
