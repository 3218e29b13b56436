"""`redraft eval run`, `judge` and `compare`, from their inputs to their files and exit code."""

import asyncio
import signal
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NoReturn

import typer

from bot.cli.console import Exit, complain, local_words, print_json
from bot.cli.evaluate.comparison import ComparedRuns
from bot.cli.evaluate.files import (
    COMPARISON,
    comparison_page,
    write_reports,
)
from bot.cli.evaluate.inputs import Inputs
from bot.cli.evaluate.setup import set_up
from bot.cli.evaluate.terminal import print_comparison, print_report, progress
from evaluation.folder import REPORT, Folder, Report
from evaluation.results import Mark
from evaluation.running import ChosenRows, report_of, run_rows, still_to_do
from evaluation.statistics import rate, reaches
from loop.model import ModelError
from loop.types import BadInputError


def run_set(inputs: Inputs) -> NoReturn:
    words, options = local_words(), inputs.options
    try:
        with nullcontext(options.out) if options.out else TemporaryDirectory() as path:
            report = asyncio.run(_run(inputs, Path(path)))
    except (KeyboardInterrupt, asyncio.CancelledError):
        if options.out:
            complain(words("eval.stopped", path=options.out))
        raise typer.Exit(Exit.INTERRUPTED) from None
    if options.as_json:
        print_json(report.model_dump(mode="json"))
    else:
        print_report(words, report)
    if options.out:
        complain(words("eval.written", path=options.out / f"{REPORT}.html"))
        if lost := sum(each.worth_retrying for each in report.details):
            complain(words("eval.retry", count=lost))
    raise typer.Exit(_exit_code(report, options.fail_under))


async def _run(inputs: Inputs, path: Path) -> Report:
    setup = await set_up(inputs)
    folder = Folder(path, setup.manifest())
    whole = setup.trial(await setup.read_rubrics(folder))
    trial = ChosenRows(whole, inputs.row_ids, inputs.options.repeats)
    rows, left = len(trial.ids), len(still_to_do(trial, folder.results(trial.result_type)))
    _stop_on_termination()
    try:
        with progress(local_words(), rows - left, rows) as show:
            await run_rows(trial, folder, setup.concurrency, show)
    finally:
        report = report_of(trial, folder)
        write_reports(report, folder)
    return report


def _stop_on_termination() -> None:
    """A CI job's time limit ends a run as Ctrl-C does, with a report of the rows so far."""
    if task := asyncio.current_task():
        with suppress(NotImplementedError):  # Windows has no such signal to handle.
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)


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
    compared = ComparedRuns(words, [(str(path), Report.read(path)) for path in paths])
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
