"""Sets a poem out with its pattern, and marks each fault where it stands."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from bot.core.cards import Block, Span, Style, bold, code, joined
from prosody import Code, Fault, Line, Report

# Only full-width signs stand over and under Chinese: any other has a width that varies by font.
_BLANK, _FAULT, _ADVICE, _EXTRA, _MISSING = "\u3000", "＾", "？", "＋", "－"
_FULL_WIDTH = {point: point + 0xFEE0 for point in range(0x21, 0x7F)}
_ACROSS = 12
"""Characters that fit a small phone, beside the line's number."""
_LONGEST_LINE = 120


def is_in_columns(report: Report) -> bool:
    return any(line.need.tones for line in report.lines)


def marked_poem(report: Report, lines: Sequence[Line]) -> Block:
    stanzas = [list(stanza) for _, stanza in groupby(lines, key=lambda line: line.stanza)]
    if not is_in_columns(report):
        return joined((joined(_bracketed(report, line) for line in s) for s in stanzas), "\n\n")
    rows = ("\n".join(row for line in s for row in _columns(report, line)) for s in stanzas)
    return [Span(text="\n\n".join(rows), style=Style.BLOCK)]


def _of(faults: Sequence[Fault], line: Line) -> list[Fault]:
    return [fault for fault in faults if fault.line == line.number]


def _columns(report: Report, line: Line) -> Iterator[str]:
    """The tones, the characters under them, and a row of marks if there are any."""
    places = [at for at, character in enumerate(line.text[:_LONGEST_LINE]) if character.isalnum()]
    text = "".join(line.text[at] for at in places).translate(_FULL_WIDTH)
    marks = [_BLANK] * max(len(text), len(line.pattern))
    for faults, mark in ((report.advice, _ADVICE), (report.faults, _FAULT)):
        for fault in _of(faults, line):
            for cell, sign in _cells(fault, places, len(line.pattern), mark):
                marks[cell] = sign
    for start in range(0, len(marks), _ACROSS):
        gutters = ("", line.number if start == 0 else "", "")
        for gutter, row in zip(gutters, (line.pattern, text, "".join(marks)), strict=True):
            if part := row[start : start + _ACROSS].rstrip():
                yield f"{gutter:>2} {part}"


def _cells(fault: Fault, places: list[int], wanted: int, mark: str) -> list[tuple[int, str]]:
    if fault.code is Code.LINE_TOO_LONG:
        return [(cell, _EXTRA) for cell in range(wanted, len(places))]
    if fault.code is Code.LINE_TOO_SHORT:
        return [(cell, _MISSING) for cell in range(len(places), wanted)]
    start = (fault.column or 1) - 1
    return [(cell, mark) for cell, at in enumerate(places) if 0 <= at - start < len(fault.text)]


def _bracketed(report: Report, line: Line) -> Block:
    """A phone wraps such a line where it likes, so the mark goes around the word, not under it."""
    faults = _of(report.faults, line)
    text, at = line.text[:_LONGEST_LINE] + ("…" if line.text[_LONGEST_LINE:] else ""), 0
    spans: list[str | Span] = [f"{line.number}. "]
    for start, length in sorted({(f.column - 1, len(f.text)) for f in faults if f.column}):
        if at <= start < _LONGEST_LINE:
            spans += [text[at:start], bold(f"[{text[start : start + length]}]")]
            at = start + length
    wanted: list[str | Span] = [" · ", code(line.pattern)] if line.pattern else []
    return [*spans, text[at:], *wanted, " ✗" if faults else ""]
