"""Runs any wording of one prompt on any rows. Every answer is kept, and never asked for twice."""

import json
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from evaluation.folder import HELD_OUT, Folder, Report
from evaluation.generation import GenerationTrial
from evaluation.labelled import LabelledTrial
from evaluation.manifest import Manifest, digest
from evaluation.optimising.budget import Budget, BudgetSpentError
from evaluation.results import Result, Trial
from evaluation.running import report_of, run_rows, still_to_do
from evaluation.selection import Selection
from loop import Loop
from loop.model import Failure, Message, ModelError, Request

_BLOCK = re.compile(r"^(`{3,})[^\n`]*\n(.*)\n\1\s*$", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Entrant:
    """One wording of the prompt, ready to be run."""

    trial: Trial[Any]
    manifest: Manifest


@dataclass
class Bench:
    original: str
    is_template: bool
    enter: Callable[[str], Entrant]
    proposer: Loop
    """Its judge writes the new prompts."""
    folder: Folder
    budget: Budget
    concurrency: int
    on_result: Callable[[Result], None]
    _entrants: dict[str, Entrant] = field(default_factory=dict)

    async def results(
        self, prompt: str, rows: Sequence[str], *, explained: bool = False
    ) -> list[Result]:
        """Raises `ModelError` if a service lost a row: a figure without it would mislead."""
        return list((await self._run(prompt, rows, "tried", explained=explained)).details)

    async def held_out(self, prompt: str, rows: Sequence[str]) -> tuple[Report, Folder]:
        """As a run of its own, which the search never reads."""
        return await self._run(prompt, rows, HELD_OUT), self._folder(prompt, HELD_OUT, rows)

    def untried(self, prompt: str, rows: Sequence[str]) -> int:
        trial = self._trial(prompt, rows)
        return len(still_to_do(trial, self._folder(prompt, "tried").results(trial.result_type)))

    def proposed(self, step: str) -> str | None:
        with suppress(OSError, ValueError):
            return str(json.loads((self.folder.path / _proposal_file(step)).read_bytes()))
        return None

    async def propose(self, step: str, prompt: str, results: Sequence[Result]) -> str:
        """A new wording, written from these results. Empty if the model gave none."""
        asked = self.proposer.prompts.render(
            "evaluation/propose.md",
            prompt=prompt,
            results=results,
            kind=self.folder.manifest.kind,
            is_template=self.is_template,
        )
        request = Request(messages=(Message(role="user", content=asked),))
        self.budget.refused = False
        answer = await self.proposer.judge_model.complete(request)
        if isinstance(answer, Failure):
            raise BudgetSpentError if self.budget.refused else ModelError(answer)
        block = None if answer.cut_off else _BLOCK.search(answer.message.content)
        written = f"{block[2].strip()}\n" if block else ""
        self.folder.write(_proposal_file(step), json.dumps(written, ensure_ascii=False).encode())
        return written

    async def _run(
        self, prompt: str, rows: Sequence[str], place: str, *, explained: bool = False
    ) -> Report:
        trial = self._trial(prompt, rows, explained=explained)
        folder = self._folder(prompt, place, rows if place == HELD_OUT else ())
        self.budget.refused = False
        try:
            await run_rows(trial, folder, self.concurrency, self.on_result)
        except ModelError:
            if self.budget.refused:
                raise BudgetSpentError from None
            raise
        report = report_of(trial, folder)
        for each in report.details:
            if each.failure and each.worth_retrying:
                raise BudgetSpentError if self.budget.refused else ModelError(each.failure)
        return report

    def _entrant(self, prompt: str) -> Entrant:
        if prompt not in self._entrants:
            self._entrants[prompt] = self.enter(prompt)
        return self._entrants[prompt]

    def _trial(self, prompt: str, rows: Sequence[str], *, explained: bool = False) -> Trial[Any]:
        trial, original = (self._entrant(each).trial for each in (prompt, self.original))
        if isinstance(trial, LabelledTrial) and isinstance(original, LabelledTrial):
            evaluator = original.evaluator if explained else None
            trial = replace(trial, evaluator=evaluator, errors_only=True)
        elif isinstance(trial, GenerationTrial) and isinstance(original, GenerationTrial):
            trial = replace(trial, yardstick=original)
        return Selection(trial, rows)

    def _folder(self, prompt: str, place: str, rows: Sequence[str] = ()) -> Folder:
        manifest = self._entrant(prompt).manifest
        counted = manifest.model_copy(update={"rows": len(rows) or manifest.rows})
        return Folder(self.folder.path / place / short_hash(prompt), counted)


def short_hash(prompt: str) -> str:
    return digest(prompt)[:12]


def _proposal_file(step: str) -> str:
    return f"proposals/{step}.json"
