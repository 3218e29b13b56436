"""The cells of an Excel workbook, as text."""

import io
import re
from collections.abc import Iterator
from datetime import datetime, time
from typing import Any

import openpyxl

from loop.types import MEGABYTE, BadInputError
from redraft.documents.contents import Workbook, notes_on
from redraft.documents.file_types import MAX_UNPACKED_BYTES

_MAX_COLUMNS = 1000
# A sheet can place one cell a million rows down, at no cost in bytes.
_MAX_CELLS = 5_000_000
_HIDDEN = re.compile(rb"""<(?:\w+:)?(row|col)(?= )([^<>]*?\bhidden=["'](?:1|true)["'][^<>]*)""")
_PLACE = re.compile(rb"""\b(r|min|max)=["'](\d+)""")


def read_workbook(name: str, content: bytes) -> Workbook:
    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    sheets = []
    hidden = 0
    for sheet in book:
        if sheet.sheet_state != "visible":
            continue
        rows = list(_rows(name, sheet))
        hidden += _leave_out_hidden(sheet, rows)
        sheets.append(rows)
    # One long string can fill any number of cells, at no cost in bytes.
    if sum(len(cell) for rows in sheets for row in rows for cell in row) > MAX_UNPACKED_BYTES:
        raise BadInputError(
            "file_unpacks_too_large", name=name, limit=MAX_UNPACKED_BYTES // MEGABYTE
        )
    return Workbook([rows for rows in sheets if any(rows)], notes_on(name, file_hidden_rows=hidden))


def _rows(name: str, sheet: Any) -> Iterator[list[str]]:
    # Some programs write a wrong size, and openpyxl would drop what lies outside it.
    sheet.reset_dimensions()
    seen = 0
    for row in sheet.iter_rows():
        seen += len(row) + 4
        cells = _trimmed([_shown(cell) for cell in row])
        if seen > _MAX_CELLS or len(cells) > _MAX_COLUMNS:
            raise BadInputError(
                "file_sheet_too_large", name=name, columns=_MAX_COLUMNS, cells=_MAX_CELLS
            )
        yield cells


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _leave_out_hidden(sheet: Any, rows: list[list[str]]) -> int:
    """Empty the hidden rows, take out the hidden columns, and count those that held anything."""
    # openpyxl tells what is hidden only of a sheet loaded whole, which takes far more memory.
    with sheet._get_source() as source:
        tags = _HIDDEN.findall(source.read())
    left_out = 0
    columns: set[int] = set()
    for tag, attributes in tags:
        place = {key: int(value) for key, value in _PLACE.findall(attributes)}
        if tag == b"col":
            columns.update(range(place[b"min"] - 1, min(place[b"max"], _MAX_COLUMNS)))
        elif 0 < (number := place.get(b"r", 0)) <= len(rows):
            left_out += bool(rows[number - 1])
            rows[number - 1] = []
    if not columns:
        return left_out
    filled = {at for row in rows for at, cell in enumerate(row) if cell}
    rows[:] = [_trimmed([cell for at, cell in enumerate(row) if at not in columns]) for row in rows]
    return left_out + len(filled & columns)


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return f"{value * 100:.15g}%" if "%" in (cell.number_format or "") else f"{value:.15g}"
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return str(value).replace("_x000D_", "")
