"""Cuts a text into the lines that its author meant, even where the line breaks were lost."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from loop.rubric.figures import HAN, POINTS, half_width, number
from loop.rubric.parse.headers import separated_cells
from loop.rubric.parse.vocabulary import ASKS, SCORING, pattern

_NOT_POINTS = rf"(?! ?(?:{POINTS}|%))"
_MARKERS = {
    "1.1.1": r"\d{1,2}\.\d{1,2}\.\d{1,2}\.? ?",
    "1.1": rf"\d{{1,2}}\.\d{{1,2}}(?!\d){_NOT_POINTS}\.?\s?(?=\D)",
    "1.": r"\d{1,4}(?:\.(?!\d)|、)",
    "1)": r"\d{1,4}[)）]",
    "(1)": r"[(（]\d{1,2}[)）]",
    "一、": rf"{HAN}[、.]",
    "(一)": rf"[(（]{HAN}[)）]",
    "①": r"[①-⑳]",
    "I.": r"(?-i:[IVX]{1,4})\.\s",
    "A.": r"(?-i:[A-H])(?:[.)]\s|、|\.(?=[一-鿿]))",
    "a)": r"[(（]?(?-i:[a-h])(?:[)）]|\.\s)",
    "-": (
        r"(?:[-*+]\s{1,4})?\[[ xX]?\]|[-–—](?![\d-])|[*+]\s"
        r"|[•·●▪■◆★☆☐□\u2600-\u27bf\U0001f300-\U0001faff\uf0b7]\ufe0f?"
    ),
    "◦": r"[◦○]|o\t",
}
_MARKER = pattern("|".join(f"({source})" for source in _MARKERS.values()))
_HEADING = re.compile(r"(#{1,6})(?!\d)")
_LINE = re.compile(r"[^\r\n\u2028\u2029\x0b\x0c\x85]*(?:\r\n|.|$)", re.DOTALL)
_RULED = re.compile(r"[-=*_|:+─— \t]{3,}|```\w*")
_COUNTERS = (
    re.compile(r"(?<![\d.(（/~～-])(\d{1,3})(?:\.(?!\d)|、|[)）](?= ?[^\W\d]))"),
    re.compile(rf"(?<![第一二三四五六七八九十])({HAN})、"),
    re.compile(r"(?<!\w)[(（](\d{1,2})[)）]"),
)
_BULLET = re.compile(
    r"(?<=[。；！？：])\s?[-*•](?=[^\d*-])|(?<=[.:;)%]) [-*](?= \D)|(?<=\S) ?•|[①-⑳]"
)
_SENTENCE_END = re.compile(
    r"[；;]\s?|(?:[。！？]\s?|(?<!\b[a-z])(?<!\bmax)(?<!\bmin)[.!?] )(?![_0 ]{0,4}/)", re.ASCII
)
_COLON = re.compile("[:：]")
_STOP_AFTER_POINTS = pattern(r"(?<=\d) ?(?:points|marks|分|%)[)）]?(?:。|\. )")
_HAS_POINTS = pattern(rf"\d ?(?:{POINTS}|%)|{HAN}分|\(\d{{1,3}}\)")


@dataclass(frozen=True)
class Line:
    text: str
    """Without its marker and emphasis, and with single spaces."""
    start: int = 0
    end: int = 0
    marker: str = ""
    """The style of its bullet, number or heading: `-`, `1.`, `##`. Empty for a plain line."""
    indent: int = 0
    after_gap: bool = False
    cells: tuple[str, ...] = ()
    """Set for a row of a table."""

    @property
    def heading(self) -> bool:
        return self.marker.startswith("#")


def split_lines(text: str) -> list[Line]:
    text = half_width(text)
    lines: list[Line] = []
    gap = False
    matches = list(_LINE.finditer(text))
    raws = [match[0].rstrip("\r\n") for match in matches]
    for match, raw, separated in zip(matches, raws, separated_cells(raws), strict=True):
        if not tidy(raw).strip("> ") or _RULED.fullmatch(raw.strip()):
            gap = "|" not in raw
            continue
        if cells := _cells(raw) or separated:
            lines.append(row_line(cells, *match.span(), after_gap=gap))
        else:
            cuts = [0, *_lost_breaks(raw), len(raw)]
            for start, end in pairwise(cuts):
                line = _line(raw[start:end], match.start() + start, gap, whole=start == 0)
                lines += [line] if line.text else []
                gap = False
        gap = False
    return lines


def row_line(cells: Sequence[str], start: int = 0, end: int = 0, after_gap: bool = False) -> Line:
    tidied = tuple(tidy(half_width(cell)) for cell in cells)
    return Line(": ".join(filter(None, tidied)), start, end, after_gap=after_gap, cells=tidied)


def tidy(text: str) -> str:
    text = re.sub(r"\*\*|[\ufeff\u200b]", "", re.sub(r"<br ?/?>", " ", text))
    text = re.sub(r"_{2,}", "__", re.sub(r"\.{4,}|…{2,}", " … ", text))
    return " ".join(text.split())


def sentences(text: str) -> list[str]:
    cuts = [0, *(end.end() for end in _SENTENCE_END.finditer(text)), len(text)]
    return [text[start:end] for start, end in pairwise(cuts) if text[start:end].strip()]


def clauses(text: str) -> list[str]:
    return [part for each in sentences(text) for part in re.split(r"(?<=，)|(?<=, )", each) if part]


def _cells(raw: str) -> list[str]:
    stripped = raw.strip()
    if "|" in stripped and (
        stripped.startswith("|") or not _HAS_POINTS.search(stripped.split("|")[0])
    ):
        inner = stripped.removeprefix("|").removesuffix("|")
        return [cell.replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", inner)]
    marker = _MARKER.match(stripped)
    return raw.split("\t") if "\t" in stripped[marker.end() if marker else 0 :].strip() else []


def _line(raw: str, start: int, after_gap: bool, *, whole: bool) -> Line:
    margin = raw[: len(raw) - len(raw.lstrip())]
    text = raw.replace("**", "").strip().lstrip("\ufeff> ")
    marker = ""
    if heading := _HEADING.match(text):
        marker, text = heading[1], text[heading.end() :].strip()
    if found := _MARKER.match(text):
        marker = marker or list(_MARKERS)[(found.lastindex or 1) - 1]
        text = text[found.end() :]
    indent = len(margin.expandtabs(4)) if whole else 0
    return Line(tidy(text), start, start + len(raw), marker, indent, after_gap)


def _lost_breaks(raw: str) -> list[int]:
    """Where a list, its heading or the request goes on in the middle of a line."""
    marks = [match.start() for match in _HAS_POINTS.finditer(raw)]
    if len(marks) < 2:
        return []
    cuts = {start for counter in _COUNTERS for start in _counted(counter, raw)}
    if len(bullets := [match.start() for match in _BULLET.finditer(raw)]) > 1:
        cuts.update(bullets)
    cuts.update(_after_heading(raw, marks[-2]))
    ends = (end.end() for end in _SENTENCE_END.finditer(raw))
    cuts.update(end for end in ends if end > marks[-1] and ASKS.match(raw, end))
    if not _MARKER.match(raw.lstrip()):
        cuts.update(stop.end() for stop in _STOP_AFTER_POINTS.finditer(raw, marks[1]))
    return sorted(cut for cut in cuts if raw[:cut].strip(" \t#*"))


def _counted(counter: re.Pattern[str], raw: str) -> list[int]:
    """The starts of 1., 2., 3. and so on, if they come in order."""
    starts: list[int] = []
    for match in counter.finditer(raw):
        if number(match[1]) == len(starts) + 1:
            starts.append(match.start())
    return starts if len(starts) > 1 else []


def _after_heading(raw: str, before: int) -> list[int]:
    cue = None if _MARKER.match(raw.lstrip()) else SCORING.search(raw, 0, before)
    colon = cue and _COLON.search(raw, cue.end() - 1, before)
    return [colon.end()] if colon else []
