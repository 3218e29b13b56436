"""The report as one HTML file. It loads nothing, and its policy allows only its own filter."""

from collections import Counter
from pathlib import Path

from bot.catalogue import Words
from bot.cli.evaluate import rows, summary
from bot.core.cards import shortened
from bot.features.export.templating import base_style, encodable, page_environment
from evaluation.folder import Report
from evaluation.results import Mark
from evaluation.statistics import Rate

_TEMPLATES = Path(__file__).parent / "templates"


def report_page(words: Words, report: Report) -> str:
    environment = page_environment(_TEMPLATES, words)
    environment.filters.update(shortened=shortened)
    environment.tests["rate"] = lambda cell: isinstance(cell, Rate)
    marks = Counter(each.status for each in report.details)
    page = environment.get_template("report.html").render(
        report=report,
        tables=summary,
        rows=rows,
        marks={mark: marks[mark] for mark in Mark if marks[mark]},
        places={each.id: place for place, each in enumerate(report.details, 1)},
        style=base_style() + (_TEMPLATES / "report.css").read_text("utf-8"),
        script=(_TEMPLATES / "report.js").read_text("utf-8"),
    )
    return encodable(page)
