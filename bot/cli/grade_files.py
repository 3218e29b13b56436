"""Grades a pile of files: whatever goes wrong with one, the others keep their marks."""

import asyncio
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bot.catalogue import Words
from bot.cli.console import Exit, complain, local_words, print_card, print_json, start, tell
from bot.cli.inputs import bytes_of, rubric_of, text_of
from bot.cli.rubric_reading import understood
from bot.core.cards import card_of
from bot.doors.terminal.screen import ProgressLine, printable
from bot.features.export.json_shapes import grade_json, ungraded_json
from bot.features.grading.gradebook import Mark, check_named_text, marks_csv, summary_line
from bot.features.grading.metadata import read_metadata
from bot.features.grading.report import grade_line, report_blocks
from bot.wiring import build_loop
from loop import Loop
from loop.checks import language_of
from loop.limits import check_request
from loop.outcome import Grade
from loop.rubric import Metadata, Rubric
from loop.values import BadInputError, Notice
from loop.verdict import Status

# Few enough for a provider's lowest rate limit.
_AT_ONCE = 4


@dataclass(frozen=True)
class Job:
    files: Sequence[str]
    rubric: str
    task: str
    metadata: str | None
    csv: str | None
    as_json: bool
    correction: str = ""


@dataclass(frozen=True)
class _Paper:
    path: str
    text: str = ""
    refusal: str = ""
    metadata: Metadata | None = None

    @property
    def name(self) -> str:
        """A file's name need not be valid Unicode."""
        return self.path.encode(errors="replace").decode()


async def mark_all(job: Job) -> Exit:
    words = local_words()
    # Bad input is refused before a model is loaded, which can take minutes.
    if job.task:
        check_request(job.task)
    papers = [_read(words, path) for path in job.files]
    texts = [paper.text for paper in papers if paper.text]
    if not texts:
        return Exit.BAD_INPUT
    read = rubric_of(job.rubric, language_of(texts[0]))
    if job.csv:
        _check_destination(job.csv, [*job.files, job.rubric, job.metadata or ""])
    table = (Path(job.metadata).name, bytes_of(job.metadata)) if job.metadata else None
    if table and isinstance(read, Rubric):
        read_metadata(*table, read)

    settings = start()
    loop = await build_loop(settings, tell)
    rubric = await understood(loop, read, job.correction)
    if job.as_json or len(papers) > 1:  # A lone report shows them itself.
        for warning in rubric.warnings:
            tell(warning)
    if table:
        papers = _with_metadata(papers, *table, rubric)
    # A text's time runs while it waits for the model, and the embedded one reads one at a time.
    at_once = min(_AT_ONCE, settings.max_concurrent_calls) if settings.judge else 1
    return _exit_code(await _mark(job, loop, rubric, papers, asyncio.Semaphore(at_once)))


def _read(words: Words, path: str) -> _Paper:
    try:
        text = text_of(path)
        check_named_text(Path(path).name, text)
    except BadInputError as error:
        complain(printable(refusal := words.notice(error.notice)))
        return _Paper(path, refusal=refusal.encode(errors="replace").decode())
    return _Paper(path, text)


def _check_destination(path: str, inputs: Sequence[str]) -> None:
    target = Path(path)
    if target.exists() and any(Path(e).is_file() and target.samefile(e) for e in inputs):
        raise BadInputError("csv_is_input", path=path)
    writable = target if target.exists() else target.parent
    if target.is_dir() or not target.parent.is_dir() or not os.access(writable, os.W_OK):
        raise BadInputError("csv_unwritable", path=path)


def _with_metadata(papers: list[_Paper], name: str, content: bytes, rubric: Rubric) -> list[_Paper]:
    supplied = read_metadata(name, content, rubric)
    papers = [replace(paper, metadata=supplied.of(paper.path)) for paper in papers]
    missing = [paper.name for paper in papers if paper.text and paper.metadata is None]
    if all(paper.metadata is None for paper in papers):
        raise BadInputError("metadata_matches_nothing", name=name, file=Path(missing[0]).name)
    if missing:
        tell(Notice(code="metadata_no_row", values={"name": name, "files": ", ".join(missing)}))
    return papers


async def _mark(
    job: Job, loop: Loop, rubric: Rubric, papers: list[_Paper], slots: asyncio.Semaphore
) -> list[Mark]:
    """Results come out in the order of the files, and the table is written even after Ctrl-C."""

    async def graded(paper: _Paper) -> Grade | None:
        if not paper.text:
            return None
        async with slots:
            return await loop.grade(paper.text, rubric, task=job.task, metadata=paper.metadata)

    words, progress, many = local_words(), ProgressLine(), len(papers) > 1
    tasks = [asyncio.create_task(graded(paper)) for paper in papers]
    marks = [Mark(each.name, problem=each.refusal or words("chat.stopped")) for each in papers]
    try:
        for index, (paper, task) in enumerate(zip(papers, tasks, strict=True)):
            place = f"[{index + 1}/{len(papers)}] {paper.name}"
            progress.show(f"{place} · {words('progress.judging')}")
            grade = await task
            progress.clear()
            if grade:
                marks[index] = Mark(paper.name, grade.verdict)
            if many:
                said = grade_line(words, grade.verdict) if grade else words("grading.skipped")
                complain(printable(f"{place} · {said}"))
            _print(words, job, paper, grade)
    finally:
        progress.clear()
        for task in tasks:
            task.cancel()
        if job.csv and any(mark.verdict for mark in marks):
            _write(job.csv, marks_csv(words, marks))
    if many:
        complain(summary_line(words, marks))
    return marks


def _print(words: Words, job: Job, paper: _Paper, grade: Grade | None) -> None:
    if job.as_json and grade:
        print_json(grade_json(words, paper.name, grade))
    elif job.as_json:
        print_json(ungraded_json(paper.name, paper.refusal))
    elif grade:
        blocks = report_blocks(words, paper.name, grade.rubric, grade.verdict, job.task)
        print_card(card_of(*blocks))
        print(flush=True)


def _write(path: str, content: bytes) -> None:
    try:
        Path(path).write_bytes(content)
    except OSError:
        raise BadInputError("csv_unwritable", path=path) from None


def _exit_code(marks: Sequence[Mark]) -> Exit:
    if any(mark.verdict is None for mark in marks):
        return Exit.BAD_INPUT
    passed = all(mark.verdict and mark.verdict.status is Status.SATISFIED for mark in marks)
    return Exit.PASSED if passed else Exit.NOT_PASSED
