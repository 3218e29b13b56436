"""Reads `--metadata`: fields for every text, or for each text by its file's name."""

import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from pathlib import PurePosixPath

from loop.rubric import Metadata, Rubric
from loop.text import ending, parse_yaml
from loop.types import BadInputError
from redraft.documents import Table, read_table, read_text

_HEADINGS = {
    "file": "file, filename, file name, file_name, path, 文件, 文件名",
    "word_count": "word_count, word count, words, 字数",
    "typo_count": "typo_count, typo count, typos, 错别字, 错别字数",
    "has_title": "has_title, has title, 有标题, 有无标题",
}
_NAME_COLUMNS = ("name", "student", "essay", "id", "姓名", "学生", "学号")
_COUNTS = ("word_count", "typo_count")
_TRUE = ("true", "yes", "y", "是", "有", "✓", "√", "wahr", "vrai", "verdadero")
_FALSE = ("false", "no", "n", "否", "无", "没有", "✗", "×", "falsch", "faux", "falso")
_TRUTHS = dict.fromkeys(_TRUE, True) | dict.fromkeys(_FALSE, False)
_BLANKS = ("", "-", "—", "n/a", "na", "#n/a", "null", "none", "nan", "~")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:[, '’]\d{3}){1,3}(?:\.\d+)?")
_NUMBER = re.compile(r"[+-]?\d{1,12}(?:[.,]\d{1,20})?(?:e[+-]?0?\d)?")
_AMBIGUOUS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_EVERY_FILE = ""

Record = dict[str, str]


@dataclass(frozen=True)
class Supplied:
    by_file: Mapping[str, Metadata]

    def of(self, path: str, *authors: str) -> Metadata | None:
        """None where the file has no row. A row may name its path, name, stem or author."""
        file = PurePosixPath(_file_key(path))
        endings = ["/".join(file.parts[start:]) for start in range(len(file.parts))]
        for key in (str(file), *endings, file.stem, *map(_file_key, authors), _EVERY_FILE):
            if key in self.by_file:
                return self.by_file[key]
        same_name = [row for key, row in self.by_file.items() if key.endswith(f"/{file.name}")]
        return same_name[0] if len(same_name) == 1 else None


def read_metadata(name: str, content: bytes, rubric: Rubric) -> Supplied:
    """A value that the score depends on is refused if it is not clear, and never guessed."""
    scored = rubric.scored_fields
    spellings = {field: [field] for field in scored}
    spellings |= {field: listed.split(", ") for field, listed in _HEADINGS.items()}
    fields = {_key(each): field for field, listed in spellings.items() for each in listed}
    if ending(name) in {"yaml", "yml"}:
        content = json.dumps(parse_yaml(name, read_text(name, content))).encode()
    headings = [each for listed in spellings.values() for each in listed]
    table = read_table(name, content, columns=headings)
    by_file: dict[str, Metadata] = {}
    for file, record in _records(name, table, fields):
        row = _row(name, file, record, fields, scored)
        if by_file.setdefault(_file_key(file), row) != row:
            raise BadInputError("metadata_twice", name=name, file=file)
    return Supplied(by_file)


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", heading).casefold())


def _file_key(path: str) -> str:
    return unicodedata.normalize("NFKC", path).strip().casefold().replace("\\", "/")


def _records(name: str, table: Table, fields: Mapping[str, str]) -> Iterator[tuple[str, Record]]:
    records = [table.record(row) for row in table.rows]
    if column := _file_column(table, fields):
        for row, record in zip(table.rows, records, strict=True):
            if any(cell.strip() for cell in row.cells[len(table.header) :]):
                raise BadInputError("metadata_ragged", name=name, line=row.number)
            if not (file := record.pop(column).strip()):
                raise BadInputError("metadata_unnamed_row", name=name, line=row.number)
            yield file, record
    elif pairs := _pairs(table, fields):
        yield _EVERY_FILE, pairs
    elif len(records) == 1:
        yield from _unwrapped(records[0], fields)
    else:
        raise BadInputError("metadata_no_file_column", name=name)


def _file_column(table: Table, fields: Mapping[str, str]) -> str | None:
    """In a single object, `name` or `id` is just a field."""
    stated = [each for each in table.header if fields.get(_key(each)) == "file"]
    likely = [each for each in table.header if _key(each) in _NAME_COLUMNS and table.rows[1:]]
    return next(iter(stated + likely), None)


def _pairs(table: Table, fields: Mapping[str, str]) -> Record:
    """Two columns, with a field's name in the first of each row."""
    # The first known field was taken for the header, so any above it are among the titles.
    above = [row.cells for row in table.titles if _is_value("".join(row.cells[1:]))]
    rows = [*above, table.header, *(row.cells for row in table.rows)]
    if len(table.header) != 2 or _key(table.header[1]) in fields:
        return {}
    pairs = {row[0]: row[1] for row in rows if len(row) > 1}
    is_nested = any(_object(value) is not None for value in pairs.values())
    known = [heading for heading in pairs if _key(heading) in fields]
    # A JSON object of two fields has the same shape, but a name where a value would stand.
    return pairs if known and not is_nested and _is_value(pairs[known[0]]) else {}


def _is_value(cell: str) -> bool:
    return cell.strip().casefold() in _TRUTHS or cell.strip()[:1].isdigit()


def _unwrapped(record: Record, fields: Mapping[str, str]) -> Iterable[tuple[str, Record]]:
    """One object: of fields, of an object for each file, or around either as `metadata`."""
    nested = {key: inner for key, cell in record.items() if (inner := _object(cell)) is not None}
    if wrapped := [inner for key, inner in nested.items() if _key(key).endswith("metadata")]:
        return _unwrapped(wrapped[0], fields)
    if nested and not any(_key(key) in fields for key in record):
        return nested.items()
    return [(_EVERY_FILE, record)]


def _object(cell: str) -> Record | None:
    with suppress(ValueError):
        if cell.startswith("{") and isinstance(value := json.loads(cell), dict):
            return {
                key: each if isinstance(each, str) else json.dumps(each, ensure_ascii=False)
                for key, each in value.items()
            }
    return None


def _row(
    name: str, file: str, record: Record, fields: Mapping[str, str], scored: set[str]
) -> Metadata:
    row: Metadata = {}
    for heading, cell in record.items():
        field = fields.get(_key(heading), heading.strip())
        text = unicodedata.normalize("NFKC", cell).strip().lstrip("'").casefold()
        if not field or text in _BLANKS:
            continue
        value = _value(field, text)
        if value is None and (field in scored or field in _HEADINGS):
            kind = "count" if field in _COUNTS else "truth" if field == "has_title" else "number"
            where = {"name": f"{name} ({file})" if file else name, "field": field}
            raise BadInputError(f"metadata_bad_{kind}", **where, value=cell.strip()[:40])
        row[field] = cell.strip() if value is None else value
    if "word_count" in row:
        row["counted_as"] = "given"
    return row


def _value(field: str, text: str) -> bool | int | float | None:
    if field == "has_title":
        return (_TRUTHS | {"1": True, "0": False}).get(text)
    if field in _COUNTS:
        return _count(text.removesuffix("字").removesuffix("个").removesuffix("words").strip())
    if text in _TRUTHS:
        return _TRUTHS[text]
    number = None if "," in text and _AMBIGUOUS.fullmatch(text) else _number(text)
    if number is None:
        return None
    return int(number) if number == int(number) else float(number)


def _count(text: str) -> int | None:
    """A count is whole, so that 1,234 can only be a thousand and more. 1.000 could be either."""
    number = None if "." in text and _AMBIGUOUS.fullmatch(text) else _number(text)
    return int(number) if number is not None and 0 <= number == int(number) else None


def _number(text: str) -> Decimal | None:
    if _GROUPED.fullmatch(text):
        return Decimal(re.sub(r"[, '’]", "", text))
    return Decimal(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None
