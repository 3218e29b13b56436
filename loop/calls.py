"""Makes a turn's model calls: each inside a step, against the clock, and on record.

The step runner is the one seam through which everything that is not deterministic passes.
"""

import asyncio
import inspect
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager
from copy import copy
from dataclasses import dataclass, field
from itertools import count
from typing import Protocol, TypeVar
from uuid import uuid4

from loop.model.base import Completion, Failure, FailureKind, Message, Model, Request, Usage
from loop.model.clock import Clock
from loop.model.messages import tokens_in
from loop.model.structured import Reply
from loop.options import Options
from loop.preview import OnText, Preview
from loop.records import Call, Called, Event, OnEvent, Purpose

T = TypeVar("T")
R = TypeVar("R", bound=Reply)
Ask = Callable[[Request], Awaitable[Completion | Failure]]

_Place = tuple[int, ...]
"""Orders steps and branches: (2, 0) is the first thing that the turn's third branch started."""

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
    """The calls of one turn, or of one branch of it."""

    def __init__(
        self,
        options: Options,
        step: StepRunner = run_plainly,
        on_event: OnEvent | None = None,
        on_text: OnText | None = None,
        stop: asyncio.Event | None = None,
    ) -> None:
        self.options = options
        self._step = step
        self._on_event = on_event
        self._preview = Preview(on_text) if on_text else None
        self._stop = stop or asyncio.Event()
        self._made: dict[_Place, list[Call]] = {}
        self._place: _Place = ()
        self._starts = count()
        self._seconds_spent = 0.0
        self._prefix = ""
        self._judge = options.judge_model
        self._abandonment = _Abandonment()

    @property
    def made(self) -> tuple[Call, ...]:
        """Branch by branch, so that their order does not depend on which model answered first."""
        return tuple(call for place in sorted(self._made) for call in self._made[place])

    @property
    def seconds_left(self) -> float:
        # From recorded durations, not a clock: replay decides the same, and downtime is free.
        return self.options.seconds - self._seconds_spent

    def model_for(self, purpose: Purpose) -> Model:
        if purpose == "brief":
            return self.options.brief_model or self._judge
        return self.options.writer if purpose in {"notes", "writer", "repair"} else self._judge

    @asynccontextmanager
    async def until_stopped(self) -> AsyncIterator[None]:
        """Breaks the block off, without an error, once the caller's `stop` is set."""

        async def watch() -> None:
            await self._stop.wait()
            limit.reschedule(0)

        limit = asyncio.timeout(0 if self._stop.is_set() else None)
        try:
            async with limit:
                watching = asyncio.create_task(watch())
                try:
                    yield
                finally:
                    watching.cancel()
        except TimeoutError:
            if not limit.expired():
                raise

    def branch(self, label: str = "", *, judge: Model | None = None) -> "Calls":
        """A copy for calls that run at the same time as these. `label` prefixes its step names."""
        branch = copy(self)
        branch._place, branch._starts = self._next_place(), count()
        branch._prefix += label and f"{label}/"
        branch._judge = judge or self._judge
        return branch

    def abandonable(self, label: str) -> "Calls":
        """A branch whose calls `abandon` ends."""
        branch = self.branch(label)
        branch._abandonment = _Abandonment()
        return branch

    def abandon(self) -> None:
        """Fail the calls in flight and any later ones. Their steps end as usual, and replay."""
        self._abandonment.is_set = True
        for clock in self._abandonment.clocks:
            clock.expire()
        if self._preview:
            self._preview.stop(self._abandonment)

    def join(self, *branches: "Calls") -> None:
        """Count the slowest of these finished branches against the turn's time."""
        self._seconds_spent = max(each._seconds_spent for each in (self, *branches))

    async def side_by_side(
        self, jobs: Sequence[tuple["Calls", Callable[[], Awaitable[T]]]]
    ) -> list[T]:
        """Run the jobs at once. Each makes its calls through the branch that it is paired with."""
        tasks = [asyncio.ensure_future(job()) for _, job in jobs]
        try:
            results = await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        self.join(*(branch for branch, _ in jobs))
        return results

    async def emit(self, event: Event) -> None:
        if self._on_event and inspect.isawaitable(result := self._on_event(event)):
            await result

    async def step(self, name: str, work: Callable[[], Awaitable[T]]) -> T:
        """Run work that is not deterministic and calls no model."""
        return await self._step(self._prefix + name, work)

    async def ask(self, name: str, purpose: Purpose, request: Request) -> Completion | Failure:
        """Make one call as one step."""
        return await self.converse(name, purpose, lambda ask: ask(request))

    async def ask_for(
        self,
        reply: type[R],
        name: str,
        purpose: Purpose,
        instructions: str,
        case: str,
        *,
        varied: bool = False,
        left_out: int = 0,
    ) -> R | Failure:
        """Make one call whose answer is a `reply`: its schema is sent, and the answer validated."""
        shape = await asyncio.to_thread(reply.shape)
        messages = Message(role="system", content=instructions), Message(role="user", content=case)
        request = Request(messages=messages, shape=shape, varied=varied, left_out=left_out)
        answer = await self.ask(name, purpose, request)
        if isinstance(answer, Failure):
            return answer
        # Material is tagged. What follows the last tag is our own, and may show the answer's keys.
        material = case.rpartition("</")[0]
        value = await asyncio.to_thread(reply.read, answer.message.content, material)
        return value or Failure(kind=FailureKind.UNREADABLE, model=self.model_for(purpose).name)

    async def stream(
        self, name: str, request: Request, visible: Callable[[str], str]
    ) -> Completion | Failure:
        """Ask the writer, and let the caller watch the `visible` part of what it writes."""
        if (preview := self._preview) is None:
            return await self.ask(name, "writer", request)
        stream = preview.begin(self._abandonment)
        watched = {"on_text": lambda text: preview.hear(stream, visible(text))}
        answer = await self.ask(name, "writer", request.model_copy(update=watched))
        # Words before a tool call are no draft.
        preview.end(stream, failed=isinstance(answer, Failure) or bool(answer.message.tool_calls))
        return answer

    async def converse(self, name: str, purpose: Purpose, work: Callable[[Ask], Awaitable[T]]) -> T:
        """Run `work`, which may make several calls, as one step."""
        model, allowed = self.model_for(purpose), self._seconds_for(purpose)
        calls: list[Call] = []

        async def ask(request: Request) -> Completion | Failure:
            answer: Completion | Failure = Failure(kind=FailureKind.DEADLINE, model=model.name)
            if self._abandonment.is_set:
                return answer
            clock = Clock(left := allowed - sum(call.seconds for call in calls))
            try:
                if left > 0:
                    answer = await self._complete(model, request, clock)
                return answer
            finally:
                stand_in = answer.stand_in if isinstance(answer, Completion) else ""
                spent = clock.spent.model_copy(update={"calls": 1})
                dropped = answer.left_out if isinstance(answer, Completion) else 0
                calls.append(
                    Call(
                        step=self._prefix + (f"{name}.{len(calls) + 1}" if calls else name),
                        purpose=purpose,
                        model=stand_in or model.name,
                        usage=max(answer.usage, spent, key=lambda usage: usage.tokens),
                        seconds=clock.elapsed,
                        left_out=max(request.left_out, dropped),
                    )
                )

        async def recorded() -> tuple[T, list[Call]]:
            return await work(ask), calls

        place = self._next_place()
        try:
            result, made = await self.step(name, recorded)
        except asyncio.CancelledError:
            # The step may be run again after a restart, and is then paid for again.
            mark = f" (stopped {uuid4().hex[:6]})"
            paid = [call for call in calls if call.usage.tokens]
            await self._record(place, [c.model_copy(update={"step": c.step + mark}) for c in paid])
            raise
        await self._record(place, made)
        return result

    async def _record(self, place: _Place, calls: list[Call]) -> None:
        self._made[place] = calls
        self._seconds_spent += sum(call.seconds for call in calls)
        for call in calls:
            await self.emit(Called(call=call))

    def _next_place(self) -> _Place:
        return (*self._place, next(self._starts))

    def _seconds_for(self, purpose: Purpose) -> float:
        share = self.options.seconds * _JUDGES_RESERVE
        if purpose == "brief":
            return min(share, _BRIEFS_SECONDS)
        if purpose == "summary":
            return share
        return max(self.seconds_left, share if purpose == "judge" else 0)

    async def _complete(self, model: Model, request: Request, clock: Clock) -> Completion | Failure:
        self._abandonment.clocks.add(clock)
        try:
            async with clock.running():
                return await model.complete(request)
        except (TimeoutError, asyncio.CancelledError) as error:
            # A provider bills a call that is broken off, and budgets must see that.
            if not (clock.spent.tokens or clock.is_stopped):
                clock.spent = Usage(calls=1, prompt_tokens=tokens_in(request.messages))
            if isinstance(error, asyncio.CancelledError):
                raise
            return Failure(kind=FailureKind.DEADLINE, model=model.name, usage=clock.spent)
        finally:
            self._abandonment.clocks.discard(clock)


@dataclass(eq=False)
class _Abandonment:
    """Whether a branch was abandoned, and the clocks of its calls in flight."""

    is_set: bool = False
    clocks: set[Clock] = field(default_factory=set)
