"""Measures a prompt, has GEPA search for a better one, and tests that on the held-out rows.

The search is seeded, and every answer is kept on disk. So it resumes by running again from the
start, which costs no call until it reaches the place where it stopped.
"""

from asyncio import Runner
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from math import ceil
from statistics import fmean
from typing import Any

import jinja2
from gepa.api import optimize
from gepa.core.adapter import EvaluationBatch

from evaluation.comparison import PairedScores, merit_gained
from evaluation.folder import Folder, Report
from evaluation.manifest import Setting, digest
from evaluation.optimising.candidates import BudgetSpentError, Candidates, short_hash, step_calls
from evaluation.results import Result
from evaluation.sheet import placeholders
from loop.types import BadInputError, Frozen, Notice

LEAST_ROWS = 20
"""Of these, eight are held out, and it takes six changed rows to tell a gain from noise."""
_MARGIN = 1.2
"""A new prompt can need more calls for a row than the first did."""
_PART = "prompt"
_PERFECT = 100.0
_MOST_UNUSABLE_IN_A_ROW = 3

Batch = EvaluationBatch[Result, Result]


class Split(Frozen):
    learn: tuple[str, ...]
    """New prompts are written from these rows' errors."""
    choose: tuple[str, ...]
    """The best of those prompts is chosen on these."""
    held_out: tuple[str, ...]
    """Only the first prompt and the chosen one are run on these."""


def split_rows(rows: Mapping[str, tuple[str, str]]) -> Split:
    """Deal out each label's rows 2:1:2. `rows` gives each row's true answer and its content.

    A row that repeats another's content is left out: it could be learnt, then counted as unseen.
    """
    distinct: dict[str, str] = {}
    for row, (_, content) in rows.items():
        distinct.setdefault(digest(" ".join(content.casefold().split())), row)
    if len(distinct) < LEAST_ROWS:
        raise BadInputError("eval_too_few_to_split", found=len(distinct), least=LEAST_ROWS)
    dealt = [distinct[each] for each in sorted(distinct, key=lambda e: (rows[distinct[e]][0], e))]
    return Split(
        learn=(*dealt[1::5], *dealt[4::5]),
        choose=tuple(dealt[2::5]),
        held_out=(*dealt[0::5], *dealt[3::5]),
    )


@dataclass(frozen=True)
class Optimised:
    prompt: str
    """The original, if the search found nothing that did as well."""
    proposals: int
    merits: tuple[float, float]
    """Before and after, on the rows that the prompt was chosen on: these flatter it."""
    runs: tuple[tuple[Report, Folder], ...]
    """On the held-out rows: the original's, then the new prompt's."""
    held_out: PairedScores | None

    @property
    def is_better(self) -> bool:
        return self.held_out is not None and self.held_out.finding() == "better"


def batch_size(split: Split, kind: str) -> int:
    """The rows that a proposal learns from. Texts to label are short, and show less each."""
    return min(len(split.learn), 12 if kind == "labelled" else 6)


def least_calls(split: Split, kind: str, settings: Mapping[str, Setting], a_row: float) -> int:
    """The least budget that pays for one proposal and its test."""
    search = step_calls(settings, 2 * batch_size(split, kind), 2 * len(split.choose), a_row)
    test = len(split.held_out) * a_row
    return ceil(search + test) + ceil(test * _MARGIN)


def optimise(
    runner: Runner, candidates: Candidates, split: Split, tell: Callable[[Notice], None]
) -> Optimised:
    """Raises `BudgetSpentError` if the test cannot be finished."""
    before = runner.run(candidates.held_out(candidates.original, split.held_out))
    # All that the search is told of those rows is what one costs.
    costs = [(each.usage + each.rating_usage).calls for each in before[0].details]
    kind, calls_a_row = candidates.folder.manifest.kind, fmean(costs)
    settings = candidates.folder.manifest.settings
    if (least := least_calls(split, kind, settings, calls_a_row)) > candidates.budget.calls:
        raise BadInputError("eval_budget_too_small", budget=candidates.budget.calls, least=least)
    candidates.budget.reserved = ceil(sum(costs) * _MARGIN)
    search = Search(
        runner, candidates, split.learn, split.choose, batch_size(split, kind), calls_a_row, tell
    )
    best = search.run()
    candidates.budget.reserved = 0
    if not search.merits:
        raise BudgetSpentError
    merits = search.merits[candidates.original], search.merits[best]
    if best == candidates.original:
        return Optimised(best, search.proposals, merits, (before,), None)
    after = runner.run(candidates.held_out(best, split.held_out))
    gained = merit_gained(before[0].details, after[0].details)
    return Optimised(best, search.proposals, merits, (before, after), gained)


@dataclass
class Search:
    """GEPA's adapter. It is given no held-out row."""

    runner: Runner
    candidates: Candidates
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
        return max(
            reversed(self.merits), key=self.merits.__getitem__, default=self.candidates.original
        )

    def run(self) -> str:
        with suppress(BudgetSpentError):
            optimize(
                seed_candidate={_PART: self.candidates.original},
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
        if (
            not is_choosing
            and prompt in self.merits
            and (new := self.candidates.untried(prompt, batch))
        ):
            self._afford(new + len(batch))
        rows = list(dict.fromkeys(batch))
        found = self.runner.run(self.candidates.results(prompt, rows, explained=not is_choosing))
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
        kept = _template_tags if self.candidates.is_template else placeholders
        is_new = written and written.strip() not in map(str.strip, self.merits)
        if is_new and kept(written) == kept(self.candidates.original):
            self._unusable = 0
            return {_PART: written}
        self._unusable += 1
        self.tell(Notice(code="eval_search_unusable"))
        return {}

    def log(self, message: str) -> None:
        """GEPA's own account would print whole prompts and tracebacks."""

    def _propose(self, prompt: str, results: Sequence[Result]) -> str:
        step = f"{self.proposals + 1}-{short_hash(prompt)}"
        if (written := self.candidates.proposed(step)) is not None:
            return written
        self._afford(self.batch)
        return self.runner.run(self.candidates.propose(step, prompt, results))

    def _afford(self, to_learn: int) -> None:
        """A step that could not be carried through to the choice is not begun."""
        calls = step_calls(
            self.candidates.folder.manifest.settings, to_learn, len(self.choose), self.calls_a_row
        )
        if not self.candidates.budget.allows(calls):
            raise BudgetSpentError

    def _is_over(self, gepa_state: Any) -> bool:
        self._idle += 1
        best = self.best()
        unbeatable = best != self.candidates.original and self.merits[best] >= _PERFECT
        # GEPA passes over rows that are all right; two passes of that leave nothing to learn.
        nothing_to_learn = self._idle > 2 * (len(self.learn) // self.batch + 1)
        stuck = self._unusable >= _MOST_UNUSABLE_IN_A_ROW
        return bool(self._error) or unbeatable or nothing_to_learn or stuck


def _template_tags(template: str) -> list[str] | None:
    """All of a template that is not plain text, in order. None if it cannot be read.

    A template is code, so a model may rewrite only what lies between its tags.
    """
    try:
        tokens = list(jinja2.Environment().lex(template))
    except jinja2.TemplateSyntaxError:
        return None
    return [text.strip() for _, kind, text in tokens if kind not in {"data", "whitespace"}]
