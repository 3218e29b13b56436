"""Reads the rows of a CSV, TSV, JSON, JSONL or XLSX file, and writes CSV that is safe to open."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from itertools import islice
from typing import Any

from loop.text import parse_json, records, unfenced
from loop.types import MAX_FILE_BYTES, BadInputError, Notice
from redraft.documents.child import in_child
from redraft.documents.contents import Workbook
from redraft.documents.decoding import decode
from redraft.documents.file_types import Kind, is_small_text, packed_kind, sniff

MAX_ROWS = 100_000
_MAX_KEYS = 200
_MAX_TITLE_ROWS = 20
_COLUMN_NAME = re.compile(r"[^\W\d][\w ]{0,24}")
_OPENS_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[{\]"])')
_SURROGATE = re.compile(r"[\ud800-\udfff]")

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_NUMBER = re.compile(r"-\d+(?:\.\d+)?")


@dataclass(frozen=True)
class Row:
    number: int
    """The line or sheet row that it starts on, from 1; in a JSON list, its position."""
    cells: tuple[str, ...]
    """As many as the file has, which may be more or fewer than the header's.

    A JSON value that is not a string is given as JSON, and `null` as an empty string.
    """


@dataclass(frozen=True)
class Table:
    header: tuple[str, ...]
    """As written, but trimmed: a name may be blank, or repeat."""
    rows: tuple[Row, ...]
    """Without the empty ones."""
    titles: tuple[Row, ...] = ()
    """The rows above the header."""
    notes: tuple[Notice, ...] = ()
    """What was left out."""

    def record(self, row: Row) -> dict[str, str]:
        """Its cells by column name, blank where it is short. A second `a` is `a 2`."""
        seen: Counter[str] = Counter()
        record = {}
        for index, name in enumerate(self.header):
            seen[name] += 1
            key = name if seen[name] == 1 else f"{name} {seen[name]}"
            record[key] = row.cells[index] if index < len(row.cells) else ""
        return record

    def is_ragged(self, row: Row) -> bool:
        """Whether it is short of cells, or has text beyond the last column."""
        return len(row.cells) < len(self.header) or any(row.cells[len(self.header) :])


def read_table(
    name: str,
    content: bytes,
    *,
    columns: Collection[str] = (),
    max_rows: int = MAX_ROWS,
    max_bytes: int = MAX_FILE_BYTES,
) -> Table:
    """The file's table; of a workbook, the sheet that has one of `columns`, or the first table.

    The header is the first row that has one of `columns`, in any case, or else the first that is
    about as full as the rows below it.
    """
    kind = sniff(name, content, max_bytes)
    wanted = {column.casefold() for column in columns}
    read = partial(_read, name, content, kind, wanted, max_rows)
    return read() if is_small_text(kind, content) else in_child(name, read)


def _read(name: str, content: bytes, kind: Kind, wanted: set[str], max_rows: int) -> Table:
    if kind is Kind.ZIP and packed_kind(name, content) is Kind.XLSX:
        from redraft.documents.excel import read_workbook

        table = table_in(name, read_workbook(name, content), wanted)
    elif kind is not Kind.TEXT:
        raise BadInputError("file_not_table", name=name)
    elif _OPENS_JSON.match(text := unfenced(decode(name, content))):
        table = _from_json(name, text)
    else:
        rows = islice(_filled(records(name, text)), max_rows + _MAX_TITLE_ROWS + 2)
        table = _under_header(name, list(rows), wanted)
    if len(table.rows) > max_rows:
        raise BadInputError("file_too_many_rows", name=name, limit=max_rows)
    return table


def _filled(numbered: Iterable[tuple[int, list[str]]]) -> Iterator[Row]:
    return (Row(number, tuple(cells)) for number, cells in numbered if "".join(cells).strip())


def table_in(name: str, workbook: Workbook, wanted: set[str]) -> Table:
    found = [list(_filled(enumerate(sheet, 1))) for sheet in workbook.sheets] or [[]]
    rows = max(found, key=lambda each: _table_likeness(each, wanted))
    table = _under_header(name, rows, wanted)
    # A sheet does not store the empty cells at the end of a row.
    width = len(table.header)
    padded = (Row(row.number, row.cells + ("",) * (width - len(row.cells))) for row in table.rows)
    return Table(table.header, tuple(padded), table.titles, workbook.notes)


def _table_likeness(rows: list[Row], wanted: set[str]) -> tuple[bool, bool]:
    """Whether a sheet has a wanted column, and whether it has several: notes have only one."""
    return _named_header(rows, wanted) is not None, any(len(row.cells) > 1 for row in rows)


def _likeliest_header(rows: list[Row]) -> int:
    widths = [sum(bool(cell.strip()) for cell in row.cells) for row in rows[:_MAX_TITLE_ROWS]]
    usual = max(widths, key=lambda width: (width > 1, widths.count(width), width))
    top = next(index for index, width in enumerate(widths) if width * 3 >= usual * 2)
    below = rows[top + 1].cells if top + 1 < len(widths) else ()
    # Names of groups of columns leave gaps, which the row of names below them fills.
    gapped = bool(rows[top].cells[0].strip()) and widths[top] < usual <= len(below)
    return top + (gapped and all(_COLUMN_NAME.fullmatch(cell.strip()) for cell in below))


def _named_header(rows: list[Row], wanted: set[str]) -> int | None:
    for index, row in enumerate(rows[:_MAX_TITLE_ROWS]):
        if wanted & {cell.strip().casefold() for cell in row.cells}:
            return index
    return None


def _under_header(name: str, rows: list[Row], wanted: set[str]) -> Table:
    if not rows:
        raise BadInputError("file_empty", name=name)
    top = _named_header(rows, wanted)
    if top is None:
        top = _likeliest_header(rows)
    header = [cell.strip() for cell in rows[top].cells]
    body = rows[top + 1 :]
    while not header[-1] and not any("".join(row.cells[len(header) - 1 :][:1]) for row in body):
        header.pop()
    return Table(tuple(header), tuple(body), tuple(rows[:top]))


def _from_json(name: str, text: str) -> Table:
    objects = list(_objects(name, text))
    for number, each in objects:
        if not isinstance(each, dict):
            raise BadInputError("file_row_not_object", name=name, line=number)
    keys = tuple(dict.fromkeys(key for _, each in objects for key in each))
    if not keys:
        raise BadInputError("file_empty", name=name)
    if len(keys) > _MAX_KEYS:
        raise BadInputError("file_not_table", name=name)
    rows = (Row(number, tuple(_cell(each.get(key)) for key in keys)) for number, each in objects)
    return Table(tuple(key.strip() for key in keys), tuple(rows))


def _objects(name: str, text: str) -> Iterator[tuple[int, Any]]:
    first = [line.strip() for _, line in islice(_filled_lines(text), 2)]
    if [line[0] for line in first] == ["{", "{"] and not first[0].endswith("["):
        return ((number, parse_json(name, line, number)) for number, line in _filled_lines(text))
    value = parse_json(name, text)
    if isinstance(value, dict):
        lists = [each for each in value.values() if isinstance(each, list)]
        wraps_rows = len(lists) == 1 and lists[0] and all(isinstance(row, dict) for row in lists[0])
        value = lists[0] if wraps_rows and not name.lower().endswith("l") else [value]
    return enumerate(value, 1)


def _filled_lines(text: str) -> Iterator[tuple[int, str]]:
    """One at a time: a list of them would take as much memory as the text."""
    lines = (found[0] for found in re.finditer("^.*", text, re.MULTILINE))
    return ((number, line) for number, line in enumerate(lines, 1) if line.strip())


def _cell(value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    # JSON can spell half of a surrogate pair, which no database or chat will take.
    return "" if value is None else _SURROGATE.sub("?", text)


def write_csv(rows: Iterable[Iterable[object]]) -> bytes:
    """Text that could be taken for a formula gets a leading apostrophe; None is an empty cell."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows([_safe_cell(value) for value in row] for row in rows)
    return buffer.getvalue().encode("utf-8-sig", "replace")


def _safe_cell(value: object) -> str:
    if value is None:
        return ""
    text = f"{value:f}" if isinstance(value, Decimal) else str(value)
    # Where a semicolon is the separator, a spreadsheet starts a new cell after one.
    text = re.sub(r'(?<=;)(?=[ "]{0,8}[=+@-])', "'", text)
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text
