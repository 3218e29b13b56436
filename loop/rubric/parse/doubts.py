"""The signs that a rubric which seemed to read well was misread, or read only in part."""

from collections.abc import Sequence
from decimal import Decimal

from loop.rubric.figures import DIGITS, NUMBER, length_in_words
from loop.rubric.parse.headers import Role, role_of
from loop.rubric.parse.levels import counts_down, is_ladder, is_named_level
from loop.rubric.parse.sketch import DoubtError, Item, Sketch
from loop.rubric.parse.thresholds import TOTAL_NAME, states_pass_mark
from loop.rubric.parse.vocabulary import CHANGES_SCORE, LEVEL_NAME, QUALITY, pattern

_NOT_POINTS = pattern(
    r"\b(?:words?|word count|pages?|lines|minutes|year|grade|class|due|date|age|week|unit|least"
    r"|most|than|to|of|under|over)$|字数|年级|班级|时间|日期"
)
_RANGE = pattern(r"(?<![\d-])\d{1,3} ?[-–~～] ?\d{1,3}\b(?! ?(?:[-\d字个行句段]|\w+s\b))")
COUNTED = (
    r"(?:words?|lines?|pages?|sentences?|paragraphs?|stanzas?|sources?|errors?|min\w*|[字行句段个])"
)
_STRAY_ENTRY = pattern(
    rf"(?m)^(?:[^\d\n]{{1,30}}(?:[:：,，=…]| [-–—]) ?{NUMBER}(?<![一-鿿])"
    rf"|(?:{QUALITY.pattern})\w{{0,9}} ?{DIGITS})"
    rf"(?:/\d{{1,3}})?(?: ?(?!{COUNTED})[a-z]{{1,7}})?\.?$"
)
_SUMS_UP = pattern(r"\b(?:sum|score|grade|mark|final|maximum|possible)\b|[总總合]|得分|成[绩績]")
_PERCENTAGE = pattern(r"\d ?%")
_DEMERIT = pattern(
    r"\b(?:late|no|not|missing|off|errors?|mistakes?|plagiari\w+|over|under|too)\b"
    r"|[错缺无没不抄迟跑偏离]"
)
_LEVEL_LABEL = pattern(rf"(?:^|(?<=[\n;；。])) ?{LEVEL_NAME.pattern}(?:[:：]| [-–—] )")
# A level named within a heading or a label: "Score Point 3", "An A paper", "Meets the standard".
_NAMES_LEVEL = pattern(
    rf"(?<![\w-])(?![a-f]\b){LEVEL_NAME.pattern}(?![\w-])|\d|(?<=\w )(?-i:[A-F])\b"
)
_GRADED_LABEL = pattern(
    r"(?m)^(?:(?:level|band|score(?: point)?|grade|tier) ?(?:\d|[a-f]\b)|an? (?-i:[A-F])[+-]? )"
)
_LABEL = pattern(r"([^:：\n]{1,24})(?:: |：| [-–—] )")
_FIGURE_FIRST = pattern(r"\d{1,2}(?:[,;]| (?-i:[A-Z]))")
_BAND = pattern(r"\bbands?\b|\bielts\b|雅思")
_OPTION = pattern(r"(?:option|choice|alternative|version)\b|方案|[选選][项項做]|任[选選]")


def check_items(items: Sequence[Item], stated: Decimal | None) -> None:
    """`stated` is what the items should add up to, if the rubric says."""
    if any(item.scored for item in items):
        _check_kinds(items)
        _check_one_rubric(items, stated)
        if stated != sum(item.points for item in items):
            _check_unconfirmed(items, stated)
    else:
        _check_checklist(items)
    for item in items:
        check_words(item)
        check_items(item.children, item.worth.points if item.worth else None)


def check_bands(sketch: Sketch, text: str) -> None:
    """A band's number is a grade and not points, so parts that each get one may be averaged."""
    scales = [tuple((each.low, each.high) for each in item.levels) for item in sketch.items]
    one_scale = len(scales) > 1 and len(set(scales)) == 1 and bool(scales[0])
    numbered = one_scale and all(low == high for low, high in scales[0])
    if numbered and sketch.total is None and _BAND.search(text):
        raise DoubtError("bands that may be added or averaged")


def speaks_of_points(text: str) -> bool:
    """Whether it holds a rule, or an entry whose unit is missing or misspelt: `Grammar: 15`."""
    return bool(CHANGES_SCORE.search(text) or _STRAY_ENTRY.search(text))


def check_words(item: Item) -> None:
    words = f"{item.name}\n{item.description}"
    in_percent = item.worth is not None and item.worth.percent
    if speaks_of_points(words) or states_pass_mark(words) or len(_RANGE.findall(words)) > 1:
        raise DoubtError(f"more about points in {item.name}")
    if any(len(each.findall(item.description)) > 1 for each in (_GRADED_LABEL, _LEVEL_LABEL)):
        raise DoubtError(f"levels in the description of {item.name}")
    if len(_PERCENTAGE.findall(words)) > (0 if in_percent else 1):
        raise DoubtError(f"more percentages in {item.name}")


def _check_checklist(items: Sequence[Item]) -> None:
    """Every item of a checklist must hold at once, which the descriptions of levels cannot."""
    headings = [item.name for item in items if item.children and not item.must_pass]
    if sum(_may_be_level(item.name) for item in items) > 1:
        raise DoubtError("levels without points")
    if len(headings) > 1 and not all(map(_names_a_subject, headings)):
        raise DoubtError("headings that may be levels")


def _may_be_level(text: str) -> bool:
    if label := _LABEL.match(text):
        return not _names_a_subject(label[1])
    return bool(
        LEVEL_NAME.fullmatch(text) or _GRADED_LABEL.match(text) or _FIGURE_FIRST.match(text)
    )


def _names_a_subject(heading: str) -> bool:
    return bool(QUALITY.search(heading)) and not _NAMES_LEVEL.search(heading)


def _check_kinds(items: Sequence[Item]) -> None:
    worths = [item.worth for item in items if item.worth]
    if any(not (item.scored or item.must_pass) or not item.name for item in items):
        raise DoubtError("an item without points, or points without an item")
    if len({worth.percent for worth in worths}) > 1 or any((each.low or 0) > 1 for each in worths):
        raise DoubtError("points of different kinds")
    if any(is_named_level(item) and len(item.name) > 1 for item in items):
        raise DoubtError("a level among the criteria")
    if any(TOTAL_NAME.fullmatch(item.name) or role_of(item.name) is Role.POINTS for item in items):
        raise DoubtError("a total or a heading among the criteria")
    worthless = [item for item in items if item.worth and item.points <= 0]
    if any(item.points or not item.must_pass for item in worthless if not _is_quality(item.name)):
        raise DoubtError("a penalty or a lowest level among the criteria")
    if (
        counts_down(items)
        and is_ladder(items)
        and not any(_is_quality(item.name) for item in items)
    ):
        raise DoubtError("a scale, or criteria that happen to count down")


def _check_one_rubric(items: Sequence[Item], stated: Decimal | None) -> None:
    """Two rubrics, of which a text gets one, must not be added up."""
    if stated == sum(item.points for item in items):
        return
    groups = [item for item in items if item.children]
    wholes = [each for each in groups if each.points == 100 and not each.worth]
    if len(wholes) > 1 or sum(bool(_OPTION.match(each.name)) for each in groups) > 1:
        raise DoubtError("groups that may be alternatives")
    if len({item.name for item in items}) < len(items):
        raise DoubtError("a criterion twice")


def _is_quality(name: str) -> bool:
    return length_in_words(name) <= 2 and bool(QUALITY.search(name)) and not _DEMERIT.search(name)


def _check_unconfirmed(items: Sequence[Item], stated: Decimal | None) -> None:
    """With no total to bear the figures out, they must be beyond question."""
    if any(item.worth and item.worth.bare and _NOT_POINTS.search(item.name) for item in items):
        raise DoubtError("a number that may not be points")
    points = [item.points for item in items]
    if len(points) > 2 and points[-1] == sum(points[:-1]) and _SUMS_UP.search(items[-1].name):
        raise DoubtError("a total under another name")
    subtotals = _subtotals(points)
    if subtotals and stated is not None and sum(points) - sum(subtotals) == stated:
        raise DoubtError("a list that has lost its indents")
    if len(subtotals) > 1 and sum(points) == 2 * sum(subtotals):
        raise DoubtError("a list that may have lost its indents")


def _subtotals(points: Sequence[Decimal]) -> list[Decimal]:
    """The figures that equal the sum of the next two or more."""
    found, index = [], 0
    while index < len(points):
        runs = range(index + 3, min(index + 12, len(points)) + 1)
        end = next((end for end in runs if sum(points[index + 1 : end]) == points[index]), None)
        found += [points[index]] if end else []
        index = end or index + 1
    return found
