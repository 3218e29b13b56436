"""Reads messages from a keyboard or a pipe."""

import select
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module

_FENCE = '"""'
_PASTE_SECONDS = 0.05


def messages() -> Iterator[str]:
    """One a line; lines between two fences, or pasted together, are one message."""
    lines = _typed() if sys.stdin.isatty() else _piped()
    for line in lines:
        if line.strip() == _FENCE:
            yield "\n".join(_until_fence(lines))
        elif line.strip():
            yield line.strip().removeprefix(_FENCE + "\n").removesuffix("\n" + _FENCE)


def _until_fence(lines: Iterator[str]) -> Iterator[str]:
    for line in lines:
        if line.rstrip().rpartition("\n")[2].strip() == _FENCE:
            yield line.rstrip().removesuffix(_FENCE)
            return
        yield line


def _piped() -> Iterator[str]:
    for line in sys.stdin.buffer:
        yield line.decode("utf-8-sig", "replace").rstrip("\r\n")


def _typed() -> Iterator[str]:
    with suppress(ImportError):
        import_module("readline")  # Gives `input` line editing and history.
    while True:
        try:
            pasted = [input("> ")]
            while _more_is_waiting():
                pasted.append(input())
        except (EOFError, KeyboardInterrupt):
            print()
            return
        yield "\n".join(pasted)


def _more_is_waiting() -> bool:
    if sys.platform == "win32":
        return False
    import termios
    import tty

    # In line mode a paste's last line, which has no line break, would not count as waiting.
    before = termios.tcgetattr(sys.stdin)
    tty.setcbreak(sys.stdin, termios.TCSANOW)
    try:
        return bool(select.select([sys.stdin], [], [], _PASTE_SECONDS)[0])
    finally:
        termios.tcsetattr(sys.stdin, termios.TCSANOW, before)
