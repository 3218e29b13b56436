"""The `redraft` command in a real child process that starts in milliseconds instead of seconds.

It is forked from a server that has done the imports once. A test of what is imported, or of how
much memory is used, needs a new interpreter instead.
"""

import os
import pkgutil
import signal
import subprocess
import sys
import tempfile
from functools import cache
from multiprocessing import forkserver, get_context, reduction
from pathlib import Path
from unittest.mock import patch


@cache
def _server():
    forkserver.set_forkserver_preload(["tests.fakes.preloaded"])
    # It does not take over this process's path, and a dependency installs a `tests` of its own.
    with patch.dict(os.environ, PYTHONPATH=str(Path(__file__).parents[2])):
        forkserver.ensure_running()
    return get_context("forkserver")


class Forked:
    """As much of `subprocess.Popen` as the tests use.

    `streams` are three open files. `constants` replaces constants by their full names, for a test
    that must not depend on the length of a real wait.
    """

    def __init__(self, arguments, *, cwd, env, streams, constants=None):
        self.args = ["redraft", *map(str, arguments)]
        given = (self.args, cwd, env, [_Passed(each) for each in streams], constants or {})
        self._process = _server().Process(target=_be_redraft, args=given, daemon=True)
        self._process.start()
        self.pid = self._process.pid

    def poll(self):
        return self._process.exitcode

    def wait(self, timeout):
        self._process.join(timeout)
        if self.poll() is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.poll()

    def send_signal(self, number):
        if self.poll() is None:
            os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def run(arguments, *, stdin, env, timeout=60):
    """Like `subprocess.run`, in the current folder."""
    with tempfile.TemporaryDirectory() as folder:
        given, out, err = (Path(folder, name) for name in ("in", "out", "err"))
        given.write_text(stdin, "utf-8")
        with given.open() as first, out.open("w") as second, err.open("w") as third:
            child = Forked(arguments, cwd=Path.cwd(), env=env, streams=(first, second, third))
        try:
            code = child.wait(timeout)
        finally:
            child.kill()
        printed = out.read_text("utf-8"), err.read_text("utf-8")
    return subprocess.CompletedProcess(child.args, code, *printed)


class _Passed:
    """Arrives in the child as a descriptor of the same file."""

    def __init__(self, file):
        self._file = file

    def __reduce__(self):
        return _received, (reduction.DupFd(self._file.fileno()),)


def _received(duplicate):
    return duplicate.detach()


def _be_redraft(arguments, cwd, env, descriptors, constants):
    # The server has imported it already, or else has kept quiet about why it could not.
    from tests.fakes.preloaded import main

    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(env)
    for standard, descriptor in enumerate(descriptors):
        os.dup2(descriptor, standard)
        os.close(descriptor)
    sys.argv = arguments
    sys.stdin, sys.stdout, sys.stderr = (
        os.fdopen(standard, mode, buffering=1, encoding="utf-8")
        for standard, mode in enumerate("rww")
    )
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for name, value in constants.items():
        module, _, constant = name.rpartition(".")
        assert hasattr(pkgutil.resolve_name(module), constant), f"there is no {name}"
        setattr(pkgutil.resolve_name(module), constant, value)
    main()
