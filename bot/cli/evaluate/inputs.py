"""What `eval run`, `judge` and `optimise` are given, read and checked before any model loads."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Self

from bot.cli.console import local_words, tell
from bot.cli.inputs import bytes_of, prompts_in_force, rubric_of, text_of
from evaluation.generation.dataset import RequestSet, read_requests
from evaluation.judging.dataset import JudgingSet, read_judging
from evaluation.labelled.dataset import LabelledSet, read_labelled
from evaluation.labels import AnswerKey, answer_key
from evaluation.manifest import InputFile, Prompt, Setting, digest, input_file, rubric_json
from evaluation.sheet import RowError, Sheet, Task, listed
from loop.checks import language_of
from loop.rubric import Rubric
from loop.rubric.parse import Unsure, export_rubric
from loop.types import MAX_ROUNDS, BadInputError, Frozen, Notice

DataSet = LabelledSet | RequestSet | JudgingSet
DefaultRubric = Callable[[str], Rubric | Unsure | None]
"""Gives `--rubric` in a language, since a built-in rubric has several."""


class Options(Frozen, extra="forbid"):
    """The parameters of the three commands. One that a command lacks keeps its default."""

    data: str
    out: Path | None
    task: str | None
    rubric: str | None
    positive: str | None
    model: str | None
    limit: int | None
    concurrency: int | None
    rate: float | None
    as_json: bool
    labels: str | None = None
    rounds: int | None = None
    effort: str | None = None
    final_judge: str | None = None
    evaluator: bool = True
    with_checks: bool = False
    out_of: float | None = None
    repeats: int = 1
    fail_under: float | None = None
    prompt: str | None = None
    budget: int = 0
    id_column: str | None = None
    text_column: str | None = None
    label_column: str | None = None
    reference_column: str | None = None
    request_column: str | None = None
    response_column: str | None = None
    first_column: str | None = None
    second_column: str | None = None

    @property
    def is_bare(self) -> bool:
        """Whether the model is asked directly, without the loop."""
        return self.rounds == 0

    @property
    def prompt_file(self) -> str:
        """The prompt file that `optimise` improves. Empty: it improves the task."""
        return (self.prompt or "").removeprefix("prompts/")

    def check(self) -> None:
        if self.rounds is not None and not 0 <= self.rounds <= MAX_ROUNDS:
            raise BadInputError("eval_rounds", found=self.rounds, limit=MAX_ROUNDS)
        if self.effort and self.is_bare:
            raise BadInputError("eval_effort_when_bare")
        if (least := self.fail_under) and least < 1:  # As a share, it would let anything pass.
            raise BadInputError("eval_fail_under_share", found=least, meant=100 * least)

    def columns(self) -> dict[str, str | None]:
        """The column that a flag names for each of `Sheet`'s parts."""
        return {
            "id": self.id_column,
            "text": self.text_column,
            "request": self.request_column or self.text_column,
            "response": self.response_column,
            "first": self.first_column,
            "second": self.second_column,
            "label": self.label_column,
            "truth": self.label_column,
            "reference": self.reference_column,
        }


@dataclass(frozen=True)
class Inputs:
    options: Options
    task: Task
    rubric: DefaultRubric
    data: DataSet
    read_rows: Callable[[Task], DataSet]
    """Reads the same rows again, under another task."""
    sources: dict[str, InputFile]
    prompts: dict[str, Prompt]
    notes: tuple[Notice, ...]

    @classmethod
    def read(cls, options: Options, *, tests_judge: bool) -> Self:
        options.check()
        try:
            return cls._read(options, tests_judge)
        except RowError as error:
            cause = local_words().notice(error.notice)
            raise BadInputError("eval_row", name=error.file, row=error.row, cause=cause) from None

    @classmethod
    def _read(cls, options: Options, tests_judge: bool) -> Self:
        path, content = Path(options.data), bytes_of(options.data)
        sheet = Sheet(path.name, content, options.columns())
        tell(*sheet.left_out)
        task = Task(text_of(options.task) if options.task else "")
        rubric: DefaultRubric = cache(
            lambda language: rubric_of(options.rubric, language) if options.rubric else None
        )
        sources, prompts = {"data": input_file(path, digest(content))}, {}
        if options.task:
            sources["task"] = input_file(Path(options.task), digest(task.text))
            prompts["task"] = Prompt.of(task.text, own=True)
        if options.rubric and (given := rubric("en")):
            sources["rubric"] = input_file(Path(options.rubric), digest(rubric_json(given)))
            written = given.text if isinstance(given, Unsure) else export_rubric(given)
            prompts["rubric"] = Prompt.of(written, own=False)

        key = AnswerKey() if tests_judge else _answer_key(sheet, task, options)
        data, read_rows = _read_rows(sheet, task, options, rubric, None if tests_judge else key)
        unsupported = data.notes if isinstance(data, RequestSet) else ()
        notes = (*key.assumed, *unsupported, *sheet.unused())
        return cls(options, task, rubric, data, read_rows, sources, prompts, notes)

    def with_task(self, text: str) -> Self:
        if text == self.task.text:
            return self
        reworded = InputFile(name=self.sources["task"].name, hash=digest(text))
        return replace(
            self,
            task=Task(text),
            data=self.read_rows(Task(text)),
            sources=self.sources | {"task": reworded},
            prompts=self.prompts | {"task": Prompt.of(text, own=True)},
        )

    @property
    def needs_writer(self) -> bool:
        return not isinstance(self.data, JudgingSet)

    @property
    def row_ids(self) -> list[str]:
        return list(self.data.rows)[: self.options.limit]

    @property
    def rubrics(self) -> list[Rubric | Unsure]:
        """Each rubric that a row is held to, once. A labelled set has one at most."""
        if isinstance(self.data, LabelledSet):
            found = [self.rubric(language_of(self.task.text))]
        else:
            found = [row.rubric for row in self.data.rows.values()]
        return list({id(each): each for each in found if each}.values())

    @property
    def settings(self) -> dict[str, Setting]:
        """What the manifest records that is particular to this kind of set."""
        data, options = self.data, self.options
        if isinstance(data, LabelledSet):
            labels = ", ".join(data.labels.values())
            return {"labels": labels, "positive": data.positive, "evaluator": options.evaluator}
        # A rubric file that a row names can change while the data does not.
        texts = sorted(set(map(rubric_json, self.rubrics)))
        hashed: dict[str, Setting] = {"rubrics": digest("".join(texts))[:12]} if texts else {}
        if isinstance(data, JudgingSet):
            return hashed | {"with_checks": options.with_checks, "out_of": options.out_of}
        return hashed | ({"answer_key": data.key_digest[:12]} if data.key_digest else {})


def _answer_key(sheet: Sheet, task: Task, options: Options) -> AnswerKey:
    if not (options.positive or options.labels):
        return answer_key(sheet, task)
    if options.reference_column:
        raise BadInputError("eval_labels_and_references")
    return AnswerKey(has_labels=True)


def _read_rows(
    sheet: Sheet, task: Task, options: Options, rubric: DefaultRubric, key: AnswerKey | None
) -> tuple[DataSet, Callable[[Task], DataSet]]:
    """The rows, and a way to read them under another task. A test of the judge has no `key`."""
    if key and key.has_labels:
        data = read_labelled(sheet, task, listed(options.labels or ""), options.positive)
        labels = list(data.labels.values())  # Another task must not change them.
        return data, lambda other: read_labelled(sheet, other, labels, data.positive)
    folder, prompts = Path(options.data).parent, prompts_in_force()

    def read(task: Task) -> DataSet:
        if key:
            return read_requests(sheet, task, folder, rubric, prompts, key.reference)
        data = read_judging(sheet, task, folder, rubric, options.positive, prompts)
        if (out_of := options.out_of) and not data.are_scores_up_to(out_of):
            raise BadInputError("eval_off_the_scale", out_of=out_of)
        if data.kind == "scores" and options.fail_under is not None:
            raise BadInputError("eval_no_rate")
        return data

    return read(task), read
