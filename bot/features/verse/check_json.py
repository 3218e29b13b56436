"""The JSON of a check's result, for `redraft check` and the MCP server."""

from collections.abc import Sequence
from typing import Any

import prosody
from bot.catalogue import Words
from bot.features.verse.scansion import faults_of
from loop.checks import as_fault
from loop.types import Fault

Json = dict[str, Any]


def report_json(words: Words, report: prosody.Report) -> Json:
    return result_json(words, report, faults_of(report))


def result_json(words: Words, report: prosody.Report, faults: Sequence[Fault]) -> Json:
    return {
        "form": report.form,
        "passed": not faults,
        "faults": [_fault(words, fault) for fault in faults],
        "variant": report.variant or None,
        "advice": [_fault(words, as_fault(each)) for each in report.advice],
    }


def _fault(words: Words, fault: Fault) -> Json:
    place = fault.model_dump(include={"kind", "line", "column", "text"})
    return place | {"suggestions": list(fault.suggestions)} | {"message": words.fault(fault)}
