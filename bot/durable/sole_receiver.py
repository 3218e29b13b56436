"""Makes this process the only one that polls Telegram and sends."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import partial
from math import inf
from time import monotonic

from bot.durable.lifetime import Spawn
from bot.durable.steps import patiently, until_database_is_back
from loop.types import BadInputError
from storage import Database
from storage.delivery.receiver_lock import outlived_leases, receiver_lock

logger = logging.getLogger(__name__)

_ASK_SECONDS = 0.5


@asynccontextmanager
async def sole_receiver(database: Database, spawn: Spawn, *, stand_by: bool) -> AsyncIterator[None]:
    """Wait out a receiver that may be dead. Only a stand-by waits for one that is alive."""
    with receiver_lock(database) as hold, ThreadPoolExecutor(1) as thread:
        ask = partial(asyncio.get_running_loop().run_in_executor, thread, hold)
        holds = partial(until_database_is_back, ask)

        async def keep() -> None:
            while True:
                await asyncio.sleep(_ASK_SECONDS)
                await _wait_for(holds, _ASK_SECONDS)

        # A file's lock ends with its process. A server must first notice that a machine is gone.
        patience = inf if stand_by else database.silent_seconds + 2
        await _wait_for(holds, 1 if database.file and not stand_by else patience)
        keeping = spawn(keep())
        try:
            await _wait_for(partial(patiently, database, outlived_leases), patience)
            yield
        finally:
            keeping.cancel()


async def _wait_for(is_free: Callable[[], Awaitable[bool]], seconds: float) -> None:
    if await is_free():
        return
    logger.info("Waiting for the receiver in another process to end")
    deadline = monotonic() + seconds
    while not await is_free():
        if monotonic() > deadline:
            raise BadInputError("second_receiver")
        await asyncio.sleep(_ASK_SECONDS)
