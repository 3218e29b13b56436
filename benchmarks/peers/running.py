"""Keeps a contender's process open, and runs one job at a time in it."""

import json
import math
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from benchmarks.peers.cases import Case
from benchmarks.peers.environments import QUIET, Contender, python_of
from benchmarks.peers.model import Stage, Trouble

_ROOT = Path(__file__).parents[2]


@dataclass(frozen=True)
class Result:
    reply: str
    status: str
    error: str
    cpu: float
    wall: float
    first_words: float
    """Seconds until the caller had words of a draft to show; at the latest, the reply."""
    bodies: list[bytes]
    spans: list[tuple[float, float]]
    drafts: int

    @property
    def in_sequence(self) -> int:
        """The longest chain of calls in which each arrived after the one before was answered."""
        chain, free = 0, -math.inf
        for arrived, answered in sorted(self.spans, key=lambda span: span[1]):
            if arrived >= free:
                chain, free = chain + 1, answered
        return chain


class Run(Protocol):
    def __call__(
        self,
        case: Case,
        trouble: Trouble | None = None,
        *,
        afresh: bool = False,
        waiting: bool = False,
    ) -> Result:
        """`afresh` builds the clients anew, so that they remember nothing of the model.

        `waiting` makes the model slow, and has the contender stream.
        """
        ...


@contextmanager
def started(contender: Contender, cache: Path, stage: Stage, request: str) -> Iterator[Run]:
    module = f"benchmarks.peers.contenders.{contender.module}"
    command = [python_of(contender, cache), "-m", module]
    log = cache / f"{contender.module}.log"
    # Nothing is inherited: no key, proxy or endpoint of the user's can reach a contender.
    environment = QUIET | {"HOME": str(cache), "PYTHONUTF8": "1"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        log.open("w") as errors,
        subprocess.Popen(command, cwd=_ROOT, env=environment, stderr=errors, **pipes) as process,
    ):

        def run(
            case: Case,
            trouble: Trouble | None = None,
            *,
            afresh: bool = False,
            waiting: bool = False,
        ) -> Result:
            stage.begin(case, trouble, slow=waiting)
            order = {"url": stage.url, "request": request, "afresh": afresh, "streamed": waiting}
            print(json.dumps(order), file=process.stdin, flush=True)
            answer = process.stdout.readline()
            if not answer:
                raise SystemExit(f"{contender.name} stopped: see {log}")
            seen = {"bodies": stage.bodies, "spans": stage.spans, "drafts": stage.written}
            return Result(**json.loads(answer), **seen)

        yield run
