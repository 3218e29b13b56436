"""How long a user waits, beside another checkout, with a model that takes a second a call.

    python -m benchmarks.wait OTHER_CHECKOUT/.venv/bin/python

Both bots run at once, on loopback servers of their own, and take each request in turn.
"""

import sys
import tempfile
import time
from contextlib import ExitStack
from statistics import median

from tests.fakes.bot_api import BotAPI
from tests.fakes.model_server import ModelServer
from tests.fakes.process import Redraft
from tests.fakes.scripted import Slow, brief, verdict
from tests.loop.samples import HAIKU

TIMES = 9
CASES = {
    "What is the capital of Peru?": ("Lima.", brief("chat")),
    "Write a haiku about rain": (HAIKU, brief("write", "haiku")),
}


def main(other_python: str) -> None:
    with ExitStack() as stack:
        bots = {}
        for name, python in (("this", sys.executable), ("other", other_python)):
            api, model = stack.enter_context(BotAPI()), stack.enter_context(ModelServer())
            folder = stack.enter_context(tempfile.TemporaryDirectory())
            stack.enter_context(Redraft(api, model, folder, python=python))
            bots[name] = api, model
        for case, (request, (reply, reading)) in enumerate(CASES.items(), 1):
            waits: dict[str, list[float]] = {name: [] for name in bots}
            for attempt in range(TIMES + 1):
                for name, (api, model) in bots.items():
                    model.script(
                        writer=Slow(1, reply), verdict=Slow(1, verdict()), brief=Slow(1, reading)
                    )
                    chat, started = api.private(100 * case + attempt), time.monotonic()
                    chat.say(request)
                    # The finished reply has no Stop button, unlike a preview of it.
                    while not any(
                        reply in each.text and "Stop" not in each.buttons for each in chat.messages
                    ):
                        time.sleep(0.005)
                    waits[name].append(time.monotonic() - started)
            this, other = (median(waits[name][1:]) for name in bots)  # The first loads the tables.
            print(f"{request}: {this:.2f} s beside {other:.2f} s, {this / other:.2f} times")


if __name__ == "__main__":
    main(sys.argv[1])
