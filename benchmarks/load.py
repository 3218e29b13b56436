"""Load, through the real `redraft run` and a loopback Bot API that enforces Telegram's limits.

python -m benchmarks.load [idle burst open memory start] [--turns N]
"""

import argparse
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory

from tests.fakes.bot_api import BotAPI, SendLimits
from tests.fakes.model_server import ModelServer
from tests.fakes.process import Redraft
from tests.fakes.scripted import Gate, verdict
from tests.loop.samples import CI
from tests.process.watching import echo

SENDS_A_SECOND = 30


@contextmanager
def serving(writer=echo, *, limited=True, **settings) -> Iterator[tuple[BotAPI, Redraft]]:
    with (
        TemporaryDirectory() as folder,
        BotAPI(limits=SendLimits() if limited else None) as api,
        ModelServer(writer=writer, verdict=verdict()) as model,
        Redraft(api, model, folder, **settings) as bot,
    ):
        api.private().ask("Question 0", "Answer 0")
        yield api, bot
        assert "database is locked" not in bot.log, bot.log[-10_000:]


def ask_all(chats, number: int) -> None:
    for chat in chats:
        chat.say(f"Question {number}")


def wait_for_all(chats, number: int) -> None:
    for chat in chats:
        chat.wait_for(f"Answer {number}", timeout=900)


def p95(seconds: list[float]) -> str:
    return f"{statistics.quantiles(seconds, n=20)[-1] * 1000:.0f} ms"


def idle(_: int) -> None:
    """Without send limits, since their waits are not the bot's own time."""
    noticed, answered = [], []
    with serving(limited=False) as (api, _bot):
        chat = api.private()
        for number in range(1, 41):
            time.sleep(2)  # A turn is two sends, and the bot itself keeps to one a second.
            asked = time.monotonic()
            history = chat.ask(f"Question {number}", f"Answer {number}").history
            noticed.append(history[0][0] - asked)
            answered.append(history[-1][0] - asked)
    print(f"idle, p95 of 40: status after {p95(noticed)}, answer after {p95(answered)}")


def burst(_: int) -> None:
    with serving() as (api, _bot):
        chats, started = [api.private() for _ in range(200)], time.monotonic()
        ask_all(chats, 1)
        wait_for_all(chats, 1)
        seconds = time.monotonic() - started
    ratio = seconds * SENDS_A_SECOND / len(chats)
    print(f"200 chats at once: {seconds:.1f} s, {ratio:.1f} times one send each")


def open_turns(_: int) -> None:
    gate = Gate(echo)
    with serving([echo, gate], REDRAFT_MAX_CONCURRENT_CALLS="1000") as (api, bot):
        chats = [api.private() for _ in range(1000)]
        ask_all(chats, 1)
        gate.wait_until_reached(len(chats), timeout=900)
        gate.release()
        wait_for_all(chats, 1)
        print(f"1,000 open turns: all answered, {bot.megabytes('VmHWM'):.0f} MB at the peak")


def memory(turns: int) -> None:
    """New chats for each thousand turns, so that the work in hand stays the same size."""
    with serving(limited=False) as (api, bot):
        for done in range(1000, turns + 1, 1000):
            chats = [api.private() for _ in range(100)]
            for number in range(1, 11):
                ask_all(chats, number)
                wait_for_all(chats, number)
            print(f"after {done:,} turns: {bot.megabytes():.1f} MB", flush=True)


def start(_: int) -> None:
    for arguments in (["--help"], ["check", "-"]):
        seconds = []
        for _run in range(9):
            started = time.monotonic()
            command = [sys.executable, "-m", "bot.cli", *arguments]
            subprocess.run(command, input=CI.encode(), capture_output=True, check=True)
            seconds.append(time.monotonic() - started)
        print(f"redraft {arguments[0]}, median of 9: {statistics.median(seconds):.2f} s")


PARTS = {"idle": idle, "burst": burst, "open": open_turns, "memory": memory, "start": start}


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the real process under load.")
    parser.add_argument("parts", nargs="*", metavar="|".join(PARTS), default=list(PARTS))
    parser.add_argument("--turns", type=int, default=10_000, help="for memory; 1,000 or more")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    for part in options.parts:
        PARTS[part](options.turns)


if __name__ == "__main__":
    main()
