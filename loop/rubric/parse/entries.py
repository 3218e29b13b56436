"""Reads the names and points on one line: `Imagery (40%): concrete`, `内容20分，语言20分`."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from loop.rubric.figures import DIGITS, HAN, NUMBER, PERCENT, POINTS, length_in_words, number
from loop.rubric.parse.sketch import DoubtError, Item, Worth
from loop.rubric.parse.vocabulary import LEVEL_NAME, MUST_PASS, pattern

_LEAD = (
    r"(?:[满滿总總]分|分值|共计?|[占佔]比?|最高|[权權]重"
    r"|\b(?:worth|max(?:imum)?\.?|up to|out of|total|weight(?:ing)?)\b\.?)[:：]? ?"
)
_TO = r"(?: ?(?:[-–—~～至到]|to) ?)"
_MINUS = r"(?P<minus>(?<=[ (（:：])-)?"
_WITH_UNIT = pattern(
    rf"(?:{_LEAD})?{_MINUS}(?:(?P<other>{DIGITS})[分%]?{_TO})?(?P<value>{NUMBER}) ?"
    rf"(?:{POINTS}(?: (?:max(?:imum)?|total|possible)\b)?|(?P<percent>{PERCENT}))"
)
_BLANK = pattern(
    r"(?:(?:_+|\[ ?\]|(?<![\d.])0) ?|(?<![\w])(?<!\d ))(?:/"
    rf"|out of) ?(?P<value>{DIGITS})(?: ?{POINTS})?"
)
_BARE_VALUE = rf"(?:{_LEAD})?{_MINUS}(?:(?P<other>{DIGITS}){_TO})?(?P<value>{DIGITS})"
_BARE = (
    pattern(rf"(?<=[(（\[【]){_BARE_VALUE}(?=[)）\]】])"),
    pattern(
        rf"(?<=[ :：=一-鿿]){_BARE_VALUE}(?= ?(?:$|[,，;；、。]|\.(?!\d))| (?-i:[A-Z]"
        rf"|[一-鿿]{{2}}))"
    ),
    pattern(rf"(?<=[:：] ){_BARE_VALUE}(?=: | [-–—] )"),
    pattern(rf"^{_BARE_VALUE}(?= ?[:：=(（]| [-–—] )"),
)
# Quick tests that spare most text the patterns above.
_UNIT = pattern(rf"{POINTS}|{PERCENT}|/|out of")
_DIGIT = pattern(r"\d")
_ONLY_BARE = pattern(_BARE_VALUE)
_OPENING, _CLOSING = "(（[【", ")）]】"
_SEPARATORS = " :：,，;；、|=—–-…"
_RUNS_ON = pattern(r" ?(?:(?-i:[a-z])|以[上下内]|的|计|处理|左右|及格|合格)")
_OPENS = pattern(r" ?(?:[:：(（]|，?其中)")
_NUMBERED = pattern(r"(?:part|section|criterion|item|category) \w{1,3}|第?.[项部]分?|维度.")
_ORDINAL = pattern(r"(?:row|dimension|trait|strand|domain|area) (?:\d{1,2}|[a-z]|[ivx]{2,4})")
_EACH = pattern(r"\b(?:each|per|apiece|every|bonus|extra)\b|各|每|附加|另")
# What stands before the points is then part of a sentence, not a name.
_PROSE = pattern(
    r"\b(?:is|are|be|gets?|counts?|carr(?:y|ies)|for|to|at|least|most|than|about|of|by|with|gives?"
    r"|earns?|loses?|rest|remaining|other|another|scores?|needs?|under|over|within)$"
    r"|^(?:I|we|you)\b|(?:[得给給扣加奖减到过于约是为少多]|其余|剩下的?)$"
)
_LABELLED = re.compile(r"([^:：\"“`]{1,40}?)(?:: |：| [-–—] |——)(.+)")
_MAX_NAME_WORDS = 10


@dataclass(frozen=True)
class _Mark:
    start: int
    end: int
    worth: Worth
    bracketed: bool


def worth_of(cell: str) -> Worth | None:
    """The points in a cell or value that holds nothing else."""
    text = " " + cell.strip(_OPENING + _CLOSING + " ")
    for source in (_WITH_UNIT, _BLANK, _ONLY_BARE):
        if match := source.fullmatch(text, 1):
            return _worth(match, bare=source is _ONLY_BARE)
    return None


def has_points(text: str, *, bare: bool = False, units_only: bool = False) -> bool:
    return any(not (units_only and mark.worth.bare) for mark in _marks(text, bare))


def read_entries(text: str, *, bare: bool = False) -> list[Item]:
    """One item for each figure of points on the line, or one without points.

    With `bare`, numbers without a unit count even outside brackets.
    """
    marks = list(_marks(text, bare))
    if not marks:
        return [_item(text, "", None)]
    points_first = not text[: marks[0].start].strip(_SEPARATORS)
    cuts = [
        after.start if points_first else _boundary(text, before.end, after.start)
        for before, after in pairwise(marks)
    ]
    spans = pairwise([0, *cuts, len(text)])
    entries = [
        _entry(text[start : mark.start], mark, text[mark.end : end], alone=len(marks) == 1)
        for mark, (start, end) in zip(marks, spans, strict=True)
    ]
    entries[0].opens = bool(cuts and not points_first and _OPENS.match(text, marks[0].end))
    entries[0].opens &= not entries[0].description
    return entries


def _worth(match: re.Match[str], *, bare: bool) -> Worth:
    found = match.groupdict()
    values = sorted(number(found[key]) for key in ("value", "other") if found.get(key))
    points = -values[-1] if found.get("minus") else values[-1]
    return Worth(points, values[0] if values[1:] else None, bool(found.get("percent")), bare)


def _marks(text: str, bare: bool) -> Iterator[_Mark]:
    """Lazily, since most callers ask only whether there is one."""
    for source in (_BLANK, _WITH_UNIT) if _UNIT.search(text) else ():
        last = None
        for match in source.finditer(text):
            if _stands_apart(text, mark := _mark(text, match, bare=False)):
                yield (last := mark)
        if last:
            yield from _bands_after(text, last.end)
            return
    for source in _BARE if _DIGIT.search(text) else ():
        found = (_mark(text, match, bare=True) for match in source.finditer(text))
        marks = (mark for mark in found if mark.worth.points < 1000)
        first = next(marks, None)
        if first and (bare or first.bracketed or _is_level(text, first)):
            yield first
            yield from marks
            return


def _bands_after(text: str, start: int) -> list[_Mark]:
    """Bands need not repeat the unit: `Content (10 marks): Good (7-10) …; Weak (0-6) …`."""
    bands = [match for match in _BARE[0].finditer(text, start) if match["other"]]
    return [_mark(text, match, bare=True) for match in bands] if len(bands) > 1 else []


def _is_level(text: str, mark: _Mark) -> bool:
    return mark.start == 0 or bool(LEVEL_NAME.fullmatch(text[: mark.start].strip(_SEPARATORS)))


def _mark(text: str, match: re.Match[str], *, bare: bool) -> _Mark:
    start, end = match.span()
    before, after = text[max(0, start - 2) : start].rstrip(), text[end : end + 2].lstrip()
    if before.endswith(tuple(_OPENING)) and after.startswith(tuple(_CLOSING)):
        start, end = text.rindex(before[-1], 0, start), text.index(after[0], end) + 1
    return _Mark(start, end, _worth(match, bare=bare), (start, end) != match.span())


def _stands_apart(text: str, mark: _Mark) -> bool:
    """Whether it is a figure of points, and not words in a sentence: `50% shorter`, `十分生动`."""
    if mark.bracketed:
        return True
    before = text[max(0, mark.start - 6) : mark.start].rstrip()
    if re.search(f"{HAN}分$", text[mark.start : mark.end]):
        return not text[mark.end : mark.end + 1].isalpha()
    opens_clause = not before or before.endswith((",", ";", " and", "，", "；"))
    return opens_clause or not _RUNS_ON.match(text, mark.end)


def _boundary(text: str, start: int, end: int) -> int:
    """Where, between two figures, the words about the first end and the second's name begins."""
    gap = text[start:end].rstrip()
    if gap.endswith(tuple(";；。,，.")):
        return end
    gap = gap.rstrip(_SEPARATORS)
    if (stop := max(gap.rfind(sign) for sign in (";", "；", "。", ". ", "|"))) >= 0:
        return start + stop + 1
    if gap.lstrip().startswith(tuple(",，、/+")):
        return start + len(gap) - len(gap.lstrip()) + 1
    return start + max(gap.rfind(sign) for sign in ",，:：(（") + 1


def _entry(before: str, mark: _Mark, after: str, *, alone: bool) -> Item:
    name = before.strip(_SEPARATORS)
    if not alone:
        name = re.sub(r"^(?:and |和|及|其中)", "", name)
    runs_on = "" if after.startswith((":", "：")) else after[:7]
    near = f"{name[-2:]} {runs_on}" if not mark.bracketed else ""
    if _EACH.search(near) or (not mark.bracketed and name and _PROSE.search(before.rstrip())):
        raise DoubtError(f"points in a sentence: {before}")
    if not alone and length_in_words(name) > _MAX_NAME_WORDS:
        raise DoubtError(f"no clear name: {before}")
    if not mark.bracketed and _unclosed(name):
        name, inside = re.split(r"[(（](?=[^(（]*$)", name, maxsplit=1)
        after = inside + re.sub(r"[)）]", "", after, count=1)
        after = re.sub(r"^[,， ]*(must[- ]pass|required|必须通过)", r"(\1)", after)
    after = after if alone else after.rstrip().removesuffix(" and")
    if name:
        return _item(name, after, mark.worth)
    return _item(re.sub(r"^ ?(?:for|on) ", "", after), "", mark.worth)


def _unclosed(text: str) -> bool:
    return max(map(text.rfind, "(（")) > max(map(text.rfind, ")）"))


def _item(name: str, description: str, worth: Worth | None) -> Item:
    must_pass = bool(MUST_PASS.search(name) or MUST_PASS.search(description))
    name, description = (MUST_PASS.sub("", each).strip(_SEPARATORS) for each in (name, description))
    label = _LABELLED.match(name)
    if label and _ORDINAL.fullmatch(label[1]):
        name, label = label[2], _LABELLED.match(label[2])
    if label and worth and not _NUMBERED.fullmatch(label[1]):
        name, description = label[1], f"{label[2]} {description}"
    description = description.lstrip(_SEPARATORS + ".。").rstrip()
    return Item(name.strip(_SEPARATORS + ("*_.。" if worth else "")), description, worth, must_pass)
