"""A run from start to exit code: models, folder, progress, reports."""

import asyncio
import signal
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NoReturn

import typer

import prompts
from bot.cli.console import Exit, complain, local_words, print_json, start
from bot.cli.evaluate.models import Models, build_models
from bot.cli.evaluate.page import report_page
from bot.cli.evaluate.plans import Plan, Sources
from bot.cli.evaluate.rows import spreadsheet
from bot.cli.evaluate.terminal import print_report, progress
from bot.settings import Settings
from evaluation.folder import REPORT, Folder, Report
from evaluation.manifest import Manifest, Setting, source
from evaluation.results import Mark, Trial
from evaluation.running import report_of, run_rows, still_to_do
from evaluation.statistics import rate, reaches
from loop.model import ModelError
from loop.rubric.parse import Unsure
from loop.values import BadInputError

_CONCURRENCY = 4
_INTERRUPTED = 130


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


def conduct(plan: Plan, sources: Sources, how: Conduct) -> NoReturn:
    if how.fail_under and how.fail_under < 1:  # Meant as a share, it would let anything pass.
        raise BadInputError(
            "eval_fail_under_share", found=how.fail_under, meant=100 * how.fail_under
        )
    words = local_words()
    try:
        with nullcontext(how.out) if how.out else TemporaryDirectory() as path:
            report = asyncio.run(_carry_out(plan, sources, how, Path(path)))
    except (KeyboardInterrupt, asyncio.CancelledError):
        if how.out:
            complain(words("eval.stopped", path=how.out))
        raise typer.Exit(_INTERRUPTED) from None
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
    settings = start()
    models = await build_models(
        settings, how.rounds, how.final_judge, with_writer=plan.needs_writer
    )
    folder = Folder(path, _manifest(plan, sources, settings, models))
    hosted = settings.writer if plan.needs_writer else settings.judge
    concurrency = how.concurrency or (_CONCURRENCY if hosted else 1)
    if how.rate:
        models = models.paced(how.rate, concurrency)
    unsure = [each for each in plan.rubrics if isinstance(each, Unsure)]
    trial = plan.start(
        models, {each: await folder.understood(each, models.loop) for each in unsure}
    )
    left = len(still_to_do(trial, folder.results(trial.result_type)))
    _stop_on_termination()
    try:
        with progress(local_words(), plan.rows - left, plan.rows) as show:
            await run_rows(trial, folder, concurrency, show)
    finally:
        report = _write_reports(trial, folder)
    return report


def _stop_on_termination() -> None:
    """A CI job's time limit ends a run as Ctrl-C does, with a report of the rows so far."""
    if task := asyncio.current_task():
        with suppress(NotImplementedError):  # Windows has no such signal to handle.
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)


def _manifest(plan: Plan, sources: Sources, settings: Settings, models: Models) -> Manifest:
    used: dict[str, Setting] = {
        "temperature": settings.temperature,
        "max_tokens": settings.max_tokens,
    }
    if plan.needs_writer:
        used["rounds"] = 0 if models.bare else models.loop.rounds
    folder = settings.prompts_dir or Path(prompts.__file__).parent
    return Manifest(
        kind=plan.kind,
        rows=plan.rows,
        rows_hash=plan.rows_hash,
        sources=sources.recorded | {"prompts": source(folder, models.loop.prompts.digest)},
        models=models.names(plan.needs_writer),
        settings={**used, **plan.settings},
        version=version("redraft"),
        started=datetime.now(UTC).isoformat(timespec="seconds"),
    )


def _write_reports(trial: Trial[Any], folder: Folder) -> Report:
    report, words = report_of(trial, folder), local_words()
    folder.write(f"{REPORT}.json", report.model_dump_json(indent=2).encode())
    folder.write(f"{REPORT}.csv", spreadsheet(words, report))
    folder.write(f"{REPORT}.html", report_page(words, report).encode())
    return report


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
