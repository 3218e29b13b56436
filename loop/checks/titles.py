"""Tells a real title from a text's first line."""

import math
import re
from dataclasses import dataclass
from itertools import dropwhile

from loop.checks.papers import bylines, school_heading, works_cited
from loop.text.markup import Role, Row, filled
from loop.text.scripts import WORD, is_ideographic

MAX_WORDS = 14
MAX_CHARACTERS = 30
MAX_LINES_ABOVE = 2

_LABELLED = re.compile(r"(?i:title|标题|標題|题目|題目) ?[:：]\s*+(.+)")
_BRACKETED = re.compile(r"(?:<<([^<>]++)>>|《([^《》]++)》|【([^【】]++)】)")
_INTRODUCTION = re.compile(
    r"(?i)(?:sure|certainly|of course|okay)[!,.]|here(?: is|['’]s| are)\b"
    r"|好的[，！]|当然[，！可]|[以下][下面]是"
)
GREETING = re.compile(
    r"(?i)(?:dear|hi|hey|hello(?! world)|good (?:morning|afternoon|evening)|to whom)\b"
    r"|(?:from|to|subject):|亲爱的|尊敬的|敬爱的|[你您]好|大家好"
)
_PAUSES = tuple(".,;:。，、；：")
_STOPS = (*_PAUSES, *"!?！？…")
_CLOSERS = "\"'”’」』)）"


@dataclass(frozen=True, slots=True)
class FoundTitle:
    row: Row
    text: str
    """The title without its label or brackets."""
    set_apart: bool
    """Whether a mark or a blank line shows it, and not only its wording."""


def is_punctuated(line: str) -> bool:
    """Whether the line ends as a sentence or a clause does."""
    return line.rstrip(_CLOSERS).endswith(_STOPS)


def _declared(row: Row) -> str:
    """The title that a row gives under a label or in title brackets, if it does."""
    found = _LABELLED.fullmatch(row.text) or _BRACKETED.fullmatch(row.text)
    return found[found.lastindex or 0] if found and row.role in {Role.TEXT, Role.HEADING} else ""


def _marked(row: Row) -> str:
    """The title that a row declares, or shows as a heading or in bold."""
    bold = row.role is Role.TEXT and row.emphasised and not row.text.endswith(_PAUSES)
    shown = row.role is Role.HEADING or (bold and _is_short(row.text))
    return _declared(row) or (row.text if shown else "")


def _is_short(line: str) -> bool:
    return 0 < len(WORD.findall(line)) <= (MAX_CHARACTERS if is_ideographic(line) else MAX_WORDS)


def _in_title_case(line: str) -> bool:
    words = [word for word in WORD.findall(line) if len(word) > 4]
    return not line[0].islower() and not any(word[0].islower() for word in words)


def _reads_as_title(line: str) -> bool:
    if not _is_short(line) or GREETING.match(line) or _INTRODUCTION.match(line) or line[0] in "{[":
        return False
    if is_ideographic(line):
        asks = line.endswith("？") and not re.search("[，。吗呢]", line)
        return asks or not (is_punctuated(line) or "。" in line)
    asks = line.endswith(("?", "!")) and " " in line and _in_title_case(line)
    return asks or not is_punctuated(line)


def _stands_out(first: Row, body: list[Row]) -> bool:
    """Whether an unmarked first line differs from the lines below, as a line of verse does not."""
    sample = body[:6]
    punctuated = 2 * sum(is_punctuated(row.text) for row in sample) > len(sample)
    much_shorter = 2 * len(first.text) <= max(len(row.text) for row in sample)
    if body[0].number > first.number + 1:
        double_spaced = body[-1].number - first.number >= 2 * len(body)
        return not double_spaced or punctuated or much_shorter
    if is_ideographic(first.text):
        return punctuated and (much_shorter or len(first.text) != len(body[0].text) - 1)
    above_prose = max(len(WORD.findall(row.text)) for row in sample) > MAX_WORDS + 4
    return much_shorter and (above_prose or (_in_title_case(first.text) and punctuated))


def _exclaims_above_prose(first: Row, body: list[Row]) -> bool:
    """As 加油，少年！ does. With a particle, as in 下雨了！, it is an opening sentence."""
    exclaims = re.fullmatch(r"[一-鿿，]{2,12}(?<![了啊呀啦哪])！", first.text)
    return bool(exclaims) and len(body[0].text) > MAX_CHARACTERS and not GREETING.match(first.text)


def find_title(rows: list[Row]) -> FoundTitle | None:
    """The title at the top of a text. A marked one may follow a name, a date or an introduction."""
    lines = filled(rows)
    lines = lines[len(school_heading(lines)) :]
    if not lines:
        return None
    first, body = lines[0], lines[1:]
    if text := _marked(first):
        return FoundTitle(first, text, set_apart=True)
    # A last line in 《》 is where a quotation comes from, not a title.
    for row in body[:-1][:MAX_LINES_ABOVE]:
        if text := _declared(row):
            return FoundTitle(row, text, set_apart=True)
    if not body or first.role not in {Role.TEXT, Role.CODE}:
        return None
    if _INTRODUCTION.match(first.text) and (text := _marked(body[0])):
        return FoundTitle(body[0], text, set_apart=True)
    if (_reads_as_title(first.text) and _stands_out(first, body)) or _exclaims_above_prose(
        first, body
    ):
        return FoundTitle(first, first.text, set_apart=body[0].number > first.number + 1)
    return None


def _introduces(row: Row) -> bool:
    return bool(_INTRODUCTION.match(row.text)) and row.text.endswith((":", "："))


def body_of(rows: list[Row], *, verse: bool) -> list[Row]:
    """The rows below the title. Outside verse, a title that nothing sets apart is kept."""
    title = find_title(rows)
    if verse and title is None:
        return list(dropwhile(_introduces, rows))
    if title is None or not (verse or title.set_apart):
        return rows
    return [row for row in rows if row.number > title.row.number]


def without_bylines(rows: list[Row]) -> list[Row]:
    """Without the name, class and date above the title, or just below it."""
    lines = filled(rows)
    found = bylines(lines)
    if lines and not found and (_marked(lines[0]) or _reads_as_title(lines[0].text)):
        found = bylines(lines[1:])
    numbers = {row.number for row in found}
    return [row for row in rows if row.number not in numbers]


def paper_body(rows: list[Row]) -> list[Row]:
    """Of a text with a byline or works cited, what lies between its title and its sources."""
    unsigned, sources = without_bylines(rows), works_cited(filled(rows))
    if len(unsigned) == len(rows) and not sources:
        return rows
    title = find_title(unsigned)
    top, end = title.row.number if title else 0, sources[0].number if sources else math.inf
    return [row for row in unsigned if top < row.number < end]
