"""Telegram has no tables: a narrow one becomes a fixed-width grid, a wide one a list of records."""

import re

from rich.cells import cell_len

from bot.doors.telegram.render.markdown.inline import read_inline
from bot.doors.telegram.render.runs import Kind, Mark, Run, joined, marked, text_of

DIVIDER = re.compile(r"(?=[^|]*+\|)(?=[^-]*+-)[-|: \t]++")

_PHONE_COLUMNS = 34
_LONGEST_LABEL = 60
"""A record repeats every label, so long ones would bury the values."""
_GAP = "  "

_Row = list[list[Run]]


def read_table(lines: list[str]) -> list[Run]:
    header, *body = rows = [_row(line) for line in (lines[0], *lines[2:])]
    dividers = _cells(lines[1])
    if body and all(len(row) == len(dividers) for row in rows):
        widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
        narrow = sum(widths) + len(_GAP) * (len(widths) - 1) <= _PHONE_COLUMNS
        if narrow and all(_fits_a_grid(cell) for row in rows for cell in row):
            return _grid(rows, widths, dividers)
        if max(map(_width, header)) <= _LONGEST_LABEL:
            return joined((_record(header, row) for row in body), "\n\n")
    # With uneven rows there is no telling which value belongs to which column.
    return joined(map(read_inline, lines), "\n")


def _cells(line: str) -> list[str]:
    cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
    return [cell.strip().replace(r"\|", "|") for cell in (cells if cells[-1] else cells[:-1])]


def _row(line: str) -> _Row:
    return [[_with_breaks(run) for run in read_inline(cell)] for cell in _cells(line)]


def _with_breaks(run: Run) -> Run:
    return run if run.has(Kind.CODE) else Run(re.sub(r"<br ?/?>", "\n", run.text), run.marks)


def _width(cell: list[Run]) -> int:
    return cell_len(text_of(cell))


def _fits_a_grid(cell: list[Run]) -> bool:
    """A grid is plain text, where a link would lose its address and a deletion its meaning."""
    return not any(run.has(Kind.LINK, Kind.STRUCK) or "\n" in run.text for run in cell)


def _grid(rows: list[_Row], widths: list[int], dividers: list[str]) -> list[Run]:
    lines = [_GAP.join(map(_padded, row, widths, dividers)).rstrip() for row in rows]
    lines.insert(1, _GAP.join("-" * width for width in widths))
    return marked([Run("\n".join(lines))], Mark(Kind.BLOCK))


def _padded(cell: list[Run], width: int, divider: str) -> str:
    padding = " " * (width - _width(cell))
    flush_right = divider.endswith(":") and not divider.startswith(":")
    return padding + text_of(cell) if flush_right else text_of(cell) + padding


def _record(header: _Row, row: _Row) -> list[Run]:
    first, *rest = map(_labelled, header, row)
    return joined([marked(first, Mark(Kind.BOLD)), *rest], "\n")


def _labelled(label: list[Run], value: list[Run]) -> list[Run]:
    name = text_of(label)
    if not name:
        return value
    return [*label, Run("：" if cell_len(name[-1]) > 1 else ": "), *value]
