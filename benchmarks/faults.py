"""Sends messages to the real bot while killing it and failing both its services.

python -m benchmarks.faults
python -m benchmarks.faults --database-url postgres://localhost/an_empty_database --workers 3
"""

import argparse
import random
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass
from math import inf
from pathlib import Path
from typing import Any

from bot.catalogue import Words
from bot.doors.telegram.client import TIMEOUT_SECONDS
from tests.fakes.bot_api import BotAPI, Call, Outage, SendLimits
from tests.fakes.bot_api_chat import Chat, Shown
from tests.fakes.model_server import HangUp, ModelServer, Streamed
from tests.fakes.process import Redraft
from tests.fakes.scripted import Asked, Fail, Slow, verdict

MODEL_TIMEOUT_SECONDS = 5
_QUESTION = re.compile(r"Question (\d+)")
_ANSWER = re.compile(r"Answer (\d+)")


@dataclass(frozen=True)
class Plan:
    messages: int = 500
    chats: int = 50
    kills: int = 20
    workers: int = 0
    fault_rate: float = 0.1
    outage: float = 30
    """Seconds for which every model call fails, once half of the questions have been seen."""
    seed: int = 1
    patience: float = 600
    """Seconds to wait for the last answers."""


@dataclass(frozen=True)
class Result:
    lost: int
    answered_twice: int
    out_of_order: int
    spare_statuses: int
    statuses_left: int
    """After a tap on the Stop button of each spare one."""
    wrongly_deleted: int
    previews_shown: int
    previews_left: int
    telegram_faults: int
    model_faults: int
    calls_in_the_outage: int
    model_calls_repeated: int
    seconds: int

    @property
    def passed(self) -> bool:
        harm = self.lost + self.answered_twice + self.out_of_order + self.wrongly_deleted
        return not (harm or self.statuses_left or self.previews_left)


class Weather:
    """Decides which calls fail."""

    def __init__(self, plan: Plan) -> None:
        self._random, self._rate = random.Random(plan.seed), plan.fault_rate
        self._plan, self._outage_ends = plan, inf
        self.telegram_faults = self.calls_in_the_outage = 0
        self.model_faults: set[tuple[str, str]] = set()
        self.model_answers: Counter[tuple[str, str]] = Counter()

    def telegram(self, call: Call) -> Outage | None:
        if self._random.random() >= self._rate:
            return None
        self.telegram_faults += 1
        arrives = self._random.random() < 0.5
        return self._random.choice(
            [
                Outage(429, retry_after=self._random.randint(1, 3)),
                Outage(500, arrives=arrives),
                Outage(arrives=arrives),
                Outage(stall=TIMEOUT_SECONDS + 1, arrives=arrives),
            ]
        )

    def model(self, asked: Asked) -> Any:
        """Outside the outage, a call fails once at most."""
        call = (asked.purpose, max(_QUESTION.findall(asked.text), key=int, default="0"))
        if int(call[1]) >= self._plan.messages / 2:
            self._outage_ends = min(self._outage_ends, time.monotonic() + self._plan.outage)
        if time.monotonic() < self._outage_ends < inf:
            self.calls_in_the_outage += 1
            return Fail("provider")
        if call not in self.model_faults and self._random.random() < self._rate:
            self.model_faults.add(call)
            stall = Slow(MODEL_TIMEOUT_SECONDS + 1, HangUp())
            broken = Streamed("Answer", Slow(0.5, " "), HangUp()) if call[0] == "writer" else stall
            return self._random.choice([Fail("rate_limit"), Fail("provider"), stall, broken])
        self.model_answers[call] += 1
        streamed = Streamed("Answer ", call[1], Slow(self._random.uniform(0, 1), "."))
        answer = verdict() if asked.purpose == "verdict" else streamed
        return Slow(self._random.uniform(0, 0.5), answer)


def run(
    plan: Plan,
    folder: Path,
    database_url: str | None = None,
    launch: Callable[..., Redraft] = Redraft,
) -> Result:
    weather, started = Weather(plan), time.monotonic()
    settings = {"REDRAFT_MODEL_TIMEOUT": MODEL_TIMEOUT_SECONDS}
    settings |= {"DATABASE_URL": database_url} if database_url else {}
    with ExitStack() as stack:
        api = BotAPI(limits=SendLimits(), chaos=weather.telegram)
        stack.enter_context(api)
        model = stack.enter_context(ModelServer(weather.model))
        processes = [
            stack.enter_context(launch(api, model, folder, command, **settings))
            for command in ["run"] + ["worker"] * plan.workers
        ]
        chats = [api.private() for _ in range(plan.chats)]
        asked = _send_and_kill(plan, chats, processes)
        _wait_for_answers(api, asked, plan.patience)
        # One more start, so that whatever would be sent again has its chance.
        processes[0].restart()
        _wait_for_answers(api, _ask_once_more(chats, asked, plan.messages), plan.patience)
        spares = _stop_spare_statuses(api, chats, plan.patience)
        (folder / "log.txt").write_text("".join(process.log for process in processes))
        return _count(api, asked, weather, spares, round(time.monotonic() - started))


def _send_and_kill(
    plan: Plan, chats: list[Chat], processes: list[Redraft]
) -> dict[Chat, list[int]]:
    chance = random.Random(plan.seed)
    kills = set(chance.sample(range(plan.messages), plan.kills))
    asked: dict[Chat, list[int]] = {chat: [] for chat in chats}
    for number in range(plan.messages):
        chat = chance.choice(chats)
        chat.say(f"Question {number}")
        asked[chat].append(number)
        time.sleep(chance.uniform(0, 0.3))
        if number in kills:
            victim = chance.choice(processes)
            victim.kill()
            # Mostly it is up again before the next kill; sometimes that may strike its start-up.
            victim.start(wait=chance.random() < 0.8)
    return asked


def _ask_once_more(
    chats: list[Chat], asked: dict[Chat, list[int]], first: int
) -> dict[Chat, list[int]]:
    """A chat answers in order, so once this is answered nothing earlier is still to come."""
    for number, chat in enumerate(chats, first):
        chat.say(f"Question {number}")
        asked[chat].append(number)
    return asked


def _answers(chat: Chat) -> list[tuple[float, int]]:
    """When each message first showed an answer, and which, from the top of the chat."""
    seen = (
        next(
            ((at, int(found[1])) for at, text in shown.history if (found := _ANSWER.match(text))),
            None,
        )
        for shown in chat.messages
        if _ANSWER.match(shown.text)
    )
    return [answer for answer in seen if answer]


def _lost(asked: dict[Chat, list[int]]) -> int:
    return sum(len(set(sent) - {n for _, n in _answers(chat)}) for chat, sent in asked.items())


def _wait_for_answers(api: BotAPI, asked: dict[Chat, list[int]], patience: float) -> None:
    with suppress(AssertionError):  # Those that never come are counted as lost.
        api.wait_until(lambda: not _lost(asked), patience)


def _stop_spare_statuses(api: BotAPI, chats: list[Chat], patience: float) -> int:
    """Tap Stop on every status that is left, with Telegram no longer failing, and count them."""
    api.chaos = None
    spares = [(chat, each) for chat in chats for each in chat.messages if _is_status(each)]
    for chat, spare in spares:
        chat.press(spare, "Stop")
    with suppress(AssertionError):  # Those that stay are counted.
        api.wait_until(lambda: all(spare not in chat.messages for chat, spare in spares), patience)
    return len(spares)


def _is_status(shown: Shown | int) -> bool:
    """By elimination, so that it does not rest on how the bot itself tells a status."""
    if isinstance(shown, int) or _ANSWER.match(shown.text):
        return False
    return shown.text not in {Words("en")(f"chat.ring.{end}") for end in ("done", "broken")}


def _count(
    api: BotAPI, asked: dict[Chat, list[int]], weather: Weather, spares: int, seconds: int
) -> Result:
    twice = out_of_order = 0
    deleted = [each for chat in asked for each in chat.deleted]
    messages = [shown for chat in asked for shown in chat.messages]
    for chat in asked:
        answers = _answers(chat)
        by_place, by_time = [n for _, n in answers], [n for _, n in sorted(answers)]
        twice += len(by_place) - len(set(by_place))
        orders = zip(sorted(by_place), by_place, by_time, strict=True)
        out_of_order += sum(len(set(numbers)) > 1 for numbers in orders)
    return Result(
        lost=_lost(asked),
        answered_twice=twice,
        out_of_order=out_of_order,
        spare_statuses=spares,
        statuses_left=sum(
            _is_status(each) or bool(each.buttons and not _ANSWER.match(each.text))
            for each in messages
        ),
        wrongly_deleted=sum(not _is_status(each) for each in deleted),
        previews_shown=sum(
            "not yet checked" in text for each in messages for _, text in each.history
        ),
        previews_left=sum(each.is_preview for each in messages),
        telegram_faults=weather.telegram_faults,
        model_faults=len(weather.model_faults),
        calls_in_the_outage=weather.calls_in_the_outage,
        model_calls_repeated=weather.model_answers.total() - len(weather.model_answers),
        seconds=seconds,
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    for name, default in asdict(Plan()).items():
        parser.add_argument(
            f"--{name.replace('_', '-')}", type=Plan.__annotations__[name], default=default
        )
    parser.add_argument("--database-url", help="an empty database; a new SQLite file by default")
    options = vars(parser.parse_args())
    database_url, folder = options.pop("database_url"), Path(tempfile.mkdtemp(prefix="faults-"))
    result = run(Plan(**options), folder, database_url)
    for name, figure in asdict(result).items():
        print(f"{name.replace('_', ' '):22}{figure}")
    print(f"The log is in {folder}")
    sys.exit(0 if result.passed else 1)


if __name__ == "__main__":
    main()
