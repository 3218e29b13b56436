"""Runs wordings of one prompt within a budget. Every answer is kept, so none is paid twice."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from pydantic import ValidationError

from evaluation.folder import HELD_OUT, Folder, Report
from evaluation.generation.trial import Fields, GenerationTrial
from evaluation.labelled.trial import LabelledTrial
from evaluation.manifest import Manifest, Setting, digest
from evaluation.results import Result, Trial
from evaluation.running import ChosenRows, report_of, run_rows, still_to_do
from loop import Loop
from loop.model import Completion, Failure, FailureKind, Message, Model, ModelError, Request
from loop.records import Outcome, Understood

_FILE = "calls.txt"
_BLOCK = re.compile(r"^(`{3,})[^\n`]*\n(.*)\n\1\s*$", re.DOTALL | re.MULTILINE)


class BudgetSpentError(Exception):
    pass


class Budget:
    """The calls that a search may make, counted on disk so that resuming does not start afresh."""

    def __init__(self, calls: int, folder: Folder) -> None:
        self.calls, self.spent = calls, 0
        self.reserved = 0
        """Calls kept back for the test on the held-out rows."""
        self.refused = False
        self._folder = folder
        with suppress(OSError, ValueError):
            self.spent = int((folder.path / _FILE).read_text("utf-8"))

    def allows(self, calls: float) -> bool:
        return self.spent + calls + self.reserved <= self.calls

    async def gate(self, model: Model, request: Request) -> Completion | Failure:
        """A model wrapper: counts a call, or refuses it as an empty account would."""
        if not self.allows(1):
            self.refused = True
            return Failure(kind=FailureKind.QUOTA)
        self.spent += 1
        self._folder.write(_FILE, f"{self.spent}\n".encode())
        return await model.complete(request)


def step_calls(settings: Mapping[str, Setting], learn: int, choose: int, a_row: float) -> float:
    """The calls for one proposal and so many rows, the evaluator's explanations included."""
    return 1 + (learn + choose) * a_row + (learn if settings.get("evaluator") else 0)


@dataclass(frozen=True)
class Candidate:
    """One wording of the prompt, ready to be run."""

    trial: Trial[Any]
    manifest: Manifest


@dataclass
class Candidates:
    """Runs and proposes wordings of the prompt. `prepare` makes a wording ready to be run."""

    original: str
    is_template: bool
    prepare: Callable[[str], Candidate]
    proposer: Loop
    """Its judge writes the new prompts."""
    folder: Folder
    budget: Budget
    concurrency: int
    on_result: Callable[[Result], None]
    _prepared: dict[str, Candidate] = field(default_factory=dict)

    async def results(
        self, prompt: str, rows: Sequence[str], *, explained: bool = False
    ) -> list[Result]:
        """Raises `ModelError` if a service lost a row: a figure without it would mislead."""
        return list((await self._run(prompt, rows, "tried", explained=explained)).details)

    async def held_out(self, prompt: str, rows: Sequence[str]) -> tuple[Report, Folder]:
        """Run the held-out rows in a folder of their own, which the search never reads."""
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

    def _candidate(self, prompt: str) -> Candidate:
        if prompt not in self._prepared:
            self._prepared[prompt] = self.prepare(prompt)
        return self._prepared[prompt]

    def _trial(self, prompt: str, rows: Sequence[str], *, explained: bool = False) -> Trial[Any]:
        trial, original = (self._candidate(each).trial for each in (prompt, self.original))
        if isinstance(trial, LabelledTrial) and isinstance(original, LabelledTrial):
            evaluator = original.evaluator if explained else None
            trial = replace(trial, evaluator=evaluator, errors_only=True)
        elif isinstance(trial, GenerationTrial) and isinstance(original, GenerationTrial):
            trial = replace(trial, yardstick=partial(self._measure, original))
        return ChosenRows(trial, rows)

    async def _measure(self, original: GenerationTrial, row_id: str, outcome: Outcome) -> Fields:
        """Rate a reply by the original request, which is read once for all wordings."""
        name = f"standards/{short_hash(row_id)}.json"
        try:
            read = Understood.model_validate_json((self.folder.path / name).read_bytes())
        except (OSError, ValidationError):
            read = await original.read(original.data.rows[row_id])
            self.folder.write(name, read.model_dump_json(exclude={"calls"}).encode())
        return await original.measure(row_id, read, outcome)

    def _folder(self, prompt: str, place: str, rows: Sequence[str] = ()) -> Folder:
        manifest = self._candidate(prompt).manifest
        counted = manifest.model_copy(update={"rows": len(rows) or manifest.rows})
        return Folder(self.folder.path / place / short_hash(prompt), counted)


def short_hash(prompt: str) -> str:
    return digest(prompt)[:12]


def _proposal_file(step: str) -> str:
    return f"proposals/{step}.json"
