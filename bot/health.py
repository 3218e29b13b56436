"""Whether the bot can take and answer messages. A process reports that in a file, for others."""

import asyncio
import hashlib
import logging
import os
import socket
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal, get_args

import psutil
from platformdirs import user_cache_path

from bot.settings import Settings
from loop.types import Notice

logger = logging.getLogger(__name__)

Part = Literal["database", "receiving", "sending"]
Command = Literal["run", "worker"]

_REPORT_SECONDS = 2
_SILENT_SECONDS = 30
# Longer than the pause between two tries at anything, so what still fails has failed again by then.
_FORGOTTEN_SECONDS = 60


class Vitals:
    """Which parts of this process failed when they were last tried."""

    def __init__(self) -> None:
        self._failed_at: dict[Part, float] = {}

    def note(self, part: Part, *, works: bool) -> None:
        if works:
            self._failed_at.pop(part, None)
        else:
            self._failed_at[part] = time.monotonic()

    def failing(self) -> list[Part]:
        long_ago = time.monotonic() - _FORGOTTEN_SECONDS
        return sorted(part for part, at in self._failed_at.items() if at > long_ago)


async def report(
    settings: Settings, command: Command, vitals: Vitals, can_store: Callable[[], Awaitable[bool]]
) -> None:
    """Write this process's id and its failing parts every few seconds, until cancelled."""
    file, complained = _file(settings, command), False
    try:
        while True:
            vitals.note("database", works=await can_store())
            try:
                _write(file, " ".join([str(os.getpid()), *vitals.failing()]))
            except OSError as error:
                if not complained:
                    logger.warning("`redraft health` will fail: %s", error)
                complained = True
            await asyncio.sleep(_REPORT_SECONDS)
    finally:
        with suppress(OSError):
            file.unlink()


def troubles(settings: Settings) -> list[Notice]:
    """What is wrong with the `run` and the `worker` that use this database on this machine."""
    found: list[Notice] = []
    reports = {each: file for each in get_args(Command) if (file := _file(settings, each)).exists()}
    for command, file in reports.items():
        pid, *parts = file.read_text().split()
        if not psutil.pid_exists(int(pid)) or time.time() - file.stat().st_mtime > _SILENT_SECONDS:
            parts = ["silent"]
        found += [Notice(code=f"health_{part}", values={"command": command}) for part in parts]
    return found if reports else [Notice(code="health_not_running")]


def _file(settings: Settings, command: Command) -> Path:
    # Containers can share a volume, but each has a host name of its own.
    whose = f"{socket.gethostname()} {settings.database_url.get_secret_value()}"
    name = f"{command}-{hashlib.sha256(whose.encode()).hexdigest()[:8]}"
    return user_cache_path("redraft", appauthor=False) / "health" / name


def _write(file: Path, text: str) -> None:
    file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    partial = file.with_suffix(f".{os.getpid()}")
    partial.write_text(text)
    partial.replace(file)
