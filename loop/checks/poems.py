"""Checks several poems in one text, as one report whose lines are numbered throughout."""

import re
from dataclasses import replace
from statistics import fmean

import prosody
from prosody import FaultKind, Report

_BLOCK = re.compile(r"\S.*(?:\n[^\S\n]*\S.*)*")
_ROW = re.compile(r"\S.*")
_OPENS_A_POEM = re.compile(r"#|\*\*|[《【]|其[一二三四五六七八九十]|(?:\d{1,2}|[IVX]{1,4})[.)、]")
_MOST_UNITS = 200


def check_poems(text: str, form: str, wanted: int) -> tuple[Report, int]:
    """The report on all the poems, and how many there are."""
    found = _poems(text, form, _BLOCK, wanted)
    if len(found) < max(wanted, 2) and len(by_row := _poems(text, form, _ROW, wanted)) > len(found):
        # With no blank line between them, only poems that are whole show where one ends.
        found = by_row if all(_is_whole(report) for _, report in by_row) else found
    return (_joined(found), len(found)) if found else (prosody.check(text, form), 0)


def _poems(text: str, form: str, unit: re.Pattern[str], wanted: int) -> list[tuple[int, Report]]:
    """Each poem with its place in the text. One grows until it has the lines of its form."""
    pattern, units = prosody.pattern(form), list(unit.finditer(text))[:_MOST_UNITS]
    length = len(pattern.lines) if pattern else 0
    found: list[tuple[int, Report]] = []
    start = None
    for this, following in zip(units, [*units[1:], None], strict=True):
        start = this.start() if start is None else start
        report = prosody.check(text[start : this.end()], form)
        count = len(report.lines)
        is_last_stanza = following is None or bool(_OPENS_A_POEM.match(following[0]))
        is_nearly_long = unit is _BLOCK and length and count >= length - 1 and count > 1
        if _is_whole(report) or is_nearly_long or (is_last_stanza and count > max(1, length / 2)):
            # Once there are enough, what does not look like one more is a note on them.
            if _is_whole(report) or len(found) < (wanted or len(units)):
                found.append((start, report))
            start = None
    return found


def _is_whole(report: Report) -> bool:
    broken = any(fault.kind is FaultKind.STRUCTURE for fault in report.faults)
    return bool(report.lines) and not broken


def _joined(poems: list[tuple[int, Report]]) -> Report:
    whole = replace(poems[0][1], lines=(), faults=(), advice=(), parallel=())
    for start, report in poems:
        above = len(whole.lines)
        lines = tuple(
            replace(
                each, number=each.number + above, start=each.start + start, end=each.end + start
            )
            for each in report.lines
        )
        whole = replace(
            whole,
            lines=whole.lines + lines,
            faults=whole.faults + tuple(_moved(each, above) for each in report.faults),
            advice=whole.advice + tuple(_moved(each, above) for each in report.advice),
            parallel=whole.parallel + tuple((a + above, b + above) for a, b in report.parallel),
        )
    everywhere = [each for each in whole.shares if all(each in r.shares for _, r in poems)]
    return replace(
        whole, shares={each: fmean(r.shares[each] for _, r in poems) for each in everywhere}
    )


def _moved(fault: prosody.Fault, above: int) -> prosody.Fault:
    values = dict(fault.values)
    if "source" in values:
        values["source"] = int(values["source"]) + above
    return replace(fault, line=fault.line and fault.line + above, values=values)
