"""Each kind of run: its files, read and checked, and how to set it going once there are models."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from bot.cli.console import local_words
from bot.cli.evaluate.models import Models
from bot.cli.inputs import bytes_of, prompts_in_force, rubric_of, text_of
from evaluation.generation import GenerationTrial, read_requests
from evaluation.judging import JudgingTrial, read_judging
from evaluation.labelled import LabelledTrial, read_labelled
from evaluation.manifest import Kind, Setting, digest, source
from evaluation.results import Trial
from evaluation.sheet import RowError, Sheet, listed
from evaluation.task import Task
from loop.checks import language_of
from loop.rubric import Rubric
from loop.rubric.parse import Unsure
from loop.values import BadInputError


class Sources:
    def __init__(
        self, data: str, columns: Mapping[str, str | None], task: str | None, rubric: str | None
    ) -> None:
        content = bytes_of(data)
        self.folder = Path(data).parent
        self.sheet = Sheet(Path(data).name, content, columns)
        self.task_file = task or ""
        self.task = Task(text_of(task) if task else "")
        self._rubric, self._read_rubric = rubric, cache(rubric_of)
        self.recorded = {"data": source(Path(data), digest(content))}
        if task:
            self.recorded["task"] = source(Path(task), digest(self.task.text))
        if rubric and (given := self.rubric("en")):
            self.recorded["rubric"] = source(Path(rubric), digest(given.model_dump_json()))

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
    rows: int
    rows_hash: str
    settings: Mapping[str, Setting]
    rubrics: list[Rubric | Unsure]
    start: Callable[[Models, Mapping[Unsure, Rubric]], Trial[Any]]

    @property
    def needs_writer(self) -> bool:
        return self.kind in {"labelled", "generation"}


def labelled_plan(
    sources: Sources, labels: str | None, positive: str | None, evaluator: bool
) -> Plan:
    data = read_labelled(sources.sheet, sources.task, listed(labels or ""), positive)
    rubric = sources.rubric(language_of(sources.task.text) or "en")

    def start(models: Models, read: Mapping[Unsure, Rubric]) -> LabelledTrial:
        return LabelledTrial(
            data,
            models.loop,
            evaluator=(models.independent or models.loop) if evaluator else None,
            bare=models.bare,
            rubric=read[rubric] if isinstance(rubric, Unsure) else rubric,
            task_file=sources.task_file,
        )

    settings: dict[str, Setting] = {
        "labels": ", ".join(data.labels.values()),
        "positive": data.positive,
        "evaluator": evaluator,
    }
    return Plan("labelled", len(data.rows), data.digest, settings, _distinct([rubric]), start)


def generation_plan(sources: Sources) -> Plan:
    data = read_requests(
        sources.sheet, sources.task, sources.folder, sources.rubric, prompts_in_force()
    )
    rubrics = _distinct(row.rubric for row in data.rows.values())

    def start(models: Models, read: Mapping[Unsure, Rubric]) -> GenerationTrial:
        return GenerationTrial(
            data, models.loop, read, models.independent, models.bare, sources.task_file
        )

    return Plan("generation", len(data.rows), data.digest, _hashed(rubrics), rubrics, start)


def judging_plan(sources: Sources, positive: str | None, with_checks: bool) -> Plan:
    data = read_judging(
        sources.sheet, sources.task, sources.folder, sources.rubric, positive, prompts_in_force()
    )
    rubrics = _distinct(row.rubric for row in data.rows.values())

    def start(models: Models, read: Mapping[Unsure, Rubric]) -> JudgingTrial:
        return JudgingTrial(data, models.loop, read, with_checks)

    settings = _hashed(rubrics) | {"with_checks": with_checks}
    return Plan(data.kind, len(data.rows), data.digest, settings, rubrics, start)


def _distinct(rubrics: Iterable[Rubric | Unsure | None]) -> list[Rubric | Unsure]:
    return list({id(each): each for each in rubrics if each}.values())


def _hashed(rubrics: list[Rubric | Unsure]) -> dict[str, Setting]:
    """A rubric file that a row names can change while the data does not."""
    texts = sorted({each.model_dump_json() for each in rubrics})
    return {"rubrics": digest("".join(texts))[:12]} if texts else {}
