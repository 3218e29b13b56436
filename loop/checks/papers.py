"""What stands around a pupil's text and is no part of it: a name, a heading block, works cited."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import takewhile
from pathlib import Path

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
# Surnames that seldom open a word. 王老师 is somebody written about, and so is 李白.
_CHINESE_NAME = re.compile(
    r"(?!李白|杜甫|杜鹃|杨[柳树梅])[李王张刘陈杨赵吴徐孙朱郭郑梁宋韩冯邓曹彭肖董袁潘蒋蔡杜魏吕沈姚卢崔谭廖]"
    r"(?!老师|先生|师傅|同学|医生|阿姨|[叔伯爷奶婆妈哥姐]|大[爷妈叔])[一-鿿]{1,2}(?<![子者国望])"
)
_DATE_OR_CLASS = re.compile(
    rf"{_CHINESE_CLASS}|{_CLASS}|[\d ./年月日-]{{6,}}"
    r"|(?:\d\d?\w{0,2} [A-Z][a-z]{2,8}|[A-Z][a-z]{2,8}\.? \d\d?\w{0,2}),? \d{4}"
)
_REFERENCES = re.compile(
    r"(?i)(?:works? cited|references?|reference list|bibliography|参考文献|参考资料|參考文獻)[:：]?"
)
_CITATION = re.compile(r"\d{4}|https?://|www\.|n\.d\.")


@cache
def _given_names() -> frozenset[str]:
    return frozenset(Path(__file__).with_name("given_names.txt").read_text("utf-8").split())


def name_in(row: Row) -> str:
    """The name that a line gives, if it is there to give one.

    Only a known given name tells "Ben Sample" from "Sunday Doors". A heading is never a name.
    """
    if found := _LABELLED.match(row.text) and _LABELLED_NAME.search(row.text):
        return found[1]
    if row.role is not Role.TEXT:
        return ""
    if found := _IN_A_CLASS.fullmatch(row.text):
        return found[1] or found[2]
    if row.emphasised or row.text.endswith("."):
        return ""
    if found := _NAME.fullmatch(row.text):
        first, *others = found["name"].split()
        is_full = bool(others) or found["name"] != row.text
        return found["name"] if is_full and first.lower() in _given_names() else ""
    return row.text if _CHINESE_NAME.fullmatch(row.text) else ""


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
