"""This process's sign of life. Once that stops, the turns that it had pass to other processes."""

import asyncio
import logging
import os
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from uuid import uuid4

from sqlmodel import Session

from bot.durable.steps import until_database_is_back
from loop.types import BadInputError
from storage import Database, StorageError
from storage.delivery import leases

logger = logging.getLogger(__name__)

LEASE_SECONDS = 12
_RENEW_SECONDS = 2


class Lease:
    def __init__(self, database: Database, *, receiver: bool) -> None:
        self._database = database
        self._row = leases.Lease(
            id=uuid4().hex, role="receiver" if receiver else None, host=_host(), pid=os.getpid()
        )
        self.id = self._row.id
        self.alone = True
        """Whether no other process runs turns."""

    @asynccontextmanager
    async def held(self, *, stand_by: bool = False) -> AsyncIterator[None]:
        """Wait out a receiver that may be dead. Only a stand-by waits for one that is alive."""
        first_seen = None
        while rival := await self._database.transact(self._take):
            if first_seen is None:
                logger.info("Waiting for the receiver in process %d to end", rival.pid)
            first_seen = first_seen or rival
            if rival.expires_at > first_seen.expires_at and not stand_by:
                raise _second_receiver(rival)
            await asyncio.sleep(0.5)
        try:
            yield
        finally:
            with suppress(StorageError):  # It will run out by itself.
                await self._database.transact(lambda db: leases.end(db, [self.id]))

    async def keep(self) -> None:
        """Renew the lease for ever."""
        renew = partial(self._database.transact, self._take, urgent=True)
        while True:
            if rival := await until_database_is_back(renew):
                raise _second_receiver(rival)
            await asyncio.sleep(_RENEW_SECONDS)

    def _take(self, db: Session) -> leases.Lease | None:
        """End the leases of the dead and hold ours. Gives the rival who has our role instead."""
        others = [(each, over) for each, over in leases.everyone(db) if each.id != self.id]
        if dead := [each.id for each, over in others if over or _has_exited(each)]:
            logger.info("Taking over from %d processes that have ended", len(dead))
            leases.end(db, dead)
        self.alone = len(others) == len(dead)
        return leases.hold(db, self._row, LEASE_SECONDS)


def _second_receiver(rival: leases.Lease) -> BadInputError:
    return BadInputError("second_receiver", host=rival.host.partition(" ")[0], pid=rival.pid)


def _host() -> str:
    """Containers can share a host name, but their process ids mean nothing to one another."""
    with suppress(OSError):
        return f"{socket.gethostname()} {os.readlink('/proc/self/ns/pid')}"  # noqa: PTH115
    return socket.gethostname()


def _has_exited(other: leases.Lease) -> bool:
    """On this machine there is no need to wait for a lease to run out."""
    if os.name != "posix" or other.host != _host():
        return False
    try:
        os.kill(other.pid, 0)  # Sends nothing.
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return other.pid == os.getpid()
