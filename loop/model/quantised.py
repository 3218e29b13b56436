"""Starts mistralrs on quantised weights, which are made once and kept in the user's cache.

mistralrs holds the GIL while it loads, so the slow first quantisation runs in a child process,
as `python -m loop.model.quantised SOURCE TARGET`. Ctrl-C and other threads work meanwhile.
"""

import hashlib
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from platformdirs import user_cache_path

if TYPE_CHECKING:
    from mistralrs import Runner

QUANTISATION = "Q4K"
_TICK_SECONDS = 20


def start_runner(source: Path, on_wait: Callable[[int], None]) -> "Runner":
    """While the weights are first quantised, `on_wait` is given the seconds so far."""
    # mistralrs logs to stdout, which belongs to `--json`, and has no other switch.
    os.environ["RUST_LOG"] = "off"
    saved = user_cache_path("redraft") / "models" / _fingerprint(source)
    if not saved.is_dir():
        with suppress(OSError):
            _save(source, saved, on_wait)
    if shards := sorted(str(shard) for shard in saved.glob("*.uqff")):
        with suppress(ValueError):
            return _runner(source, None, from_uqff=shards)
    # The cache only saves time: if it is unwritable or damaged, quantise in memory.
    shutil.rmtree(saved, ignore_errors=True)
    return _runner(source, QUANTISATION)


def _save(source: Path, saved: Path, on_wait: Callable[[int], None]) -> None:
    saved.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=saved.parent, prefix="unfinished-") as scratch:
        target = Path(scratch, "weights")
        target.mkdir()
        # -P: a folder named "loop" in the user's directory must not be imported instead.
        command = [sys.executable, "-P", "-m", __name__, str(source), str(target)]
        code = _exit_code(command, on_wait)
        if code < 0:
            # Most likely killed for want of memory, as this process would be if it tried too.
            raise MemoryError(signal.strsignal(-code))
        if code == 0:
            target.rename(saved)


def _exit_code(command: list[str], on_wait: Callable[[int], None]) -> int:
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as child:
        try:
            seconds = 0
            while True:
                on_wait(seconds)
                with suppress(subprocess.TimeoutExpired):
                    return child.wait(_TICK_SECONDS)
                seconds += _TICK_SECONDS
        finally:
            child.kill()


def _fingerprint(source: Path) -> str:
    files = [(file.name, file.stat()) for file in sorted(source.glob("*.safetensors"))]
    stamps = [(name, stat.st_size, stat.st_mtime_ns) for name, stat in files]
    identity = repr((str(source), stamps, QUANTISATION, version("mistralrs")))
    return hashlib.sha256(identity.encode()).hexdigest()[:16]


def _runner(source: Path, quantisation: str | None, **options: Any) -> "Runner":
    from mistralrs import Runner, Which

    which: Any = Which.Plain(model_id=str(source), **options)
    # Each cached prefix holds a whole context in memory; two serve the writer and the judge.
    return Runner(
        which, in_situ_quant=quantisation, max_seqs=1, prefix_cache_n=2, token_source="none"
    )


def _quantise(source: Path, target: Path) -> None:
    from mistralrs import ModelDType

    # Left to itself, mistralrs widens every weight to 32 bits first, which doubles the memory.
    _runner(source, QUANTISATION, write_uqff=str(target / "model.uqff"), dtype=ModelDType.BF16)


if __name__ == "__main__":
    try:
        _quantise(Path(sys.argv[1]), Path(sys.argv[2]))
    except (ValueError, KeyboardInterrupt):
        sys.exit(1)  # the parent meets the same error, and reports it
