"""Makes a turn's model calls: each inside a step, against the clock, and on record.

The step runner is the one seam through which everything that is not deterministic passes.
"""

import asyncio
import inspect
import time
from collections.abc import Awaitable, Callable, Sequence
from copy import copy
from itertools import count
from typing import Protocol, TypeVar

from pydantic import BaseModel, ValidationError

from loop.lockstep import Lane, Lockstep
from loop.model.base import Completion, Failure, FailureKind, Model, ModelError, Request, Usage
from loop.model.fitting import fitted
from loop.model.replies import read_json
from loop.model.sequence import tokens_in
from loop.options import Options
from loop.preview import OnText, Preview
from loop.records import Call, Called, Event, OnEvent, Purpose

T = TypeVar("T")
Reply = TypeVar("Reply", bound=BaseModel)
Ask = Callable[[Request], Awaitable[Completion | Failure]]

_JUDGES_RESERVE = 0.25
"""The part of the turn's time that a judge call gets even when the writer has used it all."""
_BRIEFS_SECONDS = 120
"""A brief that hangs is given up after this long, or a quarter of the turn's time."""


class StepRunner(Protocol):
    """Runs `work`, or on replay returns what it gave before. Results can be pickled."""

    async def __call__(self, name: str, work: Callable[[], Awaitable[T]], /) -> T: ...


async def run_plainly(name: str, work: Callable[[], Awaitable[T]], /) -> T:
    return await work()


class Calls:
    def __init__(
        self,
        options: Options,
        step: StepRunner,
        on_event: OnEvent | None,
        on_text: OnText | None = None,
    ) -> None:
        self._preview = Preview(on_text) if on_text else None
        self._options = options
        self._on_event = on_event
        self._step = step
        self._made: list[Call] = []
        self._starts = count()
        self._places: dict[str, int] = {}
        self._seconds_spent = 0.0
        self._lockstep = Lockstep()
        self._lane: Lane = ()
        self._prefix = ""
        self._judge = options.judge_model
        self._stop = _Stop()

    @property
    def made(self) -> tuple[Call, ...]:
        """In the order of their steps' starts, which a replay keeps, and not of their ends."""
        return tuple(sorted(self._made, key=lambda call: self._places[call.step]))

    @property
    def seconds_left(self) -> float:
        # From recorded durations, not a clock: replay decides the same, and downtime is free.
        return self._options.seconds - self._seconds_spent

    def model_for(self, purpose: Purpose) -> Model:
        if purpose == "brief":
            return self._options.brief_model
        return self._options.writer if purpose in {"writer", "repair"} else self._judge

    def branch(self, label: str = "", *, judge: Model | None = None) -> "Calls":
        """Calls for `side_by_side`. The label keeps its steps' names apart from the others'."""
        branch = copy(self)
        branch._prefix += label and f"{label}/"
        branch._judge = judge or self._judge
        return branch

    def stoppable(self) -> "Calls":
        """A branch whose calls `stop` ends."""
        branch = self.branch()
        branch._stop = _Stop()
        return branch

    @property
    def is_stopped(self) -> bool:
        return self._stop.is_set

    def stop(self) -> None:
        """Fail the calls in flight and any later ones. Their steps end as usual, and replay."""
        self._stop.set()
        if self._preview:
            self._preview.stop(self._stop)

    async def side_by_side(
        self, jobs: Sequence[tuple["Calls", Callable[[], Awaitable[T]]]]
    ) -> list[T]:
        """Run each job, which calls through its own branch. The slowest counts against the time."""

        async def run(branch: Calls, job: Callable[[], Awaitable[T]]) -> T:
            try:
                return await job()
            finally:
                self._lockstep.end(branch._lane)

        if not jobs:
            return []
        for place, (branch, _) in enumerate(jobs):
            branch._lane = (*self._lane, place)
        self._lockstep.fork(self._lane, (branch._lane for branch, _ in jobs))
        tasks = [asyncio.create_task(run(*each)) for each in jobs]
        try:
            results = await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        self._seconds_spent = max(branch._seconds_spent for branch, _ in jobs)
        return results

    async def emit(self, event: Event) -> None:
        if self._on_event and inspect.isawaitable(result := self._on_event(event)):
            await result

    async def step(self, name: str, work: Callable[[], Awaitable[T]]) -> T:
        await self._lockstep.wait(self._lane)
        return await self._step(self._prefix + name, work)

    async def ask(self, name: str, purpose: Purpose, request: Request) -> Completion | Failure:
        """Make one call as one step."""
        return await self.record(await self.start(name, purpose, lambda ask: ask(request)))

    async def ask_for(
        self, kind: type[Reply], name: str, purpose: Purpose, request: Request
    ) -> Reply:
        """As `ask`, with the reply read as `kind`. Raises `ModelError` if that fails."""
        answer = await self.ask(name, purpose, request)
        if isinstance(answer, Failure):
            raise ModelError(answer)
        try:
            return kind.model_validate(read_json(answer.message.content))
        except ValidationError:
            unreadable = Failure(kind=FailureKind.UNREADABLE, model=self.model_for(purpose).name)
            raise ModelError(unreadable) from None

    async def stream(
        self, name: str, request: Request, visible: Callable[[str], str]
    ) -> Completion | Failure:
        """Ask the writer, and let the caller watch the `visible` part of what it writes."""
        if (preview := self._preview) is None:
            return await self.ask(name, "writer", request)
        source = preview.begin(self._stop)
        watched = {"on_text": lambda text: preview.hear(source, visible(text))}
        answer = await self.ask(name, "writer", request.model_copy(update=watched))
        # Words before a tool call are no draft.
        preview.end(source, failed=isinstance(answer, Failure) or bool(answer.message.tool_calls))
        return answer

    async def start(
        self, name: str, purpose: Purpose, work: Callable[[Ask], Awaitable[T]]
    ) -> tuple[T, list[Call]]:
        """Run `work`, which may make several calls, as one step. Pass the result to `record`."""
        model, allowed = self.model_for(purpose), self._seconds_for(purpose)

        async def recorded() -> tuple[T, list[Call]]:
            calls: list[Call] = []
            deadline = time.monotonic() + allowed

            async def ask(request: Request) -> Completion | Failure:
                if self._stop.is_set:
                    return Failure(kind=FailureKind.DEADLINE, model=model.name)
                started = time.monotonic()
                answer = await self._complete(model, request, deadline - started)
                stand_in = answer.stand_in if isinstance(answer, Completion) else ""
                calls.append(
                    Call(
                        step=self._prefix + (f"{name}.{len(calls) + 1}" if calls else name),
                        purpose=purpose,
                        model=stand_in or model.name,
                        usage=answer.usage,
                        seconds=time.monotonic() - started,
                    )
                )
                return answer

            return await work(ask), calls

        await self._lockstep.wait(self._lane)
        place = next(self._starts)
        finished = await self._step(self._prefix + name, recorded)
        self._places |= {call.step: place for call in finished[1]}
        return finished

    async def record(self, finished: tuple[T, list[Call]]) -> T:
        result, calls = finished
        self._made += calls
        self._seconds_spent += sum(call.seconds for call in calls)
        for call in calls:
            await self.emit(Called(call=call))
        return result

    def _seconds_for(self, purpose: Purpose) -> float:
        share = self._options.seconds * _JUDGES_RESERVE
        if purpose == "brief":
            return min(share, _BRIEFS_SECONDS)
        return max(self.seconds_left, share if purpose == "judge" else 0)

    async def _complete(
        self, model: Model, request: Request, seconds: float
    ) -> Completion | Failure:
        if seconds <= 0:
            return Failure(kind=FailureKind.DEADLINE, model=model.name)
        try:
            async with asyncio.timeout(seconds) as limit:
                self._stop.limits.add(limit)
                try:
                    answer = await model.complete(request)
                finally:
                    self._stop.limits.discard(limit)
        except TimeoutError:
            # A provider bills the prompt of a call that is stopped, and budgets must see that.
            read = Usage(calls=1, prompt_tokens=tokens_in(request.messages))
            usage = read if self._stop.is_set else Usage()
            return Failure(kind=FailureKind.DEADLINE, model=model.name, usage=usage)
        return fitted(answer, request.shape) if isinstance(answer, Completion) else answer


class _Stop:
    def __init__(self) -> None:
        self.is_set = False
        self.limits: set[asyncio.Timeout] = set()

    def set(self) -> None:
        self.is_set = True
        for limit in self.limits:
            if not limit.expired():
                limit.reschedule(0)
