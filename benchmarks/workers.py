"""Times a backlog on one process and on three, where the slots for model calls set the pace.

.ci/with-postgres python -m benchmarks.workers [--chats N] [--slots N] [--seconds S]
"""

import argparse
import os
import sys
import time
from contextlib import ExitStack
from tempfile import TemporaryDirectory

from benchmarks.load import ask_all, wait_for_all
from tests.fakes.bot_api import BotAPI
from tests.fakes.model_server import ModelServer
from tests.fakes.process import Redraft
from tests.fakes.scripted import Slow, brief, verdict
from tests.process.watching import echo
from tests.storage.fixtures import on_postgres

TARGET = 2.5


def backlog_seconds(processes: int, options: argparse.Namespace) -> float:
    """From the first question to the last answer. `redraft run` is one of the processes."""
    script = {"brief": brief("chat"), "writer": echo, "verdict": verdict()}
    with ExitStack() as stack:
        enter = stack.enter_context
        api, folder = enter(BotAPI()), enter(TemporaryDirectory())
        model = enter(ModelServer(**{k: Slow(options.seconds, v) for k, v in script.items()}))
        settings = {
            "DATABASE_URL": enter(on_postgres()),
            "REDRAFT_MAX_CONCURRENT_CALLS": options.slots,
        }
        for command in ["run"] + ["worker"] * (processes - 1):
            enter(Redraft(api, model, folder, command, **settings))
        chats, started = [api.private() for _ in range(options.chats)], time.monotonic()
        ask_all(chats, 1)
        wait_for_all(chats, 1)
        return time.monotonic() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--chats", type=int, default=120)
    parser.add_argument("--slots", type=int, default=4, help="of each process")
    parser.add_argument("--seconds", type=float, default=2, help="that a call takes")
    options = parser.parse_args()
    if "REDRAFT_TEST_POSTGRES_URL" not in os.environ:
        parser.error("set REDRAFT_TEST_POSTGRES_URL, or run this under .ci/with-postgres")
    one, three = (backlog_seconds(processes, options) for processes in (1, 3))
    print(f"one process: {one:.1f} s; three: {three:.1f} s, {one / three:.2f} times as fast")
    sys.exit(0 if one / three >= TARGET else 1)


if __name__ == "__main__":
    main()
