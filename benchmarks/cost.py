"""What a plain turn costs the bot's process, beside another checkout in the same run.

    python -m benchmarks.cost OTHER_CHECKOUT/.venv/bin/python

The two take turns, a batch each, and are stopped meanwhile: neither pays for the other's time.
"""

import sys
import tempfile
from contextlib import ExitStack
from statistics import median

import psutil

from tests.fakes.bot_api import BotAPI
from tests.fakes.model_server import ModelServer
from tests.fakes.process import Redraft
from tests.fakes.scripted import brief, verdict
from tests.process.watching import echo

BATCHES = 7
CHATS = 20


def spent(process: psutil.Process) -> tuple[float, int]:
    times = process.cpu_times()
    return times.user + times.system, process.io_counters().write_bytes


def batch(process: psutil.Process, chats: list, number: int) -> tuple[float, float]:
    """Milliseconds and kilobytes for each turn. They come one at a time, so none shares a cost."""
    process.resume()
    seconds, written = spent(process)
    for chat in chats:
        chat.ask(f"Question {number}", f"Answer {number}")
    seconds_after, written_after = spent(process)
    process.suspend()
    return (seconds_after - seconds) * 1000 / CHATS, (written_after - written) / 1000 / CHATS


def main(other_python: str) -> None:
    with ExitStack() as stack:
        enter, bots = stack.enter_context, {}
        for name, python in (("this", sys.executable), ("other", other_python)):
            api = enter(BotAPI())
            model = enter(ModelServer(writer=echo, verdict=verdict(), brief=brief("chat")))
            bot = enter(Redraft(api, model, enter(tempfile.TemporaryDirectory()), python=python))
            bots[name] = psutil.Process(bot.child.pid), [api.private() for _ in range(CHATS)]
            batch(*bots[name], 0)  # It loads what is loaded on first use.
        runs = [[batch(*bot, number) for bot in bots.values()] for number in range(1, BATCHES + 1)]
    for place, unit in enumerate(("ms of processor time", "kB written")):
        this, other = (median(run[side][place] for run in runs) for side in (0, 1))
        ratio = median(run[0][place] / run[1][place] for run in runs)
        print(f"A plain turn: {this:.0f} {unit} beside {other:.0f}, {ratio:.2f} times")


if __name__ == "__main__":
    main(sys.argv[1])
