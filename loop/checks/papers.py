"""What stands around a pupil's text and is no part of it: a name, a heading block, works cited."""

import re
from collections.abc import Sequence
from itertools import takewhile

from loop.text.markup import Role, Row, filled, read_rows
from loop.text.scripts import WORD

MAX_BYLINES = 5
MAX_BYLINE_WORDS = 6

_LABEL = (
    r"(?i:(?:student )?name|author|student(?: id| number)?|class|date|teacher|course|period"
    r"|姓 ?名|作者|班 ?级|学号|学校|日期) ?[:：]"
)
_LABELLED = re.compile(_LABEL)
_LABELLED_NAME = re.compile(
    rf"(?i:name|author|student|姓 ?名|作者) ?[:：][ _]*+(.{{2,40}}?)[\s_,，;；]*(?:{_LABEL}|$)"
)
_TEACHER = re.compile(r"(?:Mr|Mrs|Ms|Miss|Dr|Prof|Professor)\b")
_CAPITALISED = r"[A-ZÀ-Þ][\w'’-]*+\.?"
_CLASS = r"(?:(?i:class|year|grade|period|form) )?\d{1,2}[A-Za-z]?"
_NAME = re.compile(
    rf"(?P<by>[Bb]y:? )?(?P<name>{_CAPITALISED}(?: (?:van |de |von )?{_CAPITALISED}){{0,2}}?)"
    rf"(?:[ ,(–-]+{_CLASS}\)?)?"
)
_CHINESE_CLASS = r"[初高一-鿿\d]{1,4}\s?[(（]?[一二三四五六七八九十\d]{1,3}[)）]?\s?班"
_IN_A_CLASS = re.compile(
    rf"{_CHINESE_CLASS}\s*([一-鿿]{{2,4}})|([一-鿿]{{2,4}})\s+{_CHINESE_CLASS}"
)
_CHINESE_NAME = re.compile(r"[一-鿿]{2,4}")
_DATE_OR_CLASS = re.compile(
    rf"{_CHINESE_CLASS}|{_CLASS}|[\d ./年月日-]{{6,}}"
    r"|(?:\d\d?\w{0,2} [A-Z][a-z]{2,8}|[A-Z][a-z]{2,8}\.? \d\d?\w{0,2}),? \d{4}"
)
_REFERENCES = re.compile(
    r"(?i)(?:works? cited|references?|reference list|bibliography|参考文献|参考资料|參考文獻)[:：]?"
)
_CITATION = re.compile(r"\d{4}|https?://|www\.|n\.d\.")


def name_in(row: Row) -> str:
    """The name that a line gives beyond doubt: under a label, after "by", or beside a class."""
    if found := _LABELLED.match(row.text) and _LABELLED_NAME.search(row.text):
        return found[1]
    if row.role is not Role.TEXT:
        return ""
    if found := _IN_A_CLASS.fullmatch(row.text):
        return found[1] or found[2]
    found = _NAME.fullmatch(row.text)
    return found["name"] if found and found["by"] in {"by ", "by: ", "By: "} else ""


def possible_authors(text: str) -> dict[str, str]:
    """The names that the first two lines may be, each with the text less that byline.

    Only a reader can tell "Ben Sample" from "Sunday Doors".
    """
    lines, found = filled(read_rows(text)), {}
    for at, row in enumerate([] if author_of(text) else lines[:-1][:2]):
        named = _NAME.fullmatch(row.text)
        if not row.text.endswith(".") and (named or _CHINESE_NAME.fullmatch(row.text)):
            byline = {each.number for each in (row, *takewhile(_is_byline, lines[at + 1 : -1]))}
            rest = (line for n, line in enumerate(text.splitlines(), 1) if n not in byline)
            found[named["name"] if named else row.text] = "\n".join(rest).strip("\n")
    return found


def school_heading(lines: Sequence[Row]) -> list[Row]:
    """The lines at the top that give name, teacher, class and date, with labels or in MLA style."""
    top = list(takewhile(_is_brief, lines[: MAX_BYLINES - 1]))
    if len(top) > 2 and _TEACHER.match(top[1].text):
        ends = max(n for n, row in enumerate(top, 1) if n == 2 or re.search(r"\d", row.text))
        return list(lines[:ends])
    return list(takewhile(lambda row: _LABELLED.match(row.text), lines[:MAX_BYLINES]))


def bylines(lines: Sequence[Row]) -> list[Row]:
    """As `school_heading`, or else a bare name with any class and date. Some text must follow."""
    found = school_heading(lines) or list(takewhile(_is_byline, lines[:MAX_BYLINES]))
    is_signed = any(map(name_in, found)) or any(_TEACHER.match(row.text) for row in found)
    return found if is_signed and len(found) < len(lines) else []


def _is_byline(row: Row) -> bool:
    return bool(name_in(row) or _DATE_OR_CLASS.fullmatch(row.text) or _LABELLED.match(row.text))


def _is_brief(row: Row) -> bool:
    return len(WORD.findall(row.text)) < MAX_BYLINE_WORDS and row.text[-1] not in ".,;:!?。，！？"


def works_cited(lines: Sequence[Row]) -> list[Row]:
    """The list of sources at the end, with its heading."""
    starts = [at for at, row in enumerate(lines) if at and _REFERENCES.fullmatch(row.text)]
    entries = lines[starts[-1] + 1 :] if starts else []
    # An entry may be wrapped over a few lines.
    cited = sum(bool(_CITATION.search(row.text)) for row in entries)
    return list(lines[starts[-1] :]) if entries and 3 * cited >= len(entries) else []


def author_of(text: str) -> str:
    """The name above the text or just below its title; empty if there is none."""
    lines = filled(read_rows(text))
    found = bylines(lines) or bylines(lines[1:])
    if found[1:] and _TEACHER.match(found[1].text):
        return name_in(found[0]) or found[0].text
    return next(filter(None, map(name_in, found)), "")
