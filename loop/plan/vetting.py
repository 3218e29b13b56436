"""Holds a model's reading of forms and limits to the user's words, and to what code can measure."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import TypedDict

import prosody
from loop.checks import parse_checks
from loop.checks.kinds import Check
from loop.records import StatedLimit
from loop.rubric.model import FREE_VERSE
from loop.text.languages import language_code
from loop.text.numerals import stands_in
from loop.text.quotes import locate
from loop.types import BadInputError, Frozen
from prosody import Family, Pattern

OMITS = "omits"

_ROUGHLY = 0.2
_LONGEST_NAME = 200
_PASTED = re.compile(r"(?ms)```.*?(?:```|\Z)|^>[^\n]*")
_FIELD_FOR_TEXT = {"case": "case", "language": "language"}


class FormFields(TypedDict):
    form: str
    unchecked: str


class ReadLimit(Frozen):
    """As the model gives it. 0 and "" say nothing."""

    quote: str = ""
    kind: str = ""
    unit: str = ""
    text: str = ""
    min: int = 0
    max: int = 0
    roughly: bool = False
    each: str = ""
    part: str = ""


def form_fields(name: str, language: str = "") -> FormFields:
    """As much of a form as code can scan, and the rest. What it cannot scan is still a poem."""
    words = name[:_LONGEST_NAME].split()
    for end in range(len(words), 0, -1):
        pattern = prosody.pattern(" ".join(words[:end]))
        if pattern is None:
            continue
        if pattern.name == FREE_VERSE or _can_scan(pattern, language):
            return {"form": pattern.name, "unchecked": " ".join(words[end:])}
        break
    return {"form": FREE_VERSE if words else "", "unchecked": " ".join(words)}


def _can_scan(pattern: Pattern, language: str) -> bool:
    if pattern.family is Family.FREE and not pattern.stanzas:
        return False
    if not language or pattern.language == "zh" or pattern.name.startswith("acrostic"):
        return True
    counts_either = pattern.family in {Family.HAIKU, Family.CUSTOM}
    return language_code(language) in ({"en", "zh"} if counts_either else {"en"})


def vetted_limits(
    read: Sequence[ReadLimit], own_words: str, language: str
) -> tuple[tuple[StatedLimit, ...], tuple[str, ...]]:
    """The checks, and the quotes that make none and go to the judge. Invented ones are dropped."""
    own_words = _PASTED.sub("", own_words)
    limits, demands = {}, []
    for each in read:
        if not (span := locate(each.quote, own_words)):
            continue
        quote = own_words[slice(*span)]
        if check := _as_check(each, quote, own_words, language):
            limits[check] = StatedLimit(quote=quote, check=check)
        else:
            demands.append(quote)
    return tuple(limits.values()), tuple(dict.fromkeys(demands))


def _as_check(read: ReadLimit, quote: str, own_words: str, language: str) -> Check | None:
    fields: dict[str, object] = {"kind": "contains" if read.kind == OMITS else read.kind}
    if read.kind in {"count", "contains"}:
        if (bounds := _bounds(read, quote, language)) is None:
            return None
        fields |= bounds
    if read.kind == "count":
        fields["unit"] = read.unit
    elif read.kind in _FIELD_FOR_TEXT:
        if read.kind == "language" and not language_code(read.text):
            return None
        fields[_FIELD_FOR_TEXT[read.kind]] = read.text
    elif read.kind != "json" and read.text:
        # A punctuation mark is asked for by its name, so it need not stand there itself.
        is_mark = len(read.text) == 1 and unicodedata.category(read.text)[0] == "P"
        if not (is_mark or locate(read.text, own_words)):
            return None
        fields["text"] = read.text
    fields |= {"max": 0} if read.kind == OMITS else {}
    with suppress(BadInputError):
        return parse_checks(fields | {"each": read.each or None, "part": read.part or None})[0]
    return None


def _bounds(read: ReadLimit, quote: str, language: str) -> dict[str, int | None] | None:
    code = language_code(language) or ""
    # "Under 50" is at most 49, "over 50" at least 51, and a word is required once with no figure.
    is_once = read.kind == "contains" and read.min == 1
    low_stands = is_once or any(stands_in(read.min - off, quote, code) for off in (0, 1))
    high_stands = any(stands_in(read.max + off, quote, code) for off in (0, 1))
    if (read.min and not low_stands) or (read.max and not high_stands):
        return None
    low, high = read.min, read.max
    if read.roughly and low == high:
        low, high = round(low * (1 - _ROUGHLY)), round(high * (1 + _ROUGHLY))
    return {"min": None if is_once and not high else low or None, "max": high or None}
