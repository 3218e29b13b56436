"""Keeps a long-running process from growing where nothing leaks."""

import ctypes
import os
import platform

_M_ARENA_MAX = -8


def share_one_arena() -> None:
    """Call before any thread starts. The operator's own MALLOC_ARENA_MAX stands.

    glibc gives threads separate arenas, and what is freed in one is of no use to another, so a
    pool of threads creeps upwards. Python's threads take turns anyway, and lose nothing by sharing.
    """
    if platform.libc_ver()[0] == "glibc" and "MALLOC_ARENA_MAX" not in os.environ:
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
