"""What each contender's process does: take a job a line, run it, and time it.

It runs in the peers' environments too, so it imports nothing but the standard library.
"""

import json
import sys
import time
from collections.abc import Callable

# Real names, so that each library takes the path that it has for a model with structured output.
WRITER, JUDGE = "gpt-6.2-sol", "gpt-6.2-astra"
KEY = "scripted"
ROUNDS = 3

OPENING = "蝶恋"
"""The first words of every draft."""

Show = Callable[[str], object]
Job = Callable[[str, Show | None], tuple[str, str]]
"""Takes the request and, if it is to stream, what to pass the text to as it comes.

Gives the reply, and the status that the caller is told, if there is one.
"""


class _Screen:
    """Notes when a draft's first words are shown. Markup and progress do not count."""

    def __init__(self) -> None:
        self._text = ""
        self.first_words: float | None = None

    def show(self, text: str) -> None:
        self._text += text
        if self.first_words is None and OPENING in self._text:
            self.first_words = time.perf_counter()


def serve(build: Callable[[str], Job]) -> None:
    """`build` takes the model's URL. It is not timed, and neither are imports."""
    results, sys.stdout = sys.stdout, sys.stderr
    job = None
    for line in sys.stdin:
        order = json.loads(line)
        if job is None or order["afresh"]:
            job = build(order["url"])
        reply = status = error = ""
        screen = _Screen()
        cpu, began = time.process_time(), time.perf_counter()
        try:
            reply, status = job(order["request"], screen.show if order["streamed"] else None)
        except Exception as raised:
            error = type(raised).__name__
        ended = time.perf_counter()
        times = {
            "cpu": time.process_time() - cpu,
            "wall": ended - began,
            "first_words": (screen.first_words or ended) - began,
        }
        result = {"reply": reply, "status": status, "error": error} | times
        print(json.dumps(result), file=results, flush=True)
