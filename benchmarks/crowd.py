"""A crowd of chats and a large class, beside another checkout, with default settings.

    python -m benchmarks.crowd OTHER_CHECKOUT/.venv/bin/python [--chats N] [--essays N]

Both bots run at once, on loopback servers of their own. The Bot API enforces Telegram's limits,
and every model call takes 2 to 5 s.
"""

import argparse
import io
import random
import sys
import time
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

from tests.bot.essays import ESSAY, RUBRIC
from tests.fakes.bot_api import BotAPI, SendLimits
from tests.fakes.bot_api_chat import Chat
from tests.fakes.model_server import ModelServer
from tests.fakes.process import Redraft
from tests.fakes.scripted import Slow, brief, verdict
from tests.process.watching import eventually

TEACHER = 7
"""The owner, whom the budget of an open bot does not bind."""
QUESTION, ANSWER = "What is the capital of Peru?", "Lima."
PATIENCE_SECONDS = 1800


class Bot(NamedTuple):
    api: BotAPI
    model: ModelServer


@contextmanager
def serving(python: str) -> Iterator[Bot]:
    chance = random.Random(1)

    def slowly(entry):
        return lambda _: Slow(chance.uniform(2, 5), entry)

    settings = {"REDRAFT_ALLOWED_USERS": f"{TEACHER},*", "REDRAFT_USER_DAILY_TOKENS": None}
    script = {"brief": brief("chat"), "writer": ANSWER, "verdict": verdict()}
    with (
        TemporaryDirectory() as folder,
        BotAPI(limits=SendLimits()) as api,
        ModelServer(**{purpose: slowly(entry) for purpose, entry in script.items()}) as model,
        Redraft(api, model, folder, python=python, **settings),
    ):
        yield Bot(api, model)


def answered_at(chat: Chat) -> float:
    def reply():
        return next((m for m in chat.messages if ANSWER in m.text and not m.is_preview), None)

    return eventually(reply, PATIENCE_SECONDS).history[-1][0]


def crowd(bots: list[Bot], size: int) -> None:
    crowds = [[bot.api.private() for _ in range(size)] for bot in bots]
    began = time.monotonic()
    for chats in zip(*crowds, strict=True):
        for chat in chats:
            chat.say(QUESTION)
    this, other = ([answered_at(chat) - began for chat in chats] for chats in crowds)
    print(
        f"{size} chats wait a median of {median(this):.1f} s beside {median(other):.1f} s, "
        f"{median(this) / median(other):.2f} times; the last {max(this):.1f} s beside "
        f"{max(other):.1f} s",
        flush=True,
    )


def essays(size: int) -> bytes:
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        for number in range(size):
            archive.writestr(f"pupil{number:03}.txt", f"{ESSAY}\n\nMy town has {number} of them.")
    return zipped.getvalue()


def marking(bots: list[Bot], size: int) -> None:
    """The other bot is stopped once this one has sent its table, and its time is extrapolated."""
    chats = [bot.api.private(TEACHER) for bot in bots]
    for bot, chat in zip(bots, chats, strict=True):
        chat.ask(f"/rubric Argue for a public service.\n\n{RUBRIC}", "now the chat’s rubric")
        chat.ask("/grade", "Grading is on")
        bot.model.requests.clear()
    began = time.monotonic()
    for chat in chats:
        chat.upload("class.zip", essays(size))
    (this, other), chat = bots, chats[0]
    table = chat.ask("/done", "still being graded", timeout=PATIENCE_SECONDS)
    asked = time.monotonic()
    chat.say(QUESTION)
    chatted = answered_at(chat) - asked

    def has_table() -> bool:
        if any(each.document for each in chat.messages):
            return True
        chat.press(table, "")
        time.sleep(1)
        return False

    eventually(lambda: len(this.model.asked("verdict")) > size, PATIENCE_SECONDS)
    eventually(has_table, PATIENCE_SECONDS)
    chat.wait_for(f"{size} of {size} graded")
    seconds, begun = time.monotonic() - began, len(other.model.asked("verdict"))
    shown, whole = (
        sum("/50" in text and text.startswith("pupil") for text in chat.texts),
        seconds * size / begun,
    )
    print(
        f"A class of {size} has its table after {seconds:.0f} s, beside {whole:.0f} s at the "
        f"pace of the other's first {begun}: {seconds / whole:.2f} times. By then {shown} marks "
        f"are in the chat. A question asked there meanwhile waited {chatted:.1f} s"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Time a crowd and a class beside another Python.")
    parser.add_argument("other_python")
    parser.add_argument("--chats", type=int, default=200)
    parser.add_argument("--essays", type=int, default=300, help="10 or more")
    options = parser.parse_args()
    with ExitStack() as stack:
        bots = [
            stack.enter_context(serving(each)) for each in (sys.executable, options.other_python)
        ]
        crowd(bots, options.chats)
        marking(bots, options.essays)
        print(f"{len(bots[0].api.refusals)} of this bot's sends were over Telegram's limits")


if __name__ == "__main__":
    main()
