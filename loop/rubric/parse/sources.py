"""Reads what a user has said is a rubric: pasted, or in a file."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from loop.rubric.figures import length_in_words
from loop.rubric.model import Rubric
from loop.rubric.parse.accounting import unaccounted
from loop.rubric.parse.assembly import assemble
from loop.rubric.parse.doubts import speaks_of_points
from loop.rubric.parse.entries import has_points
from loop.rubric.parse.headers import names_columns
from loop.rubric.parse.lines import Line, row_line, sentences, split_lines
from loop.rubric.parse.outline import is_title, read_outline
from loop.rubric.parse.sketch import DoubtError, Unsure
from loop.rubric.parse.structured import read_document
from loop.rubric.validation import check_size
from loop.text.delimited import ending, records
from loop.text.json_yaml import parse_json, parse_yaml, unfenced
from loop.types import BadInputError

_OPENS_JSON = re.compile(r'\s*(?:\{|\[\s*[{"])')
_YAML_LIST = re.compile(
    r"^ *- (?:name|type|id|criterion): |^[\w ]{1,30}: &\w|^(?:criteria|dimensions):\n +\w",
    re.MULTILINE,
)
_HEADER_LINES = 6
_MAX_ITEM_WORDS = 20


def read_rubric(text: str) -> Rubric | Unsure:
    """Raises `BadInputError` for a rubric that cannot be used, or is over the limits."""
    return read_named_text("rubric", text)


def read_sheets(sheets: Iterable[Iterable[list[str]]]) -> Rubric | Unsure:
    """As `read_rubric`, for the rows of each sheet of a workbook."""
    found = [[row for row in sheet if row] for sheet in sheets]
    text = "\n\n".join("\n".join("\t".join(row) for row in rows) for rows in found)
    _check_text(text)
    tables = [rows for rows in found if any(len(row) > 1 for row in rows)] or found
    notes = [row[0] for rows in found if rows not in tables for row in rows]
    if len(tables) > 1:
        return Unsure(text=text)
    try:
        return _from_rows(tables[0], "\n".join(notes))
    except DoubtError:
        return Unsure(text=text)


def looks_like_document(text: str) -> bool:
    return bool(_OPENS_JSON.match(text) or _YAML_LIST.search(text))


def parse_document(name: str, text: str) -> Any:
    if not _OPENS_JSON.match(text) or ending(name) in ("yaml", "yml"):
        return parse_yaml(name, text)
    try:
        return parse_json(name, text)
    except BadInputError as error:
        # Comments and trailing commas, as people leave in JSON, are within YAML's syntax.
        try:
            return parse_yaml(name, re.sub(r"(?m)^[ \t]*//.*", "", text).replace("\t", " "))
        except BadInputError:
            raise error from None


def _check_text(text: str) -> None:
    check_size(text)
    if not text.strip():
        raise BadInputError("rubric_empty")


def read_named_text(name: str, text: str) -> Rubric | Unsure:
    """As `read_rubric`, where a file's name may say which format the text is in."""
    _check_text(text)
    body = unfenced(text.replace("\r\n", "\n").lstrip("\ufeff"))
    try:
        if ending(name) in ("yaml", "yml") or _OPENS_JSON.match(body):
            return read_document(parse_document(name, body))
        if looks_like_document(body):
            return _from_loose_yaml(name, body)
        if ending(name) in ("csv", "tsv") or _has_csv_header(body):
            return _from_rows(cells for _, cells in records(name, body))
        return _from_lines(split_lines(body))
    except DoubtError:
        return Unsure(text=text)


def _from_loose_yaml(name: str, text: str) -> Rubric:
    """Nobody said that it was YAML, so bad syntax is no reason to refuse it."""
    try:
        return read_document(parse_yaml(name, text))
    except BadInputError as error:
        if error.notice.code == "file_bad_yaml":
            raise DoubtError("nearly YAML") from error
        raise


def _has_csv_header(text: str) -> bool:
    lines = text.split("\n", _HEADER_LINES)[:_HEADER_LINES]
    return any(
        names_columns([cell.strip('" ') for cell in re.split("[,;]", line)]) for line in lines
    )


def _from_rows(rows: Iterable[Sequence[str]], notes: str = "") -> Rubric:
    if speaks_of_points(notes):
        raise DoubtError("rules on another sheet")
    filled = [row for row in rows if "".join(row).strip()]
    if all(sum(bool(cell.strip()) for cell in row) == 1 for row in filled):
        return _from_lines(split_lines("\n".join("".join(row) for row in filled)), notes)
    return _from_lines([row_line(row) for row in filled], notes)


def _from_lines(lines: Sequence[Line], notes: str = "") -> Rubric:
    outline = read_outline(_with_bullets(lines))
    sketch = outline.sketch
    if not sketch.items:
        raise DoubtError("prose")
    words = [sketch.description, *(line.text for line in outline.notes), notes]
    sketch.description = "\n".join(filter(None, words))
    if unaccounted(rubric := assemble(sketch)):
        raise DoubtError("figures that may be a pass mark or a rule")
    return rubric


def _with_bullets(lines: Sequence[Line]) -> Sequence[Line]:
    """Plain lines without points are a checklist, if there are several and each says one thing."""
    body = lines[1:] if lines and (lines[0].heading or _is_heading(lines[0])) else lines
    if any(line.marker or line.cells or has_points(line.text, bare=True) for line in body):
        return lines
    long = any(length_in_words(line.text) > _MAX_ITEM_WORDS for line in body)
    if len(body) < 2 or long or any(len(sentences(line.text)) > 1 for line in body):
        raise DoubtError("prose")
    bullets = [line if _is_heading(line) else replace(line, marker="-") for line in body]
    return [*lines[: len(lines) - len(body)], *bullets]


def _is_heading(line: Line) -> bool:
    titled = is_title(line) or line.text.lower().endswith(("checklist", "清单"))
    return titled or line.text.endswith((":", "："))
