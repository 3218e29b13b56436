"""Each kind of run: its files, read and checked, and how to set it going once there are models."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from bot.cli.console import local_words, tell
from bot.cli.evaluate.models import Models
from bot.cli.inputs import bytes_of, prompts_in_force, rubric_of, text_of
from evaluation.answer_key import AnswerKey, answer_key
from evaluation.generation import GenerationTrial, read_requests
from evaluation.judging import JudgingTrial, read_judging
from evaluation.labelled import LabelledTrial, read_labelled
from evaluation.manifest import Kind, Prompt, Setting, Source, digest, rubric_json, source
from evaluation.optimising import Key
from evaluation.results import Trial
from evaluation.sheet import RowError, Sheet, listed
from evaluation.task import Task
from loop.checks import language_of
from loop.rubric import Rubric
from loop.rubric.parse import Unsure, export_rubric
from loop.types import BadInputError, Notice


class Sources:
    def __init__(
        self, data: str, columns: Mapping[str, str | None], task: str | None, rubric: str | None
    ) -> None:
        content = bytes_of(data)
        self.folder = Path(data).parent
        self.sheet = Sheet(Path(data).name, content, columns)
        for note in self.sheet.left_out:
            tell(note)
        self.task_file = task or ""
        self.task = Task(text_of(task) if task else "")
        self._rubric, self._read_rubric = rubric, cache(rubric_of)
        self.recorded = {"data": source(Path(data), digest(content))}
        self.prompts: dict[str, Prompt] = {}
        if task:
            self.recorded["task"] = source(Path(task), digest(self.task.text))
            self.prompts["task"] = Prompt.of(self.task.text, own=True)
        if rubric and (given := self.rubric("en")):
            self.recorded["rubric"] = source(Path(rubric), digest(rubric_json(given)))
            written = given.text if isinstance(given, Unsure) else export_rubric(given)
            self.prompts["rubric"] = Prompt.of(written, own=False)

    def with_task(self, text: str) -> "Sources":
        if text == self.task.text:
            return self
        other = copy(self)
        other.task, other.prompts = Task(text), self.prompts | {"task": Prompt.of(text, own=True)}
        reworded = Source(name=Path(self.task_file).name, hash=digest(text))
        other.recorded = self.recorded | {"task": reworded}
        return other

    def rubric(self, language: str) -> Rubric | Unsure | None:
        return self._read_rubric(self._rubric, language) if self._rubric else None


@contextmanager
def naming_rows() -> Iterator[None]:
    try:
        yield
    except RowError as error:
        cause = local_words().notice(error.notice)
        raise BadInputError("eval_row", name=error.file, row=error.row, cause=cause) from None


@dataclass(frozen=True)
class Plan:
    kind: Kind
    rows: Mapping[str, Key]
    rows_hash: str
    settings: Mapping[str, Setting]
    rubrics: list[Rubric | Unsure]
    start: Callable[[Models, Mapping[Unsure, Rubric]], Trial[Any]]
    reread: Callable[[Sources], "Plan"]
    """The same plan under another task."""
    notes: tuple[Notice, ...] = ()

    @property
    def needs_writer(self) -> bool:
        return self.kind in {"labelled", "generation"}


def writing_plan(
    sources: Sources, labels: str | None, positive: str | None, evaluator: bool
) -> Plan:
    """For a set of labels or of requests, whichever it is."""
    sheet = sources.sheet
    if (positive or labels) and sheet.is_chosen("reference"):
        raise BadInputError("eval_labels_and_references")
    key = AnswerKey(has_labels=True) if positive or labels else answer_key(sheet, sources.task)
    plan = (
        _labelled_plan(sources, listed(labels or ""), positive, evaluator)
        if key.has_labels
        else _generation_plan(sources, key.reference)
    )
    return replace(plan, notes=(*key.assumed, *plan.notes, *sheet.unused()))


def _labelled_plan(
    sources: Sources, labels: Sequence[str], positive: str | None, evaluator: bool
) -> Plan:
    data = read_labelled(sources.sheet, sources.task, labels, positive)
    rubric = sources.rubric(language_of(sources.task.text))

    def start(models: Models, read: Mapping[Unsure, Rubric]) -> LabelledTrial:
        return LabelledTrial(
            data,
            models.loop,
            evaluator=(models.independent or models.loop) if evaluator else None,
            bare=models.bare,
            rubric=read[rubric] if isinstance(rubric, Unsure) else rubric,
            task_file=sources.task_file,
        )

    def reread(other: Sources) -> Plan:
        return _labelled_plan(other, list(data.labels.values()), data.positive, evaluator)

    settings: dict[str, Setting] = {
        "labels": ", ".join(data.labels.values()),
        "positive": data.positive,
        "evaluator": evaluator,
    }
    keys = {name: Key(row.label, row.question) for name, row in data.rows.items()}
    return Plan("labelled", keys, data.digest, settings, _distinct([rubric]), start, reread)


def _generation_plan(sources: Sources, reference: str | None) -> Plan:
    data = read_requests(
        sources.sheet, sources.task, sources.folder, sources.rubric, prompts_in_force(), reference
    )
    rubrics = _distinct(row.rubric for row in data.rows.values())

    def start(models: Models, read: Mapping[Unsure, Rubric]) -> GenerationTrial:
        return GenerationTrial(
            data, models.loop, read, models.independent, models.bare, sources.task_file
        )

    keys = {
        name: Key("", "\n".join([*(each.content for each in row.history), row.request]))
        for name, row in data.rows.items()
    }
    reread, notes = partial(_generation_plan, reference=reference), tuple(data.notes)
    settings = _hashed(rubrics) | ({"answer_key": data.key_digest[:12]} if data.key_digest else {})
    return Plan("generation", keys, data.digest, settings, rubrics, start, reread, notes)


def judging_plan(
    sources: Sources, positive: str | None, with_checks: bool, out_of: float | None
) -> Plan:
    data = read_judging(
        sources.sheet, sources.task, sources.folder, sources.rubric, positive, prompts_in_force()
    )
    if out_of and not (
        data.kind == "scores" and all(0 <= float(e.truth) <= out_of for e in data.rows.values())
    ):
        raise BadInputError("eval_off_the_scale", out_of=out_of)
    rubrics = _distinct(row.rubric for row in data.rows.values())

    def start(models: Models, read: Mapping[Unsure, Rubric]) -> JudgingTrial:
        return JudgingTrial(data, models.loop, read, with_checks, out_of)

    def reread(other: Sources) -> Plan:
        return judging_plan(other, positive, with_checks, out_of)

    settings = _hashed(rubrics) | {"with_checks": with_checks, "out_of": out_of}
    keys = {
        name: Key(row.truth.zfill(8), "\n".join([row.request, *row.texts]))
        for name, row in data.rows.items()
    }
    notes = tuple(sources.sheet.unused())
    return Plan(data.kind, keys, data.digest, settings, rubrics, start, reread, notes)


def _distinct(rubrics: Iterable[Rubric | Unsure | None]) -> list[Rubric | Unsure]:
    return list({id(each): each for each in rubrics if each}.values())


def _hashed(rubrics: list[Rubric | Unsure]) -> dict[str, Setting]:
    """A rubric file that a row names can change while the data does not."""
    texts = sorted(set(map(rubric_json, rubrics)))
    return {"rubrics": digest("".join(texts))[:12]} if texts else {}
