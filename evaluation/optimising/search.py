"""GEPA's search, on our rows and our models.

It is seeded, and the bench keeps every answer. So a search resumes by running again from the start,
which costs no call until it reaches the place where it stopped.
"""

from asyncio import Runner
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from statistics import fmean
from typing import Any

from gepa.api import optimize
from gepa.core.adapter import EvaluationBatch

from evaluation.optimising.bench import Bench, short_hash
from evaluation.optimising.budget import BudgetSpentError, step_calls
from evaluation.prompt_files import template_tags
from evaluation.results import Result
from evaluation.task import placeholders
from loop.types import Notice

_PART = "prompt"
_PERFECT = 100.0
_MOST_UNUSABLE_IN_A_ROW = 3

Batch = EvaluationBatch[Result, Result]


@dataclass
class Search:
    """GEPA's adapter. It is given no held-out row."""

    runner: Runner
    bench: Bench
    learn: Sequence[str]
    choose: Sequence[str]
    batch: int
    calls_a_row: float
    tell: Callable[[Notice], None]
    merits: dict[str, float] = field(default_factory=dict)
    """Of each prompt that was run on the rows to choose on."""
    proposals: int = 0
    _idle: int = 0
    _unusable: int = 0
    _error: Exception | None = None

    def best(self) -> str:
        """On a tie the later prompt wins, as it also did better on the rows that it came from."""
        return max(reversed(self.merits), key=self.merits.__getitem__, default=self.bench.original)

    def run(self) -> str:
        with suppress(BudgetSpentError):
            optimize(
                seed_candidate={_PART: self.bench.original},
                trainset=list(self.learn),
                valset=list(self.choose),
                adapter=self,  # type: ignore[arg-type]
                reflection_minibatch_size=self.batch,
                perfect_score=_PERFECT,
                stop_callbacks=self._is_over,
                logger=self,
                track_best_outputs=False,
            )
            if self._error:
                raise self._error
        return self.best()

    def evaluate(
        self, batch: list[str], candidate: dict[str, str], capture_traces: bool = False
    ) -> Batch:
        prompt, is_choosing = candidate[_PART], batch[0] in self.choose
        if not is_choosing and prompt in self.merits and (new := self.bench.untried(prompt, batch)):
            self._afford(new + len(batch))
        rows = list(dict.fromkeys(batch))
        found = self.runner.run(self.bench.results(prompt, rows, explained=not is_choosing))
        by_id = {each.id: each for each in found}
        results, merit = [by_id[row] for row in batch], fmean(each.merit for each in found)
        if is_choosing:
            self.merits[prompt] = merit
        code = "eval_search_chosen" if is_choosing else "eval_search_tried"
        if is_choosing or not self._idle or merit < _PERFECT:
            values = {"prompt": short_hash(prompt), "merit": merit, "rows": len(rows)}
            self.tell(Notice.model_validate({"code": code, "values": values}))
        return EvaluationBatch(results, [each.merit for each in results], results)

    def make_reflective_dataset(
        self, candidate: dict[str, str], eval_batch: Batch, components_to_update: list[str]
    ) -> dict[str, list[dict[str, Result]]]:
        distinct = {each.id: each for each in eval_batch.outputs if not each.problem}
        return {_PART: [{"result": each} for each in distinct.values()]}

    def propose_new_texts(
        self,
        candidate: dict[str, str],
        reflective_dataset: Mapping[str, Sequence[Mapping[str, Result]]],
        components_to_update: list[str],
    ) -> dict[str, str]:
        try:
            results = [each["result"] for each in reflective_dataset[_PART]]
            written = self._propose(candidate[_PART], results)
        except Exception as error:  # GEPA would hide it, and ask again.
            self._error = error
            return {}
        self._idle, self.proposals = 0, self.proposals + 1
        kept = template_tags if self.bench.is_template else placeholders
        is_new = written and written.strip() not in map(str.strip, self.merits)
        if is_new and kept(written) == kept(self.bench.original):
            self._unusable = 0
            return {_PART: written}
        self._unusable += 1
        self.tell(Notice(code="eval_search_unusable"))
        return {}

    def log(self, message: str) -> None:
        """GEPA's own account would print whole prompts and tracebacks."""

    def _propose(self, prompt: str, results: Sequence[Result]) -> str:
        step = f"{self.proposals + 1}-{short_hash(prompt)}"
        if (written := self.bench.proposed(step)) is not None:
            return written
        self._afford(self.batch)
        return self.runner.run(self.bench.propose(step, prompt, results))

    def _afford(self, to_learn: int) -> None:
        """A step that could not be carried through to the choice is not begun."""
        calls = step_calls(
            self.bench.folder.manifest.settings, to_learn, len(self.choose), self.calls_a_row
        )
        if not self.bench.budget.allows(calls):
            raise BudgetSpentError

    def _is_over(self, gepa_state: Any) -> bool:
        self._idle += 1
        best = self.best()
        unbeatable = best != self.bench.original and self.merits[best] >= _PERFECT
        # GEPA passes over rows that are all right; two passes of that leave nothing to learn.
        nothing_to_learn = self._idle > 2 * (len(self.learn) // self.batch + 1)
        stuck = self._unusable >= _MOST_UNUSABLE_IN_A_ROW
        return bool(self._error) or unbeatable or nothing_to_learn or stuck
