"""Carries out a run: builds its models, shows its progress, and writes its reports."""

import asyncio
import signal
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NoReturn

import typer

from bot.cli.console import Exit, complain, local_words, print_json, start
from bot.cli.evaluate.comparison import Compared
from bot.cli.evaluate.models import Models, build_models, with_model
from bot.cli.evaluate.page import COMPARISON, comparison_page, report_page
from bot.cli.evaluate.plans import Plan, Sources
from bot.cli.evaluate.rows import spreadsheet
from bot.cli.evaluate.terminal import print_comparison, print_report, progress
from bot.doors.terminal.screen import printable
from bot.settings import Settings
from evaluation.folder import REPORT, Folder, Report
from evaluation.manifest import Manifest, Setting, source
from evaluation.prompt_files import PACKAGED, prompt_files
from evaluation.results import Mark
from evaluation.running import report_of, run_rows, still_to_do
from evaluation.selection import Selection
from evaluation.statistics import rate, reaches
from loop.model import ModelError
from loop.rubric import Rubric
from loop.rubric.parse import Unsure
from loop.types import MAX_ROUNDS, BadInputError

_CONCURRENCY = 4
INTERRUPTED = 130


@dataclass(frozen=True)
class Conduct:
    """How a run is to be carried out."""

    out: Path | None
    concurrency: int | None
    rate: float | None
    fail_under: float | None
    as_json: bool
    rounds: int | None = None
    final_judge: str | None = None
    model: str | None = None
    limit: int | None = None
    repeats: int = 1
    effort: str | None = None

    def __post_init__(self) -> None:
        if self.rounds is not None and not 0 <= self.rounds <= MAX_ROUNDS:
            raise BadInputError("eval_rounds", found=self.rounds, limit=MAX_ROUNDS)
        if self.effort and self.rounds == 0:
            raise BadInputError("eval_effort_when_bare")
        if (least := self.fail_under) and least < 1:  # As a share, it would let anything pass.
            raise BadInputError("eval_fail_under_share", found=least, meant=100 * least)


@dataclass(frozen=True)
class Setup:
    settings: Settings
    models: Models
    concurrency: int


def conduct(plan: Plan, sources: Sources, how: Conduct) -> NoReturn:
    words = local_words()
    try:
        with nullcontext(how.out) if how.out else TemporaryDirectory() as path:
            report = asyncio.run(_carry_out(plan, sources, how, Path(path)))
    except (KeyboardInterrupt, asyncio.CancelledError):
        if how.out:
            complain(words("eval.stopped", path=how.out))
        raise typer.Exit(INTERRUPTED) from None
    if how.as_json:
        print_json(report.model_dump(mode="json"))
    else:
        print_report(words, report)
    if how.out:
        complain(words("eval.written", path=how.out / f"{REPORT}.html"))
        if lost := sum(each.worth_retrying for each in report.details):
            complain(words("eval.retry", count=lost))
    raise typer.Exit(_exit_code(report, how.fail_under))


async def _carry_out(plan: Plan, sources: Sources, how: Conduct, path: Path) -> Report:
    setup = await set_up(plan, how)
    folder = Folder(path, manifest_of(plan, sources, setup, how))
    rubrics = await prosecuted_rubrics(plan, folder, setup.models)
    trial = Selection(plan.start(setup.models, rubrics), list(plan.rows)[: how.limit], how.repeats)
    rows, left = len(trial.ids), len(still_to_do(trial, folder.results(trial.result_type)))
    _stop_on_termination()
    try:
        with progress(local_words(), rows - left, rows) as show:
            await run_rows(trial, folder, setup.concurrency, show)
    finally:
        report = report_of(trial, folder)
        write_reports(report, folder)
    return report


async def set_up(plan: Plan, how: Conduct) -> Setup:
    for note in plan.notes:
        complain(printable(local_words().notice(note)))
    settings = with_model(start(), how.model, as_writer=plan.needs_writer)
    settings = settings.model_copy(update={"effort": how.effort or settings.effort})
    models = await build_models(
        settings, how.rounds, how.final_judge, with_writer=plan.needs_writer
    )
    hosted = settings.writer if plan.needs_writer else settings.judge
    concurrency = how.concurrency or (_CONCURRENCY if hosted else 1)
    return Setup(settings, models.paced(how.rate, concurrency) if how.rate else models, concurrency)


async def prosecuted_rubrics(plan: Plan, folder: Folder, models: Models) -> dict[Unsure, Rubric]:
    """Also prints the warnings of all the plan's rubrics, each once."""
    read = [(each, await folder.understood(each, models.loop)) for each in plan.rubrics]
    warnings = (local_words().notice(each) for _, rubric in read for each in rubric.warnings)
    for warning in dict.fromkeys(warnings):
        complain(printable(warning))
    return {given: rubric for given, rubric in read if isinstance(given, Unsure)}


def _stop_on_termination() -> None:
    """A CI job's time limit ends a run as Ctrl-C does, with a report of the rows so far."""
    if task := asyncio.current_task():
        with suppress(NotImplementedError):  # Windows has no such signal to handle.
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)


def manifest_of(plan: Plan, sources: Sources, setup: Setup, how: Conduct) -> Manifest:
    settings, models = setup.settings, setup.models
    rows = min(len(plan.rows), how.limit or len(plan.rows))
    used: dict[str, Setting] = {
        "temperature": settings.temperature,
        "max_tokens": settings.max_tokens,
        "limit": rows if rows < len(plan.rows) else None,
        "repeats": how.repeats if how.repeats > 1 else None,
    }
    if plan.needs_writer:
        used["rounds"] = 0 if models.bare else models.loop.rounds
        used["effort"] = None if models.bare else settings.effort
    prompts = models.loop.prompts
    files = prompt_files(settings.prompts_dir, prompts)
    return Manifest(
        kind=plan.kind,
        rows=rows * how.repeats,
        rows_hash=plan.rows_hash,
        sources=sources.recorded
        | {"prompts": source(settings.prompts_dir or PACKAGED, prompts.digest)},
        models=models.names(with_writer=plan.needs_writer, with_brief=plan.kind == "generation"),
        settings={**used, **plan.settings},
        version=version("redraft"),
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        prompts=sources.prompts | {f"prompts/{name}": each for name, each in files.items()},
        notes=plan.notes,
    )


def write_reports(report: Report, folder: Folder) -> None:
    words = local_words()
    folder.write(f"{REPORT}.json", report.model_dump_json(indent=2).encode())
    folder.write(f"{REPORT}.csv", spreadsheet(words, report))
    folder.write(f"{REPORT}.html", report_page(words, report).encode())


def _exit_code(report: Report, fail_under: float | None) -> Exit:
    rows = [each for each in report.details if not each.problem]
    if all(each.status is Mark.EVAL_FAILED for each in rows):
        if failure := next((each.failure for each in rows if each.worth_retrying), None):
            raise ModelError(failure)
        return Exit.NOT_PASSED
    if fail_under is None:
        return Exit.PASSED
    # A row without a result is not wrong, but a gate must hold whichever way it would have gone.
    sure = rate(next(iter(each.measures.values()), None) is True for each in rows)
    if reaches(sure, fail_under):
        return Exit.PASSED
    figures = {"sure": sure.count, "rows": sure.of, "percent": sure.percent}
    complain(local_words()("eval.under", **figures, least=fail_under))
    return Exit.NOT_PASSED


def compare_runs(paths: Sequence[Path], page: Path | None, *, as_json: bool) -> None:
    words = local_words()
    if page and page.suffix.lower() not in {".html", ".htm"}:
        raise BadInputError("eval_page_not_html", path=str(page))
    compared = Compared(words, [(str(path), Report.read(path)) for path in paths])
    if as_json:
        for run, each in compared.later:
            found = {"run": run.name, "finding": compared.finding(each)}
            print_json(each.model_dump(mode="json") | found)
    else:
        print_comparison(compared)
    place = page or (paths[-1] if paths[-1].is_dir() else paths[-1].parent) / COMPARISON
    try:
        place.write_bytes(comparison_page(compared).encode())
    except OSError as error:
        refusal = BadInputError(
            "eval_page_unwritable", path=str(place), detail=error.strerror or ""
        )
        if page:
            raise refusal from None
        complain(words.notice(refusal.notice))  # Runs can be compared where nothing may be written.
    else:
        complain(words("eval.compare.written", path=place))
