"""What a Heroku-like host expects of the receiver, and what it does to a SQLite file."""

import asyncio
import logging
import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, nullcontext, suppress
from functools import partial
from pathlib import Path

from bot.health import Vitals

logger = logging.getLogger(__name__)

_HOSTS = {
    "DYNO": "Heroku",
    "RENDER": "Render",
    "RAILWAY_ENVIRONMENT": "Railway",
    "FLY_APP_NAME": "Fly.io",
    "K_SERVICE": "Cloud Run",
}


def host_that_discards(file: Path) -> str | None:
    """The host that we are on, if the file would not outlast a restart there."""
    host = next((name for variable, name in _HOSTS.items() if variable in os.environ), None)
    on_a_volume = host != "Heroku" and file.stat().st_dev != Path(file.anchor).stat().st_dev
    return None if on_a_volume else host


@asynccontextmanager
async def answering_on(host: str, port: int, vitals: Vitals) -> AsyncIterator[bool]:
    """Answer health checks on a port: some hosts kill a process that does not listen.

    Gives whether the port could be had.
    """
    try:
        server = await asyncio.start_server(partial(_answer, vitals), host, port)
    except OSError as error:
        logger.warning("Not listening on %s, port %d: %s", host, port, error.strerror)
        server = None
    with closing(server) if server else nullcontext():
        yield server is not None


async def _answer(
    vitals: Vitals, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> None:
    with closing(writer), suppress(OSError, EOFError, asyncio.LimitOverrunError):
        head = await asyncio.wait_for(reader.readuntil(b"\r\n\r\n"), 5)
        # A POST is an update for a webhook that is not served yet. Telegram must offer it again.
        is_down = head.startswith(b"POST") or vitals.failing()
        status = b"503 Service Unavailable" if is_down else b"200 OK"
        writer.write(b"HTTP/1.1 %s\r\nContent-Length: 0\r\nConnection: close\r\n\r\n" % status)
