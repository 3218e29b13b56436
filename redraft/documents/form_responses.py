"""Finds the texts, and who wrote them, in a sheet of form responses."""

import re
from collections.abc import Iterator
from statistics import median

from loop.types import BadInputError
from redraft.documents.spreadsheets import Row, Table

_NAME = re.compile(
    r"(?i)(?:\d+\W+)?(?:(?:what is |what's )?your |full |student(?:'s)? |pupil(?:'s)? )*"
    r"(?:(?P<half>first ?name|given name|last ?name|family name|surname)|name|student|pupil|author"
    r"|(?:[你您]的|学生)?(?:姓名|名字)|学生|作者)\W*"
)
_OTHER_ID = re.compile(r"(?i)e-?mail(?: address)?|username|(?:student )?id|邮箱|学号")
_TIME = re.compile(r"(?i)timestamp|(?:start|completion) time|date|.{0,4}时间.?")
_TEXT = re.compile(r"(?i)essay|text|response|answer|poem|story|作文|正文|回答")
_MIN_TEXT_LENGTH = 16
_MIN_SHARE = 0.25


def responses(name: str, table: Table) -> Iterator[tuple[Row, str, str]]:
    """Each row with its author and its text. Several long answers in a row are one text."""
    named = {at: found for at, each in enumerate(table.header) if (found := _NAME.fullmatch(each))}
    halves = [at for at, found in named.items() if found["half"]]
    ids = [at for at, each in enumerate(table.header) if _OTHER_ID.fullmatch(each)]
    times = [at for at, each in enumerate(table.header) if _TIME.fullmatch(each)]
    about = {*named, *ids, *times}
    columns = _text_columns(table, about)
    # A rubric or a list of marks has long cells too.
    if not columns or not (about or any(_TEXT.search(table.header[at]) for at in columns)):
        raise BadInputError("file_no_responses", name=name)
    sources = [*([at] for at in named if at not in halves), halves, *([at] for at in ids)]
    for row in table.rows:
        authors = (" ".join(" ".join(_cell(row, at) for at in each).split()) for each in sources)
        answers = filter(None, (_cell(row, at) for at in columns))
        yield row, next(filter(None, authors), ""), "\n\n".join(answers)


def _text_columns(table: Table, about: set[int]) -> list[int]:
    lengths, varied = {}, {}
    for at in set(range(len(table.header))) - about:
        cells = [cell for row in table.rows if (cell := _cell(row, at))]
        if cells and (length := median(map(len, cells))) >= _MIN_TEXT_LENGTH:
            lengths[at] = length
            # What most rows have in common is the question, or a choice from a list.
            if 2 * len(set(cells)) > len(cells):
                varied[at] = length
    longest = max(lengths.values(), default=0)
    if max(varied.values(), default=0) < _MIN_SHARE * longest:
        return [at for at, length in lengths.items() if length == longest][:1]
    return sorted(at for at, length in varied.items() if length >= _MIN_SHARE * longest)


def _cell(row: Row, at: int) -> str:
    return row.cells[at].strip() if at < len(row.cells) else ""
