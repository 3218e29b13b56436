"""The records of CSV or TSV text, whichever separator the spreadsheet chose."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import PurePath

from loop.types import MAX_FILE_BYTES, BadInputError

# In order of preference: a comma is the likeliest to be there for another reason.
_SEPARATORS = "\t;,|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;]*\n', re.IGNORECASE)
_SAMPLE_RECORDS = 50


def records(name: str, text: str) -> Iterator[tuple[int, list[str]]]:
    """Each record, with the number of the line that it starts on."""
    # The default refuses a cell that holds a long essay.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    if declared := _DECLARED.match(text):
        separator, text = declared[1], text[declared.end() - 1 :]
    else:
        separator = max(_SEPARATORS, key=lambda each: _fit(text, each))
    # A marker after the end shows whether an open quote swallowed the rest of the file.
    reader = csv.reader(io.StringIO(f"{text}\n\0"), delimiter=separator, skipinitialspace=True)
    line = 1
    for cells in reader:
        if cells == ["\0"]:
            return
        if cells and cells[-1].endswith("\0"):
            if ending(name) != "tsv":
                raise BadInputError("file_open_quote", name=name, line=line)
            rest = text.split("\n")[line - 1 :]
            yield from enumerate((each.split(separator) for each in rest), line)
            return
        yield line, cells
        line = reader.line_num + 1


def _fit(text: str, separator: str) -> tuple[int, bool]:
    """How many records have the usual width, and whether their quotes all came off."""
    reader = csv.reader(io.StringIO(text[:200_000]), delimiter=separator, skipinitialspace=True)
    rows = [row for row in islice(reader, _SAMPLE_RECORDS) if len(row) > 1]
    usual = max(Counter(map(len, rows)).values(), default=0)
    return len(rows) + usual, not any('"' in cell for row in rows for cell in row)


def ending(name: str) -> str:
    return PurePath(name).suffix.lower().lstrip(".")
