"""Runs the rows that are still to do, a few at a time."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace

from evaluation.folder import Folder, Report
from evaluation.results import R, Trial, fix_first
from loop import Loop
from loop.model import Completion, Failure, FailureKind, Model, ModelError, Request, WrappedModel

_HOPELESS = {FailureKind.KEY, FailureKind.QUOTA, FailureKind.REGION, FailureKind.NO_SUCH_MODEL}
_MOST_FAILURES_IN_A_ROW = 8
_CALLS_A_ROUND = 9

Gate = Callable[[], Awaitable[Failure | None]]


def still_to_do(trial: Trial[R], done: Mapping[str, R]) -> list[str]:
    """Untried rows go first, so that a few which always fail cannot hold up the rest."""
    again = [each for each in trial.ids if each in done and done[each].worth_retrying]
    return [each for each in trial.ids if each not in done] + again


async def run_rows(
    trial: Trial[R], folder: Folder, concurrency: int, on_result: Callable[[R], None]
) -> None:
    """Raises `ModelError` once it is plain that the service would fail every other row too."""
    done = folder.results(trial.result_type)
    waiting = iter(still_to_do(trial, done))
    failures = 0

    async def work() -> None:
        nonlocal failures
        for row_id in waiting:
            result = await trial.run(row_id, done.get(row_id))
            folder.keep(result)
            on_result(result)
            failures = failures + 1 if result.lost else 0
            failure = result.failure
            if failure and (failure.kind in _HOPELESS or failures >= _MOST_FAILURES_IN_A_ROW):
                raise ModelError(failure)

    workers = [asyncio.create_task(work()) for _ in range(concurrency)]
    try:
        await asyncio.gather(*workers)
    finally:
        for worker in workers:
            worker.cancel()
        await asyncio.gather(*workers, return_exceptions=True)


def report_of(trial: Trial[R], folder: Folder) -> Report:
    """Of the rows that have ended so far, in the data's order."""
    done = folder.results(trial.result_type)
    results = [done[each] for each in trial.ids if each in done]
    return Report(
        summary=trial.summarise(results),
        run=folder.manifest,
        fix_first=fix_first(trial, results),
        details=tuple(results),
    )


@dataclass
class Pace:
    """Spaces out the calls of every model that it is applied to."""

    per_minute: float
    _next: float = 0

    def applied(self, loop: Loop, concurrency: int) -> Loop:
        # Waiting for a turn to call must not use up the time that a row is allowed.
        waits = 60 / self.per_minute * concurrency * _CALLS_A_ROUND * loop.rounds
        return replace(gated(loop, self._wait), seconds=loop.seconds + waits)

    def take_turn(self, now: float) -> float:
        """The seconds to wait before calling."""
        start = max(now, self._next)
        self._next = start + 60 / self.per_minute
        return start - now

    async def _wait(self) -> None:
        await asyncio.sleep(self.take_turn(time.monotonic()))


def gated(loop: Loop, gate: Gate) -> Loop:
    """The loop, with each call to its models held up, or refused, by the gate."""

    def behind_gate(model: Model) -> Model:
        async def complete(request: Request) -> Completion | Failure:
            return await gate() or await model.complete(request)

        return WrappedModel(model, complete)

    return replace(
        loop,
        writer=behind_gate(loop.writer),
        judge=behind_gate(loop.judge_model),
        brief=behind_gate(loop.brief_model) if loop.brief_model else False,
        panel=[behind_gate(each) for each in loop.panel],
    )
