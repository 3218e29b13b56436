"""Runs a set's rows, a few at a time and within a rate limit, and sums up their results."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic

from evaluation.folder import Folder, Report
from evaluation.results import Mark, R, Totals, Trial, Trouble, fix_first
from evaluation.statistics import Coefficient, Rate, rate_of
from loop.model import Completion, Failure, FailureKind, Model, ModelError, Request, off_the_clock
from loop.types import Fault, Frozen

_HOPELESS = {FailureKind.KEY, FailureKind.QUOTA, FailureKind.REGION, FailureKind.NO_SUCH_MODEL}
_MOST_FAILURES_IN_A_ROW = 8


@dataclass(frozen=True)
class ChosenRows(Generic[R]):
    """A trial limited to some of its rows, each of which is tried `repeats` times."""

    trial: Trial[R]
    rows: Sequence[str]
    repeats: int = 1

    @property
    def result_type(self) -> type[R]:
        return self.trial.result_type

    @property
    def ids(self) -> list[str]:
        return list(self._rows_by_try)

    async def run(self, try_id: str, earlier: R | None) -> R:
        row_id = self._rows_by_try[try_id]
        result = await self.trial.run(row_id, earlier)
        if try_id == row_id:
            return result
        return result.model_copy(update={"id": try_id, "repeat_of": row_id})

    def summarise(self, results: Sequence[R]) -> Totals:
        summary = self.trial.summarise(results)
        if self.repeats == 1:
            return summary
        marks: dict[str, set[Mark | float | None]] = defaultdict(set)
        for each in results:
            if not each.lost:
                marks[each.row].add(each.score if each.status is Mark.RATED else each.status)
        firsts = self.trial.summarise([each for each in results if not each.repeat_of])
        widened: Totals = self._widened(summary, firsts)
        return widened.model_copy(update={"unsteady": sum(len(e) > 1 for e in marks.values())})

    def troubles(self, result: R) -> Iterable[tuple[Trouble, str | Fault]]:
        return self.trial.troubles(result)

    @cached_property
    def _rows_by_try(self) -> dict[str, str]:
        tries = ["", *(f" ×{number}" for number in range(2, self.repeats + 1))]
        return {row + suffix: row for row in self.rows for suffix in tries}

    def _widened(self, value: Any, of_firsts: Any) -> Any:
        """Correct a summary for repeats, which are not independent rows.

        Rates count every try, with wider intervals. Tests and coefficients use first tries only.
        """
        if isinstance(value, Rate):
            return rate_of(value.count, value.of, self.repeats)
        if isinstance(value, Coefficient):
            return of_firsts
        if not isinstance(value, Frozen | dict):
            return value
        firsts = dict(of_firsts or {})
        parts = {name: self._widened(each, firsts.get(name)) for name, each in dict(value).items()}
        if isinstance(value, dict):
            return parts
        if "p_value" in parts:
            parts["p_value"] = firsts.get("p_value", 1.0)
        return value.model_copy(update=parts)


def still_to_do(trial: Trial[R], done: Mapping[str, R]) -> list[str]:
    """The rows to run: the untried first, so that a few which always fail hold up no others."""
    again = [each for each in trial.ids if each in done and done[each].worth_retrying]
    return [each for each in trial.ids if each not in done] + again


async def run_rows(
    trial: Trial[R], folder: Folder, concurrency: int, on_result: Callable[[R], None]
) -> None:
    """Run the rows that are still to do, and keep each result in the folder.

    Raises `ModelError` once it is plain that the service would fail every other row too.
    """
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
    """The report of the rows that have ended so far, in the data's order."""
    done = folder.results(trial.result_type)
    results = [done[each] for each in trial.ids if each in done]
    return Report(
        summary=trial.summarise(results),
        run=folder.manifest,
        fix_first=fix_first(trial, results),
        details=tuple(results),
    )


@dataclass
class RateLimit:
    """Spaces out the calls of every model that it is applied to."""

    per_minute: float
    _next: float = 0

    def take_turn(self, now: float) -> float:
        """The seconds to wait before calling."""
        start = max(now, self._next)
        self._next = start + 60 / self.per_minute
        return start - now

    async def pace(self, model: Model, request: Request) -> Completion | Failure:
        """A model wrapper. The wait does not use up the time that a row is allowed."""
        with off_the_clock():
            await asyncio.sleep(self.take_turn(time.monotonic()))
        return await model.complete(request)
