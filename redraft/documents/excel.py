"""The cells of an Excel workbook, as text."""

import io
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from typing import Any

import openpyxl

from loop.values import BadInputError

_MAX_COLUMNS = 1000
# A sheet can place one cell a million rows down, at no cost in bytes.
_MAX_CELLS = 5_000_000


def sheets(name: str, content: bytes) -> list[list[list[str]]]:
    """The rows of each visible sheet that has any text, from the sheet's first row."""
    try:
        with warnings.catch_warnings(action="ignore"):
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            found = [list(_rows(name, each)) for each in book if each.sheet_state == "visible"]
    except BadInputError:
        raise
    except Exception as error:  # openpyxl lets out whatever its parsers raise.
        raise BadInputError("file_damaged", name=name) from error
    return [rows for rows in found if any(rows)]


def _rows(name: str, sheet: Any) -> Iterator[list[str]]:
    # Some programs write a wrong size, and openpyxl would drop what lies outside it.
    sheet.reset_dimensions()
    seen = 0
    for row in sheet.iter_rows():
        seen += len(row) + 4
        if seen > _MAX_CELLS:
            raise BadInputError(
                "file_sheet_too_large", name=name, columns=_MAX_COLUMNS, cells=_MAX_CELLS
            )
        cells = [_shown(cell) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if len(cells) > _MAX_COLUMNS:
            raise BadInputError(
                "file_sheet_too_large", name=name, columns=_MAX_COLUMNS, cells=_MAX_CELLS
            )
        yield cells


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
