import os
import platform
import subprocess
import sys

import pytest

# glibc prints a heading for each of its arenas.
PROGRAM = """
import ctypes, threading
from bot.durable.lifetime import share_one_arena
share_one_arena()
thread = threading.Thread(target=bytearray, args=(10_000,))
thread.start()
thread.join()
ctypes.CDLL(None).malloc_stats()
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc has these arenas")
@pytest.mark.parametrize(("chosen", "arenas"), [({}, 1), ({"MALLOC_ARENA_MAX": "4"}, 2)])
def test_threads_share_one_arena_unless_the_operator_chose(chosen, arenas):
    inherited = {name: value for name, value in os.environ.items() if name != "MALLOC_ARENA_MAX"}
    ran = subprocess.run(
        [sys.executable, "-c", PROGRAM], env=inherited | chosen, capture_output=True, check=True
    )
    assert ran.stderr.count(b"Arena ") == arenas
