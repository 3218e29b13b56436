"""Times the first words in the chat from the model's first token, in the real `redraft run`.

python -m benchmarks.streaming [--turns N]

The Bot API enforces the send limits. The model thinks for 0.2 to 2.5 s, so that its first token
falls anywhere between two of the chat's sends, and then writes 20 words a second for 2 s.
"""

import argparse
import random
import statistics
import sys
import time
from tempfile import TemporaryDirectory

from tests.fakes.bot_api import BotAPI, SendLimits
from tests.fakes.bot_api_chat import Chat
from tests.fakes.model_server import ModelServer, Streamed
from tests.fakes.process import Redraft
from tests.fakes.scripted import Gate, Slow, verdict

TARGET_SECONDS = 1


def first_words(model: ModelServer, chats: list[Chat], thinking: float) -> list[float]:
    """One turn in each of the chats, all at once."""
    first = Gate("Once")
    rest = [Slow(0.05, " more")] * 40
    model.script(writer=Streamed(first, *rest, " End."), verdict=verdict())
    sent = [chat.say("Tell me a story.") for chat in chats]
    first.wait_until_reached(len(chats))
    time.sleep(thinking)
    began = time.monotonic()
    first.release()
    replies = [chat.wait_for("End.", after=each) for chat, each in zip(chats, sent, strict=True)]
    return [next(at for at, text in shown.history if "Once" in text) - began for shown in replies]


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("--turns", type=int, default=20, help="of each kind; 10 or more")
    turns, chance, slowest = parser.parse_args().turns, random.Random(1), 0.0
    with (
        TemporaryDirectory() as folder,
        BotAPI(limits=SendLimits()) as api,
        ModelServer(writer="Ready.", verdict=verdict()) as model,
        Redraft(api, model, folder),
    ):
        api.private().ask("Tell me a story.", "Ready.")
        for at_once in (1, 10):
            seconds = []
            for _ in range(turns // at_once):
                chats = [api.private() for _ in range(at_once)]
                seconds += first_words(model, chats, chance.uniform(0.2, 2.5))
            median, slowest = statistics.median(seconds), max(slowest, *seconds)
            print(f"{at_once} at once: median {median:.2f} s, slowest {max(seconds):.2f} s")
        print(f"{len(api.refusals)} sends were over Telegram's limits")
    sys.exit(0 if slowest <= TARGET_SECONDS and not api.refusals else 1)


if __name__ == "__main__":
    main()
