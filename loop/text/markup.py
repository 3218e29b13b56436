"""Reads a draft as its reader sees it: line by line, without the Markdown marks.

A CommonMark parser will not do here: it keeps the stars of **粗体。**后文, and takes an essay's
indented paragraphs for code.
"""

import re
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import groupby


class Role(Enum):
    BLANK = auto()
    """An empty line, a rule or a fence: whatever only sets blocks apart."""
    TEXT = auto()
    HEADING = auto()
    BULLET = auto()
    CODE = auto()
    TABLE = auto()


@dataclass(frozen=True, slots=True)
class Row:
    """One line of the draft."""

    number: int
    role: Role
    text: str = ""
    indent: int = 0
    emphasised: bool = False
    """Whether the whole line is bold or italic."""
    bold: int = 0
    """How many phrases are in bold."""
    numbered: bool = False
    """Whether it is an item of a numbered list."""


_INVISIBLE = str.maketrans("", "", "\ufeff\u200b\u00ad")
_FENCE = re.compile(r"(`{3,}+|~{3,}+)([^`]*)")
_RULE = re.compile(r"(?:[-*_=] *+){3,}+")
_UNDERLINE = re.compile(r"={3,}+")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*-)[-|: ]++")
_QUOTE_MARKS = re.compile(r"(?:> ?)++")
_HEADING = re.compile(r"#{1,6}\s++")
_BULLET = re.compile(
    r"(?:[-*+–]\s|[•●▪◦‣·]|\d{1,3}[.)](?:\s|(?=[\u4e00-\u9fff]))|\d{1,3}[、．）](?!\d)"
    r"|[(（]\d{1,3}[)）]|[①-⑳])\s*+(?:\[[ xX]\]\s++)?"
)
_EMPHASISED = re.compile(r"(\*{1,3}|_{1,3})[^*_]++\1")
_LITERAL = re.compile(r"`([^`]++)`|\\([!-/:-@\[-`{-~])")
_LINK = re.compile(r"(!?)\[([^\[\]]*+)\]\((?:[^()\s]|\([^()\s]*+\))*+(?: \"[^\"]*+\")?\)")
_TAG = re.compile(r"</?(?:b|i|u|s|em|strong|br|sub|sup|center) ?/?>")
_EMPHASES = (
    re.compile(r"\*\*(?!\s)((?:[^*]|\*(?!\*))++)\*\*"),
    re.compile(r"(?<![\d*])\*(?!\s)([^*]++)(?<!\s)\*"),
    re.compile(r"(?<!\w)__(?!\s)([^_]++)__(?!\w)"),
    re.compile(r"(?<!\w)_(?!\s)([^_]++)_(?!\w)"),
    re.compile(r"~~([^~]++)~~"),
)
_BOLD = re.compile(rf"{_EMPHASES[0].pattern}|{_EMPHASES[2].pattern}|<(?:b|strong)>")
# Marks that are meant literally wait in a private-use plane while the others are removed.
_HIDDEN = {ord(mark): 0x10FF00 + ord(mark) for mark in "*_~[]<"}
_SHOWN = {hidden: mark for mark, hidden in _HIDDEN.items()}


def without_marks(line: str) -> str:
    """The line without its emphasis, backticks, link addresses and escapes."""
    line = _LITERAL.sub(lambda found: (found[1] or found[2]).translate(_HIDDEN), line)
    line = _LINK.sub(lambda found: "" if found[1] else found[2], line)
    line = _TAG.sub("", line)
    for emphasis in _EMPHASES:
        line = emphasis.sub(r"\1", line)
    return line.translate(_SHOWN).removesuffix("\\").strip()


def _row(number: int, typed: str) -> Row:
    line = typed.strip()
    if quoted := _QUOTE_MARKS.match(line):
        line = line[quoted.end() :].strip()
    role, mark = Role.TEXT, ""
    if _RULE.fullmatch(line):
        line = ""
    elif heading := _HEADING.match(line):
        role, line = Role.HEADING, line[heading.end() :]
        if line.rstrip("#").endswith(" "):
            line = line.rstrip("#")
    elif bullet := _BULLET.match(line):
        role, mark, line = Role.BULLET, bullet[0], line[bullet.end() :]
    elif line.startswith("|") and line.endswith("|"):
        role, line = Role.TABLE, " ".join(line.replace("|", " ").split())
    text = without_marks(line)
    indent = len(typed.expandtabs(4)) - len(typed.lstrip().expandtabs(4))
    return Row(
        number,
        role if text else Role.BLANK,
        text,
        indent,
        emphasised=bool(_EMPHASISED.fullmatch(line)),
        bold=len(_BOLD.findall(line)),
        numbered=role is Role.BULLET and any(map(str.isnumeric, mark)),
    )


def read_rows(text: str) -> list[Row]:
    """The draft's lines, each with the part that it plays."""
    rows: list[Row] = []
    open_fence = ""
    for number, typed in enumerate(text.translate(_INVISIBLE).splitlines(), 1):
        line = typed.strip()
        fence = _FENCE.fullmatch(line)
        if fence and (not open_fence or (fence[1].startswith(open_fence) and not fence[2])):
            open_fence = "" if open_fence else fence[1]
            rows.append(Row(number, Role.BLANK))
        elif open_fence:
            rows.append(Row(number, Role.CODE if line else Role.BLANK, line))
        elif _UNDERLINE.fullmatch(line) and rows and rows[-1].role is Role.TEXT:
            rows[-1] = replace(rows[-1], role=Role.HEADING)
        elif not _TABLE_RULE.fullmatch(line):
            rows.append(_row(number, typed))
    return rows


def filled(rows: list[Row]) -> list[Row]:
    """The rows that hold text."""
    return [row for row in rows if row.role is not Role.BLANK]


def blocks(rows: list[Row]) -> list[list[Row]]:
    """The runs of lines between blank lines and headings."""
    runs = groupby(rows, lambda row: row.role in {Role.BLANK, Role.HEADING})
    return [list(run) for is_break, run in runs if not is_break]


def plain(rows: list[Row]) -> str:
    """The rows' text, with one line break between any two."""
    return "\n".join(row.text for row in filled(rows))
