"""What the largest source costs: to take in, to ask about, and to choose passages from.

    python -m benchmarks.sources

Each file goes to a new process of the real bot, on loopback servers with a scripted model, while
a second chat sends /usage over and over. Memory is the most that the bot and its children hold
beyond what the bot held before. Processor time stands beside the clock's, which a busy machine
lengthens.
"""

import asyncio
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from random import Random
from statistics import median
from threading import Event

import docx
import psutil

from benchmarks.source_questions import CHINESE, ENGLISH, Case, case_of
from loop import Loop, Source
from loop.calls import Calls
from loop.plan.sources import with_sources
from loop.records import Brief
from loop.rubric import PLAIN
from loop.sources.fitting import fit_sources
from loop.turn import Plan
from loop.types import MAX_SOURCE_CHARACTERS, MEGABYTE
from tests.fakes.bot_api import BotAPI
from tests.fakes.model_server import ModelServer
from tests.fakes.process import Redraft
from tests.fakes.scripted import ScriptedModel, brief, verdict

MOST_SECONDS, MOST_MEGABYTES, MOST_SEARCH_SECONDS = 5, 150, 0.2
MOST_WAIT_SECONDS = 0.5
TIMES = 7


@dataclass(frozen=True)
class Cost:
    seconds: float
    processor_seconds: float
    megabytes: float
    longest_wait: float
    """Of the other chat."""

    def __str__(self) -> str:
        return (
            f"{self.seconds:.2f} s ({self.processor_seconds:.2f} s of processor time), "
            f"{self.megabytes:.0f} MB; another chat waits at most {self.longest_wait * 1000:.0f} ms"
        )

    @property
    def is_within_targets(self) -> bool:
        is_quick = self.seconds < MOST_SECONDS and self.longest_wait < MOST_WAIT_SECONDS
        return is_quick and self.megabytes < MOST_MEGABYTES


def cost_of(work: Callable[[], object], bot: psutil.Process, api: BotAPI) -> Cost:
    done = Event()

    def most_memory() -> int:
        most = 0
        while not done.wait(0.005):
            with suppress(psutil.Error):  # A child has just ended.
                # Until a new child has loaded its own program, it reports its parent's memory.
                children = [each for each in bot.children() if each.cmdline() != bot.cmdline()]
                most = max(most, sum(each.memory_info().rss for each in (bot, *children)))
        return most

    def longest_wait() -> float:
        waits = [0.0]
        while not done.wait(0.05):
            # A new chat each time, since one chat is sent only a message a second.
            chat, asked = api.private(time.monotonic_ns() // 1000), time.monotonic()
            chat.say("/usage")
            chat.wait_for("oken")
            waits.append(time.monotonic() - asked)
        return max(waits)

    memory, processor = bot.memory_info().rss, sum(bot.cpu_times()[:4])
    with ThreadPoolExecutor() as pool:
        peak, wait, started = pool.submit(most_memory), pool.submit(longest_wait), time.monotonic()
        try:
            work()
        finally:
            seconds = time.monotonic() - started
            done.set()
    used = sum(bot.cpu_times()[:4]) - processor
    return Cost(seconds, used, max(peak.result() - memory, 0) / MEGABYTE, wait.result())


def as_docx(text: str) -> bytes:
    document, lines = docx.Document(), text.split("\n")
    for start in range(0, len(lines), 5):
        document.add_paragraph(" ".join(lines[start : start + 5]))
    document.save(saved := BytesIO())
    return saved.getvalue()


def take_in(name: str, content: bytes, case: Case) -> bool:
    # The judge misquotes, so that code looks for its evidence the slow way.
    claim = {"quote": "Found", "evidence": case.fact.upper()[:-1] + "!", "supported": True}
    script = {"writer": "Found.", "verdict": lambda asked: verdict()(asked) | {"claims": [claim]}}
    with (
        BotAPI() as api,
        ModelServer(brief=brief("chat"), **script) as model,
        tempfile.TemporaryDirectory() as folder,
        Redraft(api, model, folder) as bot,
    ):
        process, first, chat = psutil.Process(bot.child.pid), api.private(1), api.private(2)
        first.say("Is it warm?")
        first.wait_for("Found.")

        def send() -> None:
            chat.upload(name, content)
            chat.wait_for("Kept as source 1")

        def ask() -> None:
            chat.say(case.question)
            chat.wait_for("only the passages")

        idle = cost_of(lambda: time.sleep(1), process, api)
        costs = cost_of(send, process, api), cost_of(ask, process, api)
    print(f"{name}: at rest, {idle}")
    print(f"{name}: taken in, {costs[0]}\n{name}: a question, {costs[1]}", flush=True)
    return all(each.is_within_targets for each in costs)


async def choose_passages(name: str, case: Case) -> bool:
    """With 20 search words, the most that the brief is asked for."""
    words = " ".join(asked for _, asked in case.language.facts).split()[:20]
    plan = Plan(case.question, PLAIN, Brief(sources=(1,), search=tuple(words)))
    plan = with_sources(plan, [Source(number=1, name=name, text=case.text)], Loop.source_tokens)
    clock, processor = [], []
    for _ in range(TIMES):
        started = time.monotonic(), time.process_time()
        await fit_sources(plan, Calls(Loop(ScriptedModel())))
        clock.append(time.monotonic() - started[0])
        processor.append(time.process_time() - started[1])
    seconds, used = median(clock), median(processor)
    print(f"{name}: passages in {seconds * 1000:.0f} ms ({used * 1000:.0f} ms of processor time)")
    return seconds < MOST_SEARCH_SECONDS


def main() -> int:
    english, chinese = (
        case_of(each, MAX_SOURCE_CHARACTERS, 0, Random(1)) for each in (ENGLISH, CHINESE)
    )
    met = [
        asyncio.run(choose_passages("English", english)),
        asyncio.run(choose_passages("Chinese", chinese)),
        take_in("english.txt", english.text.encode(), english),
        take_in("chinese-gbk.txt", chinese.text.encode("gbk"), chinese),
        take_in("chinese.docx", as_docx(chinese.text), chinese),
    ]
    print(
        f"Targets: {MOST_SECONDS} s, {MOST_MEGABYTES} MB, a wait of {MOST_WAIT_SECONDS} s, "
        f"passages in {MOST_SEARCH_SECONDS * 1000:.0f} ms: {'met' if all(met) else 'MISSED'}"
    )
    return int(not all(met))


if __name__ == "__main__":
    raise SystemExit(main())
