"""Runs a file's reader in a child process, so that no file can hang the bot or fill its memory."""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar, cast

from loop.types import MEGABYTE, BadInputError

Result = TypeVar("Result")

# -P keeps the working folder, which may hold pupils' files, off the import path.
_COMMAND = (sys.executable, "-P", "-c", f"from {__name__} import serve; serve()")
_WATCH_EVERY = 0.02
_SLOTS = threading.BoundedSemaphore(3)


@dataclass(frozen=True)
class Limits:
    seconds: float = 8
    megabytes: int = 350


USUAL = Limits()
FOR_A_PICTURE = Limits(seconds=20, megabytes=750)
"""Enough for the most pixels that a picture may have."""


def in_child(name: str, read: Callable[[], Result], limits: Limits = USUAL) -> Result:
    """What `read` returns, or a refusal of the file `name`. `read` and its result must pickle."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    with (
        _SLOTS,
        subprocess.Popen(
            _COMMAND,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=environment,
            start_new_session=True,  # Ctrl-C is for the parent, and is not the file's fault.
        ) as child,
    ):
        ended = threading.Event()
        threading.Thread(target=_watch, args=(child.pid, limits, ended), daemon=True).start()
        try:
            answer, _ = child.communicate(pickle.dumps((read, limits)))
        finally:
            ended.set()
            child.kill()
    if child.returncode:
        raise BadInputError(
            "file_too_heavy", name=name, seconds=limits.seconds, megabytes=limits.megabytes
        )
    result = pickle.loads(answer)
    if isinstance(result, BadInputError):
        raise result
    if isinstance(result, RuntimeError):
        raise BadInputError("file_damaged", name=name) from result
    return cast(Result, result)


def _watch(pid: int, limits: Limits, ended: threading.Event) -> None:
    """Kill the child when it passes a limit. This works on every system."""
    import psutil

    deadline = time.monotonic() + limits.seconds
    with suppress(psutil.Error):  # It has ended.
        child = psutil.Process(pid)
        while not ended.wait(_WATCH_EVERY):
            # On Windows, a virtual environment's Python only starts the real one.
            family = [*child.children(), child] if sys.platform == "win32" else [child]
            used = sum(each.memory_info().rss for each in family)
            if used > limits.megabytes * MEGABYTE or time.monotonic() > deadline:
                for each in family:
                    each.kill()
                return


def serve() -> None:
    """The child's side: one call from standard input, and its outcome to standard output."""
    answer = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What a library prints must not get into the answer.
    read, limits = pickle.load(sys.stdin.buffer)
    _restrict(limits)
    try:
        result = read()
    except MemoryError:
        os._exit(1)
    except BadInputError as error:
        result = error
    except Exception as error:  # Parsers let out errors of every kind, and not all of them pickle.
        result = RuntimeError(repr(error))
    pickle.dump(result, answer)
    answer.flush()
    os._exit(0)  # Freeing a large document takes as long as reading it.


def _restrict(limits: Limits) -> None:
    """Linux holds the limits itself: between two looks of the watcher, and if the parent dies."""
    if sys.platform == "linux":
        import resource

        for limit, most in (
            (resource.RLIMIT_DATA, limits.megabytes * MEGABYTE),
            (resource.RLIMIT_CPU, int(limits.seconds + 1) * (os.cpu_count() or 1)),
            (resource.RLIMIT_CORE, 0),
        ):
            with suppress(ValueError):  # The host's own limit is lower.
                resource.setrlimit(limit, (most, most))
