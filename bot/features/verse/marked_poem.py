"""Sets a poem out with its pattern and its sounds, and marks each fault where it stands."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from bot.core.cards import Block, Span, Style, bold, code, joined, shortened
from prosody import Code, Fault, Line, Report

# Only full-width signs stand over and under Chinese: any other has a width that varies by font.
BLANK, FAULT, ADVICE, EXTRA, MISSING = "\u3000", "＾", "？", "＋", "－"
_FULL_WIDTH = {point: point + 0xFEE0 for point in range(0x21, 0x7F)}
_ACROSS = 12
"""Characters that fit a small phone, beside the line's number."""
LONGEST_LINE = 120


class Cells(NamedTuple):
    """A Chinese line without its glosses and emphasis, and a mark for each character."""

    text: str
    marks: str


def is_chinese(line: Line) -> bool:
    return not line.heard.isascii()


def is_in_columns(report: Report) -> bool:
    return any(line.need.tones for line in report.lines)


def of_line(faults: Sequence[Fault], line: Line) -> list[Fault]:
    return [fault for fault in faults if fault.line == line.number]


def marked_poem(report: Report, lines: Sequence[Line]) -> Block:
    if not is_in_columns(report):
        return joined(_bracketed(report, line) for line in lines)
    rows = "\n".join(row for line in lines for row in _columns(report, line))
    return [Span(text=rows, style=Style.BLOCK)]


def sounds(lines: Sequence[Line]) -> str:
    """Each line with its tones and rhyme groups, or with its stresses and their number."""
    stanzas = (stanza for _, stanza in groupby(lines, key=lambda line: line.stanza))
    return "\n\n".join("\n".join(map(_sounded, stanza)) for stanza in stanzas)


def _sounded(line: Line) -> str:
    text = f"{line.number}. {shortened(line.text, LONGEST_LINE)}"
    heard = line.heard[:LONGEST_LINE]
    if is_chinese(line):
        return f"{text}　{heard}　{rhyme_groups(line)}".rstrip()
    return f"{text}\n    {heard} ({len(line.heard)})"


def rhyme_groups(line: Line) -> str:
    """The group in which the line keeps the rhyme, or else all that its end could be in."""
    return line.need.rhyme if line.need.rhyme in line.groups else "/".join(line.groups)


def cells(report: Report, line: Line) -> Cells:
    typed = enumerate(line.text[:LONGEST_LINE])
    places = [at for at, c in typed if c.isalnum() or "\u2e80" <= c <= "\u2fdf" or c == "□"]
    text = "".join(line.text[at] for at in places).translate(_FULL_WIDTH)
    wanted = len(line.need.tones)
    marks = [BLANK] * max(len(text), wanted)
    for faults, mark in ((report.advice, ADVICE), (report.faults, FAULT)):
        for fault in of_line(faults, line):
            for cell, sign in _marks(fault, places, wanted, mark):
                marks[cell] = sign
    return Cells(text, "".join(marks))


def _columns(report: Report, line: Line) -> Iterator[str]:
    """The tones, the characters under them, and a row of marks if there are any."""
    text, marks = cells(report, line)
    for start in range(0, len(marks), _ACROSS):
        gutters = ("", line.number if start == 0 else "", "")
        for gutter, row in zip(gutters, (line.need.tones, text, marks), strict=True):
            if part := row[start : start + _ACROSS].rstrip():
                yield f"{gutter:>2} {part}"


def _marks(fault: Fault, places: list[int], wanted: int, mark: str) -> list[tuple[int, str]]:
    if fault.code is Code.LINE_TOO_LONG:
        return [(cell, EXTRA) for cell in range(int(fault.values["expected"]), len(places))]
    if fault.code is Code.LINE_TOO_SHORT:
        return [(cell, MISSING) for cell in range(len(places), wanted)]
    if fault.column is None and mark == ADVICE:
        return []  # It is about the whole line.
    start = (fault.column or 1) - 1
    return [(cell, mark) for cell, at in enumerate(places) if 0 <= at - start < len(fault.text)]


def _bracketed(report: Report, line: Line) -> Block:
    """A phone wraps such a line where it likes, so the mark goes around the word, not under it."""
    faults = of_line(report.faults, line)
    text, at = line.text[:LONGEST_LINE] + ("…" if line.text[LONGEST_LINE:] else ""), 0
    spans: list[str | Span] = [f"{line.number}. "]
    for start, length in sorted({(f.column - 1, len(f.text)) for f in faults if f.column}):
        if at <= start < LONGEST_LINE:
            spans += [text[at:start], bold(f"[{text[start : start + length]}]")]
            at = start + length
    wanted: list[str | Span] = [" · ", code(line.pattern)] if line.pattern else []
    return [*spans, text[at:], *wanted, " ✗" if faults else ""]
