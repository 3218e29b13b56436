"""The real `redraft run` or `redraft worker`, as a child process that talks only to loopback.

with BotAPI() as api, ModelServer("a reply") as model:
    with Redraft(api, model, folder) as bot:      # started, and ready
        bot.kill()
        bot.start()
"""

import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

from tests.fakes.bot_api import TOKEN
from tests.fakes.forked import Forked

READY = {"run": "Listening as @", "worker": "Working"}
QUICK_PACE = {
    "bot.doors.telegram.rate_limits._PRIVATE_SECONDS": 0.1,
    "bot.doors.telegram.rate_limits._GROUP_SECONDS": 0.1,
}
_INHERITED = ("PATH", "PYTHONPATH", "LANG", "LD_LIBRARY_PATH", "TMPDIR", "SYSTEMROOT")


class Redraft:
    def __init__(self, api, model, folder, command="run", *, python=sys.executable, **settings):
        """`settings` are environment variables; None leaves one out."""
        self.folder, self.command, self._python = Path(folder), command, python
        self.settings = model.env | {
            "TELEGRAM_BOT_TOKEN": TOKEN,
            "REDRAFT_TELEGRAM_API_URL": api.url,
            "REDRAFT_ALLOWED_USERS": "*",
            "REDRAFT_USER_DAILY_TOKENS": "0",
            "REDRAFT_LISTEN_HOST": "127.0.0.1",
            "DATABASE_URL": f"sqlite:///{self.folder / 'redraft.db'}",
            "HOME": str(folder),
        }
        self.settings |= settings
        self.lines = []
        """All that it has printed, over every start."""
        self.child = None
        self._first_line, self._ended = 0, False
        self._changed = threading.Condition()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()

    @property
    def log(self):
        return "".join(self.lines)

    def start(self, *, wait=True):
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        given = {name: str(value) for name, value in self.settings.items() if value is not None}
        self._first_line, self._ended = len(self.lines), False
        reading, writing = os.pipe()
        with os.fdopen(writing, "w") as output:
            self.child = self._spawn(inherited | given, output)
        self._reader = threading.Thread(target=self._read, args=(reading,), daemon=True)
        self._reader.start()
        if wait:
            try:
                self.wait_for_log(READY[self.command])
            except BaseException:
                self.kill()
                raise
        return self

    def _spawn(self, env, output):
        command = [self._python, "-m", "bot.cli", self.command]
        streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
        return subprocess.Popen(command, cwd=self.folder, env=env, **streams)

    def _read(self, descriptor):
        with os.fdopen(descriptor, encoding="utf-8") as output:
            for line in output:
                with self._changed:
                    self.lines.append(line)
                    self._changed.notify_all()
        with self._changed:
            self._ended = True
            self._changed.notify_all()

    def has_logged(self, text):
        """Since its latest start."""
        return any(text in line for line in self.lines[self._first_line :])

    def wait_for_log(self, text, timeout=120):
        with self._changed:
            self._changed.wait_for(lambda: self._ended or self.has_logged(text), timeout)
        assert self.has_logged(text), f"no {text!r} in:\n{self.log}"

    def wait(self, timeout=120):
        """The exit code, once it has ended by itself."""
        try:
            code = self.child.wait(timeout)
        except subprocess.TimeoutExpired:
            self.child.kill()
            raise AssertionError(f"still running after {timeout} s:\n{self.log}") from None
        self._reader.join()
        return code

    def stop(self, timeout=120):
        self.child.send_signal(signal.SIGTERM)
        return self.wait(timeout)

    def kill(self):
        """As `kill -9` does."""
        if self.child:
            self.child.kill()
            self.wait()

    def restart(self):
        self.kill()
        return self.start()

    def megabytes(self, field="VmRSS"):
        """Its resident memory, on Linux; `VmHWM` gives the peak."""
        status = Path(f"/proc/{self.child.pid}/status").read_text()
        return int(status.partition(f"{field}:")[2].split()[0]) / 1024


class ForkedRedraft(Redraft):
    """Starts without the seconds of importing. `constants` are those of `Forked`.

    By default it hardly pauses between a chat's messages: `constants={}` keeps the real pace.
    """

    def __init__(self, *arguments, constants=QUICK_PACE, **settings):
        super().__init__(*arguments, **settings)
        self._constants = constants

    def _spawn(self, env, output):
        with Path(os.devnull).open() as nothing:
            how = {"streams": (nothing, output, output), "constants": self._constants}
            return Forked([self.command], cwd=self.folder, env=env, **how)
