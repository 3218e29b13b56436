"""A run's JSON, CSV and HTML files, and a comparison's page. No page loads anything."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from bot.catalogue import Words
from bot.cli.console import local_words
from bot.cli.evaluate import summary
from bot.cli.evaluate.comparison import ComparedRuns
from bot.cli.evaluate.summary import criterion_name
from bot.core.cards import shortened
from bot.core.templating import base_style, encodable, page_environment
from evaluation.folder import REPORT, Folder, Report
from evaluation.generation.summary import Assessment, GenerationResult
from evaluation.judging.summary import JudgingResult
from evaluation.labelled.summary import LabelledResult
from evaluation.results import Mark, Result
from evaluation.statistics import Rate
from redraft.documents import write_csv

COMPARISON = "comparison.html"
_TEMPLATES = Path(__file__).parent / "templates"
Fields = dict[str, str | float | None]

_HEADING = 90
"""The characters of its input that head a row on the page."""
_GIVEN = ("input", "expected", "reference", "text")


def write_reports(report: Report, folder: Folder) -> None:
    words = local_words()
    folder.write(f"{REPORT}.json", report.model_dump_json(indent=2).encode())
    folder.write(f"{REPORT}.csv", _spreadsheet(words, report))
    folder.write(f"{REPORT}.html", _report_page(words, report).encode())


def _report_page(words: Words, report: Report) -> str:
    marks = Counter(each.status for each in report.details)
    return _page(
        words,
        "report.html",
        report=report,
        marks={mark: marks[mark] for mark in Mark if marks[mark]},
        places={each.id: place for place, each in enumerate(report.details, 1)},
    )


def comparison_page(
    compared: ComparedRuns, conclusion: Sequence[str] = (), finding: str = ""
) -> str:
    """`conclusion` and `finding` stand in place of the comparison's own."""
    moves = Counter(move for row in compared.rows for move in row.moves)
    said = {"conclusion": conclusion, "finding": finding}
    return _page(compared.words, "comparison.html", all=compared, moves=moves, **said)


def _page(words: Words, template: str, **values: object) -> str:
    environment = page_environment(_TEMPLATES, words)
    environment.filters.update(shortened=shortened)
    environment.tests["rate"] = lambda cell: isinstance(cell, Rate)
    environment.globals.update(
        tables=summary, fields=_fields, given=_given, output=_output, heading=_HEADING
    )
    page = environment.get_template(template).render(
        style=base_style() + (_TEMPLATES / "report.css").read_text("utf-8"),
        script=(_TEMPLATES / "report.js").read_text("utf-8"),
        **values,
    )
    return encodable(page)


def _fields(words: Words, result: Result) -> Fields:
    """What is shown of a row, by names that the catalogues word under `eval.field`."""
    shown: Fields = {"input": result.input}
    if isinstance(result, LabelledResult):
        shown |= _of_labelled(result)
    elif isinstance(result, GenerationResult):
        shown |= _of_text(words, "first", result.first) | _of_text(words, "final", result.final)
        shown["rounds"] = result.rounds or None
    elif isinstance(result, JudgingResult):
        shown |= _of_judging(words, result)
    failure = words.failure(result.failure) if result.failure else None
    shown["error"] = words.notice(result.problem) if result.problem else failure
    if isinstance(result, GenerationResult):
        shown["reference"] = "\n".join(result.references)
        brief = result.brief
        shown["brief"] = ", ".join(filter(None, (brief.intent, brief.form))) if brief else ""
        shown["unchecked"] = ", ".join(result.unchecked)
    return shown


def _output(words: Words, result: Result) -> Fields:
    """The fields of a row that can differ between runs, such as the reply."""
    shared = (*_GIVEN, "first", "final_status")
    found = _fields(words, result).items()
    return {
        name: each for name, each in found if each not in (None, "") and not name.startswith(shared)
    }


def _given(words: Words, result: Result) -> Fields:
    """The fields that all runs of a row share, without an input that its heading shows whole."""
    is_whole = shortened(result.input, _HEADING) == result.input
    found = (_fields(words, result) | ({"input": ""} if is_whole else {})).items()
    return {name: each for name, each in found if each and name.startswith(_GIVEN)}


def _spreadsheet(words: Words, report: Report) -> bytes:
    rows = [
        {"id": each.id, "status": each.status}
        | _fields(words, each)
        | dict(each.usage + each.rating_usage)
        for each in report.details
    ]
    return write_csv([rows[0] if rows else ("id", "status"), *(row.values() for row in rows)])


def _of_labelled(result: LabelledResult) -> Fields:
    details = [f"{'✓' if passed else '✗'} {name}" for name, passed in result.details.items()]
    return {
        "expected": result.expected,
        "predicted": result.predicted,
        "reason": result.reason,
        "details": "\n".join(details),
        "analysis": result.analysis,
        "reply": "" if result.predicted else result.reply,
    }


def _of_text(words: Words, which: str, rated: Assessment | None) -> Fields:
    if rated is None:
        return dict.fromkeys([which, f"{which}_status", f"{which}_score", f"{which}_findings"])
    gaps = [
        f"{criterion_name(words, each.name)}: {each.gap}" for each in rated.criteria if each.gap
    ]
    return {
        which: rated.text,
        f"{which}_status": {True: "PASS", False: "FAIL", None: None}[rated.passed],
        f"{which}_score": rated.score,
        f"{which}_findings": "\n".join([*map(words.fault, rated.faults), *gaps]),
    }


def _of_judging(words: Words, result: JudgingResult) -> Fields:
    shown: Fields = {"expected": result.expected, "predicted": result.predicted}
    for place, text in enumerate(result.texts):
        suffix = f"_{place + 1}" if len(result.texts) > 1 else ""
        shown[f"text{suffix}"] = "" if text == result.input else text
        shown[f"score{suffix}"] = result.scores[place] if result.scores else None
        shown[f"reasoning{suffix}"] = result.reasoning[place] if result.reasoning else ""
    shown["faults"] = "\n".join(map(words.fault, result.faults))
    return shown | {"invented_quotes": result.invented_quotes or None}
