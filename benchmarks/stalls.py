"""The longest that one awkward input holds the event loop, and so every other chat.

    python -m benchmarks.stalls [--only WORD ...] [--where]

Each input is as long as the limits allow. It goes through the real conversation, loop and database
and is cut into Telegram messages, with a scripted model. A hold is the processor time that the
loop's thread spends in one callback, or any thread in one garbage collection, so a busy machine
does not lengthen it. A gap is the time that all threads spend between two ticks of a timer: it
shows a thread that keeps the interpreter's lock, as `re` does, but a busy machine does lengthen it.
"""

import argparse
import asyncio
import gc
import shutil
import signal
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

from bot.doors.telegram.card_messages import contents
from loop.types import MAX_REQUEST_CHARACTERS, MAX_TEXT_CHARACTERS
from storage import Database
from tests.bot.harness import Harness
from tests.fakes.scripted import verdict

TARGET_SECONDS = 0.1
REPLY_CHARACTERS = 63_000
ROOT = Path(__file__).parents[1]
RUBRIC = "Rubric (pass mark 80):\n- Imagery: 60 points\n- Rhythm: 40 points"
REPEATED = {
    **{repr(mark): mark for mark in '。，.!1 \n([「《"*_`$#|>-\\a春😀'},
    "numbered lines": "1. a\n",
    "short words": "a ",
    "emphasis": "*a* **b ",
    "links": "[a](",
    "formulas": r"$\frac{a}{b^2}$ ",
    "limits": "at most 5 words, ",
    "english poem": "The boats come home at dusk across the bay\n",
    "chinese poem": "白日依山尽，黄河入海流。\n",
    "table": "| a | 1 |\n|---|---|\n",
    "prose": "The **boats** come home at dusk, and the gulls follow them in.\n\n",
}


class Chat(Harness):
    async def show(self, address, key, card, **how):
        await super().show(address, key, card, **how)
        await asyncio.to_thread(contents, card)  # As the dispatcher does.


def filled(unit: str, length: int) -> str:
    return (unit * length)[: length - 2] + " x"


async def as_request(chat: Chat, unit: str) -> None:
    await chat.ask("Write: " + filled(unit, MAX_REQUEST_CHARACTERS - 7))
    await chat.ask("Make it shorter.")


async def as_own_text(chat: Chat, unit: str) -> None:
    request = "What do you think of my poem?\n\nx"
    await chat.ask(request + filled(unit, MAX_REQUEST_CHARACTERS - len(request)))


async def as_check(chat: Chat, unit: str) -> None:
    await chat.ask("/check x" + filled(unit, MAX_REQUEST_CHARACTERS - 8))


async def as_graded_text(chat: Chat, unit: str) -> None:
    await chat.ask(f"/rubric {RUBRIC}")
    await chat.ask("/grade x" + filled(unit, MAX_TEXT_CHARACTERS - 1))


async def as_reply(chat: Chat, unit: str, request: str = "Write a story in 50 words.") -> None:
    reply = filled(unit, REPLY_CHARACTERS - 1)
    chat.model.script(writer="x" + reply, repair={})
    await chat.ask(request)
    chat.model.script(writer="y" + reply)
    await chat.ask("Make it shorter.")


async def as_poem(chat: Chat, unit: str) -> None:
    await as_reply(chat, unit, "Write a sonnet." if unit.isascii() else "写一首七律")


WAYS = {
    "request": as_request,
    "own text": as_own_text,
    "check": as_check,
    "graded": as_graded_text,
    "reply": as_reply,
    "verse": as_poem,
}


class Holds:
    """Times each callback of the event loop, and can sample where the long ones are."""

    def __init__(self) -> None:
        self.longest = self.longest_gap = 0.0
        self.places = Counter[str]()
        self._started: float | None = None
        self._collecting_since = 0.0
        run = asyncio.Handle._run

        def timed(handle: asyncio.Handle) -> None:
            self._started = time.thread_time()
            run(handle)
            self.longest = max(self.longest, time.thread_time() - self._started)
            self._started = None

        asyncio.Handle._run = timed
        gc.callbacks.append(self._time_collection)

    def _time_collection(self, phase: str, _info: dict) -> None:
        if phase == "start":
            self._collecting_since = time.thread_time()
        else:
            self.longest = max(self.longest, time.thread_time() - self._collecting_since)

    async def beat(self) -> None:
        while True:
            before = time.process_time()
            await asyncio.sleep(0.002)
            self.longest_gap = max(self.longest_gap, time.process_time() - before)

    def sample(self, _signal, frame) -> None:
        if self._started and time.thread_time() - self._started > TARGET_SECONDS / 4:
            calls = [each for each, _ in traceback.walk_stack(frame)]
            ours = [
                f"{Path(each.f_code.co_filename).stem}.{each.f_code.co_name}"
                for each in calls
                if each.f_code.co_filename.startswith(str(ROOT))
            ]
            self.places[" < ".join(ours[:9])] += 1


async def measure(holds: Holds, only: list[str], folder: Path) -> float:
    # Migrated once, as in the bot: each migration leaves objects for the collector to walk.
    empty = Database(f"sqlite:///{folder}/empty.db")
    empty.migrate()
    empty.close()
    gc.freeze()  # As the bot does.
    worst = 0.0
    cases = [(way, name) for name in REPEATED for way in WAYS]
    for number, (way, name) in enumerate(cases):
        if only and not any(word in f"{way} {name}" for word in only):
            continue
        database = Database(f"sqlite:///{shutil.copy(empty.file, folder / f'{number}.db')}")
        chat = Chat(database)
        chat.model.script(verdict=verdict(), rubric={})
        await asyncio.sleep(0)
        holds.longest = holds.longest_gap = 0.0
        holds.places.clear()
        beating = asyncio.create_task(holds.beat())
        await WAYS[way](chat, REPEATED[name])
        await asyncio.sleep(0.005)
        beating.cancel()
        hold, gap = holds.longest * 1000, holds.longest_gap * 1000
        print(f"{way:8} {name:15} hold {hold:5.0f} ms, gap {gap:5.0f} ms", flush=True)
        for place, _ in holds.places.most_common(2):
            print(f"    {place}")
        worst = max(worst, holds.longest)
        database.close()
    return worst


def main() -> int:
    parser = argparse.ArgumentParser(description="Find inputs that hold the event loop.")
    parser.add_argument("--only", nargs="+", default=[], help="cases with one of these words")
    parser.add_argument("--where", action="store_true", help="name the code in each long hold")
    options, holds = parser.parse_args(), Holds()
    if options.where:
        signal.signal(signal.SIGPROF, holds.sample)
        signal.setitimer(signal.ITIMER_PROF, 0.01, 0.01)
    with tempfile.TemporaryDirectory() as folder:
        worst = asyncio.run(measure(holds, options.only, Path(folder)))
    if options.where:
        signal.setitimer(signal.ITIMER_PROF, 0)
    print(f"Longest hold: {worst * 1000:.0f} ms (target: under {TARGET_SECONDS * 1000:.0f} ms)")
    return int(worst >= TARGET_SECONDS)


if __name__ == "__main__":
    raise SystemExit(main())
