"""`redraft grade`: whatever goes wrong with one text, the others keep their marks."""

import asyncio
import os
from collections import deque
from collections.abc import Generator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO

from bot.catalogue import Words
from bot.cli.console import Exit, complain, local_words, print_card, print_json, start, tell
from bot.cli.inputs import bytes_of, rubric_of
from bot.cli.metadata import read_metadata
from bot.cli.submissions import Submission, read_submissions
from bot.core.cards import card_of
from bot.doors.terminal.screen import ProgressLine, printable
from bot.features.export.json_shapes import mark_json
from bot.features.grading.class_view import ClassView
from bot.features.grading.grade_kind import transcribed
from bot.features.grading.gradebook import Gradebook
from bot.features.grading.intake import check_hand_in
from bot.features.grading.marks import Earlier, Mark, Paper
from bot.features.grading.pupil_pages import PageZip
from bot.features.grading.report import grade_line, report_blocks
from bot.wiring import build_loop
from loop import Loop
from loop.calls import run_plainly
from loop.checks import language_of
from loop.model import Usage
from loop.plan import ALTERNATIVES, with_choice
from loop.records import Brief, Status
from loop.rubric import PLAIN, Rubric, with_warnings
from loop.rubric.parse import Unsure
from loop.types import BadInputError, Notice, check_request

# Few enough for a provider's lowest rate limit.
_AT_ONCE = 4
_AHEAD = 16


@dataclass(frozen=True)
class Job:
    files: Sequence[str]
    rubric: str
    task: str
    metadata: str | None
    csv: str | None
    as_json: bool
    correction: str = ""
    pages: str | None = None


@dataclass
class _Marker:
    loop: Loop
    rubric: Rubric
    task: str
    slots: asyncio.Semaphore
    understood: Brief | None = None
    reading: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def read_task(self) -> Usage:
        """The first text pays for the reading. If that fails, the next one tries again."""
        async with self.reading:
            if not self.task or (self.understood and not self.understood.failure):
                return Usage()
            read = await self.loop.read(self.task, rubric=PLAIN, assignment=self.task)
            self.understood = read.brief
            return read.usage

    async def mark(self, submission: Submission) -> tuple[Mark, Usage]:
        paper = Paper(name=submission.path, author=submission.author, assignment=self.task)
        if submission.refusal:
            return Mark(paper, problem=submission.refusal), Usage()
        async with self.slots:
            found, calls = await transcribed(submission.load(), self.loop, run_plainly, None)
            usage = sum((call.usage for call in calls), Usage())
            try:
                check_hand_in(found)
            except BadInputError as error:
                words = local_words()
                cause = words.failure(found.failure) if found.failure else ""
                complain(printable(problem := f"{words.notice(error.notice)} {cause}".strip()))
                return Mark(paper, problem=problem), usage
            usage += await self.read_task()
            grade = await self.loop.grade(
                found.text,
                self.rubric,
                task=self.task,
                metadata=submission.metadata,
                understood=self.understood,
                proofread=True,
            )
        author = found.author or grade.verdict.author
        read = {"author": author, "transcribed": found.transcribed, "notes": found.notes}
        mark = Mark(paper.model_copy(update=read), found.text, grade.rubric, grade.verdict)
        return mark, usage + grade.usage


async def mark_all(job: Job) -> Exit:
    with TemporaryFile() as spool:
        # Bad input is refused before a model is loaded, which can take minutes.
        if job.task:
            check_request(job.task)
        submissions = read_submissions(
            job.files, spool, [job.rubric, job.metadata, job.csv, job.pages]
        )
        first = next((each for each in submissions if not each.refusal), None)
        if first is None:
            return Exit.BAD_INPUT
        text = first.load().text
        read = rubric_of(job.rubric, language_of(text) if text else local_words().language)
        inputs = [*job.files, job.rubric, job.metadata or ""]
        for destination in filter(None, [job.csv, job.pages]):
            _check_destination(destination, inputs)
        table = (Path(job.metadata).name, bytes_of(job.metadata)) if job.metadata else None
        if table and isinstance(read, Rubric):
            read_metadata(*table, read)

        settings = start()
        loop = await build_loop(settings, tell)
        rubric = await settled_rubric(loop, read, job.correction)
        if job.as_json or len(submissions) > 1:  # A lone report shows them itself.
            tell(*rubric.warnings)
        if table:
            submissions = _with_metadata(submissions, *table, rubric)
        # A text's time runs while it waits for the model, and the embedded one reads one at a time.
        at_once = min(_AT_ONCE, settings.max_concurrent_calls) if settings.judge else 1
        marker = _Marker(loop, rubric, job.task, asyncio.Semaphore(at_once))
        return await _mark(job, marker, submissions)


def _check_destination(path: str, inputs: Sequence[str]) -> None:
    target = Path(path)
    if target.exists() and any(Path(e).is_file() and target.samefile(e) for e in inputs):
        raise BadInputError("csv_is_input", path=path)
    writable = target if target.exists() else target.parent
    if target.is_dir() or not target.parent.is_dir() or not os.access(writable, os.W_OK):
        raise BadInputError("csv_unwritable", path=path)


def _with_metadata(
    submissions: list[Submission], name: str, content: bytes, rubric: Rubric
) -> list[Submission]:
    supplied = read_metadata(name, content, rubric)
    submissions = [
        replace(each, metadata=supplied.of(each.path, *each.names)) for each in submissions
    ]
    missing = [each.path for each in submissions if not each.refusal and each.metadata is None]
    if all(each.metadata is None for each in submissions):
        raise BadInputError("metadata_matches_nothing", name=name, file=Path(missing[0]).name)
    if missing:
        tell(Notice(code="metadata_no_row", values={"name": name, "files": ", ".join(missing)}))
    return submissions


def _started(
    marker: _Marker, submissions: list[Submission]
) -> Generator[asyncio.Task[tuple[Mark, Usage]], None, None]:
    """Start marking in order, only a few ahead, so that marks do not heap up behind a slow one."""
    tasks: deque[asyncio.Task[tuple[Mark, Usage]]] = deque()
    try:
        for submission in submissions:
            tasks.append(asyncio.create_task(marker.mark(submission)))
            if len(tasks) > _AHEAD:
                yield tasks.popleft()
        while tasks:
            yield tasks.popleft()
    finally:
        for task in tasks:
            task.cancel()


async def _mark(job: Job, marker: _Marker, submissions: list[Submission]) -> Exit:
    """Results come out in the order of the files, and the files are written even after Ctrl-C."""
    words, progress, many = local_words(), ProgressLine(), len(submissions) > 1
    view, book, done, exit_code = ClassView(words), Gradebook(words), 0, Exit.PASSED
    replaced: dict[str, Earlier] = {}
    with ExitStack() as stack:
        stack.callback(progress.clear)
        outputs: list[ClassView | Gradebook | PageZip] = [view, book]
        if job.pages:
            zipped = stack.enter_context(_opened(job.pages))
            outputs.append(stack.enter_context(closing(PageZip(words, zipped))))
        try:
            for submission, task in zip(
                submissions,
                stack.enter_context(closing(_started(marker, submissions))),
                strict=True,
            ):
                place = f"[{done + 1}/{len(submissions)}] {submission.path}"
                progress.show(f"{place} · {words('progress.judging')}")
                mark, usage = await task
                progress.clear()
                if earlier := replaced.pop(submission.path, None):
                    paper = mark.paper.model_copy(update={"earlier": earlier, "replaces": True})
                    mark = replace(mark, paper=paper)
                if submission.replaced_by:
                    replaced[submission.replaced_by] = Earlier(text=mark.text, score=mark.final)
                for output in [] if submission.replaced_by else outputs:
                    output.add(mark)
                done, exit_code = done + 1, max(exit_code, _exit_code(mark))
                if many:
                    complain(printable(f"{place} · {grade_line(words, mark)}"))
                _print(words, job, mark, usage)
        finally:
            for left in submissions[done:]:
                book.add(Mark(Paper(name=left.path), problem=left.refusal or words("chat.stopped")))
            if job.csv and book.has_verdicts:
                with _opened(job.csv) as table:
                    table.write(book.csv())
    if many:
        complain(printable(card_of([""], *view.blocks(), [view.summary_line()]).text))
    return exit_code


def _print(words: Words, job: Job, mark: Mark, usage: Usage) -> None:
    if job.as_json:
        print_json(mark_json(words, mark, usage))
    elif mark.verdict:
        print_card(card_of(*report_blocks(words, mark)))
        print(flush=True)


def _opened(path: str) -> BinaryIO:
    try:
        return Path(path).open("wb")
    except OSError:
        raise BadInputError("csv_unwritable", path=path) from None


def _exit_code(mark: Mark) -> Exit:
    if mark.verdict is None:
        return Exit.BAD_INPUT
    only_rated = mark.status == "scored" and mark.verdict.score is None
    return Exit.PASSED if only_rated or mark.verdict.status is Status.SATISFIED else Exit.NOT_PASSED


async def settled_rubric(loop: Loop, read: Rubric | Unsure, correction: str) -> Rubric:
    """Have a model read a rubric that code could not, and apply the user's `correction`.

    Where the text holds several rubrics, `correction` says which to use.
    """
    if isinstance(read, Unsure):
        try:
            read = await _prosecuted(loop, read, read.text)
        except BadInputError as error:
            if error.notice.code != ALTERNATIVES or not correction:
                raise
            assert isinstance(read, Unsure)
            return await _prosecuted(loop, read, with_choice(loop.prompts, read.text, correction))
    if correction:
        return (await loop.amend(read, correction)).rubric
    return read


async def _prosecuted(loop: Loop, read: Unsure, text: str) -> Rubric:
    return with_warnings((await loop.prosecute(text)).rubric, read.warnings)
