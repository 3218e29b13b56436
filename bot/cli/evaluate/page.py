"""A report or a comparison as one HTML file. It loads nothing, and runs only its own filter."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from bot.catalogue import Words
from bot.cli.evaluate import rows, summary
from bot.cli.evaluate.comparison import ComparedRuns
from bot.core.cards import shortened
from bot.core.templating import base_style, encodable, page_environment
from evaluation.folder import Report
from evaluation.results import Mark
from evaluation.statistics import Rate

COMPARISON = "comparison.html"
_TEMPLATES = Path(__file__).parent / "templates"


def report_page(words: Words, report: Report) -> str:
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
    environment.globals.update(tables=summary, rows=rows)
    page = environment.get_template(template).render(
        style=base_style() + (_TEMPLATES / "report.css").read_text("utf-8"),
        script=(_TEMPLATES / "report.js").read_text("utf-8"),
        **values,
    )
    return encodable(page)
