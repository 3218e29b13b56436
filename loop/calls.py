"""Makes a turn's model calls: each inside a step, against the clock, and on record.

The step runner is the one seam through which everything that is not deterministic passes.
"""

import asyncio
import inspect
import time
from collections.abc import Awaitable, Callable
from typing import Protocol, TypeVar

from loop.events import Called, Event, OnEvent
from loop.model.base import Completion, Failure, FailureKind, Request
from loop.options import Options
from loop.outcome import Call, Purpose

T = TypeVar("T")
Ask = Callable[[Request], Awaitable[Completion | Failure]]

_JUDGES_RESERVE = 0.25
"""The part of the turn's time that a judge call gets even when the writer has used it all."""


class StepRunner(Protocol):
    """Runs `work`, or on replay returns what it gave before. Results can be pickled."""

    async def __call__(self, name: str, work: Callable[[], Awaitable[T]], /) -> T: ...


async def run_plainly(name: str, work: Callable[[], Awaitable[T]], /) -> T:
    return await work()


class Calls:
    def __init__(self, options: Options, step: StepRunner, on_event: OnEvent | None) -> None:
        self._options = options
        self._on_event = on_event
        self.step = step
        self.made: tuple[Call, ...] = ()

    @property
    def seconds_left(self) -> float:
        # From recorded durations, not a clock: replay decides the same, and downtime is free.
        return self._options.seconds - sum(call.seconds for call in self.made)

    async def emit(self, event: Event) -> None:
        if self._on_event and inspect.isawaitable(result := self._on_event(event)):
            await result

    async def ask(self, name: str, purpose: Purpose, request: Request) -> Completion | Failure:
        """Make one call as one step."""
        return await self.record(await self.start(name, purpose, lambda ask: ask(request)))

    async def start(
        self, name: str, purpose: Purpose, work: Callable[[Ask], Awaitable[T]]
    ) -> tuple[T, list[Call]]:
        """Run `work`, which may make several calls, as one step. Pass the result to `record`."""
        options = self._options
        model = options.writer if purpose in {"writer", "repair"} else options.judge_model
        reserve = options.seconds * _JUDGES_RESERVE if purpose == "judge" else 0
        allowed = max(self.seconds_left, reserve)

        async def recorded() -> tuple[T, list[Call]]:
            calls: list[Call] = []
            deadline = time.monotonic() + allowed

            async def ask(request: Request) -> Completion | Failure:
                started = time.monotonic()
                try:
                    answer = await asyncio.wait_for(model.complete(request), deadline - started)
                except TimeoutError:
                    answer = Failure(kind=FailureKind.DEADLINE, model=model.name)
                step = f"{name}.{len(calls) + 1}" if calls else name
                seconds = time.monotonic() - started
                calls.append(
                    Call(
                        step=step,
                        purpose=purpose,
                        model=model.name,
                        usage=answer.usage,
                        seconds=seconds,
                    )
                )
                return answer

            return await work(ask), calls

        return await self.step(name, recorded)

    async def record(self, finished: tuple[T, list[Call]]) -> T:
        result, calls = finished
        self.made += tuple(calls)
        for call in calls:
            await self.emit(Called(call=call))
        return result
