"""Compares what a draft states with what a program gave.

Only like is compared with like. "3:30 pm" beside "15:30" is left open, and never called wrong.
"""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal

from loop.text.numerals import CHINESE_NUMBER, ENGLISH_NUMBER, value_of
from loop.text.quotes import locate

WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_MONTHS = [
    *("january", "february", "march", "april", "may", "june", "july", "august"),
    *("september", "october", "november", "december"),
]
_CALENDAR = {
    spelled: (kind, name)
    for kind, names in (("weekday", WEEKDAYS), ("month", _MONTHS))
    for name in names
    for spelled in (name, name[:3], name[:4])
}
_DATE = re.compile(
    r"(?:(\d{4})[-年] ?|(?=\d\d? ?月))(0?[1-9]|1[0-2]) ?[-月] ?(\d\d?)(?!\d) ?[日号]?"
)
_WEEKDAY = re.compile(r"(?:星期|[周週]|礼拜)([一二三四五六日天])")
_NUMBER = re.compile(
    r"(?:(?<![0-9a-z)])(-)[$£€¥]?)?((?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:e[-+]\d\d\b)?)"
    r"(?:(?:st|nd|rd|th)\b)?"
)
_WORD = re.compile(r"[^\W\d_]+|%")
_SCALES = {"%": -2, "percent": -2, "k": 3, "thousand": 3, "万": 4, "m": 6, "million": 6}
_SCALES |= {"亿": 8, "万亿": 12, "bn": 9, "billion": 9, "trillion": 12}
_SCALE = re.compile(rf"(?<=\d) ?({'|'.join(sorted(_SCALES, key=len, reverse=True))})(?![a-z])")
_DECIMAL_COMMA = str.maketrans(".,", ",.")
_SLACK = Decimal("1e-9")
"""Of a last digit, for what floats lose: 2.675 is held as 2.67499…"""


@dataclass(frozen=True)
class _Reading:
    text: str
    numbers: list[Decimal]
    words: list[str]

    @property
    def calendar(self) -> dict[str, str]:
        """Its weekday and its month, where it names them."""
        return dict(_CALENDAR[word] for word in self.words if word in _CALENDAR)


def _read(text: str) -> _Reading:
    text = unicodedata.normalize("NFKC", text).casefold().replace("−", "-")
    text = _DATE.sub(lambda d: f" {d[3]} {_MONTHS[int(d[2]) - 1]} {d[1] or ''} ", text)
    text = _WEEKDAY.sub(lambda d: f" {WEEKDAYS[min('一二三四五六日天'.index(d[1]), 6)]} ", text)
    numbers = [Decimal(sign + digits.replace(",", "")) for sign, digits in _NUMBER.findall(text)]
    words = [word for word in _WORD.findall(_NUMBER.sub(" ", text)) if word != "and"]
    return _Reading(text, numbers, words)


def numbers_in(text: str) -> set[Decimal]:
    return set(_read(text).numbers)


def is_stated(stated: str, draft: str) -> bool:
    """Whether the draft does give this value. A judge may write down the right one instead."""
    said, written = _read(stated), _read(draft)
    if not said.numbers:
        return bool(locate(stated, draft) or locate(said.text, written.text))
    names = (_CALENDAR[word][1][:3] for word in said.words if word in _CALENDAR)
    return {*said.numbers} <= {*written.numbers} and all(name in written.text for name in names)


def agrees(stated: str, value: str) -> bool | None:
    """Whether `stated` is `value`, at the precision stated. None where code cannot tell."""
    said, true = _read(stated), _read(value)
    if len(true.numbers) == 1 and not true.calendar and _is_unit_free(said, true):
        return _same_figure(said, true.numbers[0])
    if true.words and all(word in _CALENDAR for word in true.words) and len(true.words) <= 2:
        return _same_date(said, true)
    if not said.numbers and not true.numbers:
        return _same_words(said.words, true.words)
    if len(said.numbers) != len(true.numbers) or true.words not in ([], said.words):
        return None
    same = all(map(_rounds_to, true.numbers, said.numbers))
    return same if same or said.words == true.words else None


def shortened(value: str, stated: str) -> str:
    """A long fraction, rounded to two places more than `stated` has, or to four digits."""
    if not re.fullmatch(r"-?\d+\.\d{5,}", value):
        return value
    number = Decimal(value)
    places = max((-int(each.as_tuple().exponent) for each in _read(stated).numbers), default=0)
    return min(value, f"{number:.{max(places + 2, 3 - number.adjusted())}f}", key=len)


def _is_unit_free(said: _Reading, true: _Reading) -> bool:
    """Whether units are no obstacle: they are the same, or the program gave none."""
    return not true.words or (said.words in ([], true.words) and not _SCALE.search(true.text))


def _rounds_to(value: Decimal, stated: Decimal) -> bool:
    last_digit = Decimal(1).scaleb(int(stated.as_tuple().exponent))
    return abs(value - stated) <= last_digit * (Decimal("0.5") + _SLACK)


def _same_figure(said: _Reading, value: Decimal) -> bool | None:
    if re.fullmatch(f"{ENGLISH_NUMBER}|{CHINESE_NUMBER}", said.text) and not said.numbers:
        spelled = value_of(said.text)
        return None if spelled is None else _rounds_to(value, Decimal(spelled))
    continental = _read(said.text.translate(_DECIMAL_COMMA)).numbers
    readings = [each[0] for each in (said.numbers, continental) if len(each) == 1]
    if not readings or said.calendar:
        return None
    scale = _SCALE.search(said.text)
    values = [value, value.scaleb(-_SCALES[scale[1]])] if scale else [value]
    if any(_rounds_to(each, readings[0]) for each in values):
        return True
    # 1.200 may be a German's 1200, and 1,200 may be rounded to hundreds.
    shortest = readings[0].normalize().as_tuple()
    if len(shortest.digits) >= 2 and int(shortest.exponent) >= 2:
        readings.append(readings[0].normalize())
    return None if any(_rounds_to(value, each) for each in readings[1:]) else False


def _same_date(said: _Reading, true: _Reading) -> bool | None:
    ours, theirs = said.calendar, true.calendar
    if any(ours[kind] != theirs[kind] for kind in ours.keys() & theirs.keys()):
        return False
    if not ours or (said.numbers and ours.keys() & {"month"} != theirs.keys() & {"month"}):
        return None
    if not {*said.numbers} <= {*true.numbers}:
        is_day_and_year = "month" in ours and len(said.numbers) <= len(true.numbers) <= 2
        return False if is_day_and_year else None
    return True if ours.keys() <= theirs.keys() else None


def _same_words(said: list[str], true: list[str]) -> bool | None:
    if not said or not true:
        return None
    if said == true:
        return True
    is_alike = len(said) == len(true) or min(len(said), len(true)) >= 3
    is_worded = true not in (["true"], ["false"]) and said[0].isascii() == true[0].isascii()
    return False if is_alike and is_worded else None
