"""Runs turns on SQLite. One process runs them all, so what it does not run, nobody does."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

from bot.core.conversation import Conversation
from bot.core.journal import NotYetError
from bot.durable.lifetime import Spawn
from bot.durable.runner import Runner, stop
from bot.durable.steps import patiently, until_database_is_back
from storage.delivery import queue
from storage.delivery.queue import Place


class SqliteRunner(Runner):
    @asynccontextmanager
    async def running(self, conversation: Conversation, spawn: Spawn) -> AsyncIterator[None]:
        running: dict[Place, asyncio.Task[None]] = {}

        async def run(place: Place) -> None:
            try:
                begin = partial(queue.begin, turn_id=place.turn_id)
                if attempt := await patiently(self._database, begin):
                    with suppress(NotYetError):
                        await self._attempt(conversation, attempt)
            finally:
                del running[place]
                self._changed.set()

        async def start_what_is_ready() -> None:
            while True:
                self._changed.clear()
                places = await until_database_is_back(partial(self._database.read, queue.places))
                # A turn's lock changes when its group is merged with a supergroup.
                begun = {each.turn_id for each in running}
                locks = {each.lock for each in (*running, *places) if each.turn_id in begun}
                for place in queue.ready(places):
                    if place.lock not in locks:
                        running[place] = spawn(run(place))
                await self._changed.wait()

        starting = spawn(start_what_is_ready())
        try:
            yield
        finally:
            starting.cancel()
            if running:
                await asyncio.wait(running.values(), timeout=self.grace_seconds)
            await stop(running.values())
