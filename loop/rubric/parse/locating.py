"""Finds where in a request its rubric begins, and which words only announce it."""

import re
from collections.abc import Sequence

from loop.rubric.figures import half_width, length_in_words
from loop.rubric.parse.entries import has_points, read_entries
from loop.rubric.parse.lines import Line, clauses
from loop.rubric.parse.outline import is_label, is_title
from loop.rubric.parse.recognition import CHECKLIST_HEADING
from loop.rubric.parse.thresholds import beyond_thresholds, only_thresholds
from loop.rubric.parse.vocabulary import ASKS, MUST_PASS, SCORING, is_filler

_MAX_LEAD_IN_CLAUSES = 6
_MAX_TITLE_WORDS = 6
# Where a paste has lost its punctuation, a space between Chinese words ends a clause.
_AFTER_CHINESE_SPACE = re.compile(r"(?<=[一-鿿] )(?=[一-鿿])")


def first_line(lines: Sequence[Line]) -> int | None:
    """The index of the rubric's first line: its title if it has one, but not its lead-in."""
    cues = [index for index, line in enumerate(lines) if not line.cells and is_title(line)]
    first = _first_with_points(lines, cues)
    if first is None:
        headings = (index + 1 for index in cues if CHECKLIST_HEADING.search(lines[index].text))
        return next((i for i in headings if i < len(lines) and lines[i].marker), None)
    cue = max((index for index in cues if index < first), default=-1)
    if cue >= 0 and _opens_with_must_pass(lines[cue + 1 : first]):
        first = cue + 1
    while first - 1 > cue and _belongs_above(lines[first - 1], lines[first]):
        first -= 1
    return cue if 0 <= cue == first - 1 and _is_own_title(lines[cue]) else first


def without_lead_in(text: str) -> str:
    """Drops the closing clauses that only announce the rubric, or state its thresholds."""
    text = text.rstrip()
    for _ in range(_MAX_LEAD_IN_CLAUSES):
        if not text:
            break
        clause = _AFTER_CHINESE_SPACE.split(clauses(text[text.rfind("\n") + 1 :])[-1])[-1]
        plain = half_width(clause)
        rest = SCORING.sub("", beyond_thresholds(plain))
        if rest == plain or not is_filler(rest):
            break
        text = text.removesuffix(clause).rstrip().rstrip(",，")
    return text


def _first_with_points(lines: Sequence[Line], cues: list[int]) -> int | None:
    after_cue = range(cues[0] + 1 if cues else len(lines), len(lines))
    searches = [(after_cue, False), (after_cue, True), (range(len(lines)), False)]
    for indexes, bare in searches:
        for index in indexes:
            if _holds_items(lines[index], bare=bare):
                return index
    return _first_of_a_hundred(lines)


def _first_of_a_hundred(lines: Sequence[Line]) -> int | None:
    """With no unit and no word of scoring, only their sum shows that figures are points."""
    found = [index for index, line in enumerate(lines) if _holds_items(line, bare=True)]
    points = (item.points for index in found for item in read_entries(lines[index].text, bare=True))
    return found[0] if sum(points) == 100 else None


def _holds_items(line: Line, *, bare: bool) -> bool:
    if line.cells:
        return True
    if ASKS.match(line.text) or is_title(line):
        return False
    return has_points(line.text, bare=bare) and not only_thresholds(line.text)


def _opens_with_must_pass(lines: Sequence[Line]) -> bool:
    return any(MUST_PASS.search(line.text) for line in lines[:1])


def _belongs_above(line: Line, below: Line) -> bool:
    """Whether a line without points is still part of the list: a heading, or a total under one."""
    if ASKS.match(line.text) or line.cells:
        return False
    if line.heading or only_thresholds(line.text) or MUST_PASS.search(line.text):
        return True
    heads = is_label(line) and not line.text.endswith((":", "："))
    return bool(below.marker) and not below.after_gap and (heads or bool(line.marker))


def _is_own_title(line: Line) -> bool:
    rest = beyond_thresholds(line.text)
    short = length_in_words(rest) <= _MAX_TITLE_WORDS and not ASKS.search(rest)
    return short and (line.heading or has_points(line.text))
