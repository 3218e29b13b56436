"""Measures a prompt, searches for a better one, and tests that on the held-out rows."""

from asyncio import Runner
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from math import ceil
from statistics import fmean

from evaluation.comparison import Scores, merit_gained
from evaluation.folder import Folder, Report
from evaluation.manifest import Setting
from evaluation.optimising.bench import Bench
from evaluation.optimising.budget import BudgetSpentError, step_calls
from evaluation.optimising.search import Search
from evaluation.optimising.split import Split
from loop.types import BadInputError, Notice

_MARGIN = 1.2
"""A new prompt can need more calls for a row than the first did."""


@dataclass(frozen=True)
class Optimised:
    prompt: str
    """The original, if the search found nothing that did as well."""
    proposals: int
    merits: tuple[float, float]
    """Before and after, on the rows that the prompt was chosen on: these flatter it."""
    runs: tuple[tuple[Report, Folder], ...]
    """On the held-out rows: the original's, then the new prompt's."""
    held_out: Scores | None

    @property
    def is_better(self) -> bool:
        return self.held_out is not None and self.held_out.finding() == "better"


def batch_size(split: Split, kind: str) -> int:
    """The rows that a proposal learns from. Texts to label are short, and show less each."""
    return min(len(split.learn), 12 if kind == "labelled" else 6)


def least_calls(split: Split, kind: str, settings: Mapping[str, Setting], a_row: float) -> int:
    """For one proposal and its test."""
    search = step_calls(settings, 2 * batch_size(split, kind), 2 * len(split.choose), a_row)
    test = len(split.held_out) * a_row
    return ceil(search + test) + ceil(test * _MARGIN)


def optimise(
    runner: Runner, bench: Bench, split: Split, tell: Callable[[Notice], None]
) -> Optimised:
    """Raises `BudgetSpentError` if the test cannot be finished."""
    before = runner.run(bench.held_out(bench.original, split.held_out))
    # All that the search is told of those rows is what one costs.
    costs = [(each.usage + each.rating_usage).calls for each in before[0].details]
    kind, calls_a_row = bench.folder.manifest.kind, fmean(costs)
    settings = bench.folder.manifest.settings
    if (least := least_calls(split, kind, settings, calls_a_row)) > bench.budget.calls:
        raise BadInputError("eval_budget_too_small", budget=bench.budget.calls, least=least)
    bench.budget.reserved = ceil(sum(costs) * _MARGIN)
    search = Search(
        runner, bench, split.learn, split.choose, batch_size(split, kind), calls_a_row, tell
    )
    best = search.run()
    bench.budget.reserved = 0
    if not search.merits:
        raise BudgetSpentError
    merits = search.merits[bench.original], search.merits[best]
    if best == bench.original:
        return Optimised(best, search.proposals, merits, (before,), None)
    after = runner.run(bench.held_out(best, split.held_out))
    gained = merit_gained(before[0].details, after[0].details)
    return Optimised(best, search.proposals, merits, (before, after), gained)
