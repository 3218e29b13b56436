"""Finds amounts such as "at most 50 words" and "200字以内", whatever they are said of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from loop.checks.kinds import Count, Unit
from loop.text.numerals import CHINESE_DIGIT, CHINESE_NUMBER, ENGLISH_NUMBER, value_of

TOLERANCE_PERCENT = 20
"""How far from "about 200 words" a text may be."""
MIN_ROUGH_LENGTH = 30
MAX_EXACT_LENGTH = 10
"""Nobody who writes "in 100 words" means exactly that, as they do with "in three words"."""
MAX_CAST = 12
"""So few "characters" may be the people of a story."""

Bounds = tuple[int | None, int | None]


class Relation(Enum):
    AT_MOST = auto()
    UNDER = auto()
    AT_LEAST = auto()
    OVER = auto()
    EXACTLY = auto()
    ABOUT = auto()


_BEFORE = {
    Relation.AT_MOST: (
        r"at most|no (?:more|longer) than|not (?:more|longer) than|up to|within|not exceeding"
        r"|(?:a )?max(?:imum|\.)?(?: of|:)?|<=|≤"
        r"|(?:不|别|勿|请勿)(?:得|能|要|可|应|许|可以)?"
        r"(?:超过|超過|超出|多于|多於|高于)|最多|至多|限"
    ),
    Relation.UNDER: r"under|below|(?:less|fewer|shorter) than|<|少于|少於|低于|小于",
    Relation.AT_LEAST: (
        r"at least|not? (?:less|fewer|shorter) than|(?:a )?min(?:imum|\.)?(?: of|:)?|>=|≥"
        r"|不(?:得|能|要|可|应|许|可以)?(?:少于|少於|低于|小于)|最少|至少|起码"
    ),
    Relation.OVER: r"over|(?:more|longer) than|>|超过|多于|大于",
    Relation.EXACTLY: r"exactly|precisely|恰好|正好|刚好",
    Relation.ABOUT: r"about|around|roughly|approximately|approx\.?|~|大约|大概|约",
}
_AFTER = {
    Relation.AT_MOST: (
        r"or (?:less|fewer|under)|max(?:imum)?|at (?:the )?most|tops|以内"
        r"|以內|之内|以下|内"
    ),
    Relation.AT_LEAST: r"or (?:more|longer)|min(?:imum)?|at (?:the )?least|\+|[及或]?以上",
    Relation.EXACTLY: r"exactly|整",
    Relation.ABOUT: r"or so|左右|上下",
}
_UNITS: dict[Unit, str] = {
    "characters": r"characters?|chars|个?字符",
    "words": r"words?|个?单词|[个個]?汉?字",
    "lines": r"lines?|行",
    "sentences": r"sentences?|句[话話]|个句子",
    "paragraphs": r"paragraphs?|个?(?:自然段|段落)|(?<!一)段",
    "stanzas": r"stanzas?|个?诗节",
    "bullets": r"bullet[ -]points?|bullets?|[个条]要点",
}


def _any_of(*patterns: str) -> str:
    return "|".join(patterns)


_RELATION_BEFORE, _RELATION_AFTER = _any_of(*_BEFORE.values()), _any_of(*_AFTER.values())
_UNIT = _any_of(*_UNITS.values())
_NUMBER = f"(?:{ENGLISH_NUMBER}|{CHINESE_NUMBER})"
_AMOUNT = re.compile(
    rf"(?<![a-z\d])(?<!\d[.,])(?<!第)(?<!{CHINESE_DIGIT})"
    rf"(?:(?P<before>{_RELATION_BEFORE}) ?(?:a total of |[写用])?|(?P<span>between )"
    r"|from (?=\d+ to ))?"
    # The hyphen of "twenty-five" makes no range.
    rf"(?:(?P<low>{_NUMBER})(?!(?<=ty)-(?!\w+ty\b))(?:字| words)? ?"
    r"(?P<link>[-–—~到至]|to|(?(span)and|or)) ?)?"
    rf"(?P<number>{_NUMBER})"
    rf"(?: ?(?P<between>\+|or (?:more|less|fewer)))?[ -]?(?:short |brief |complete |full )?"
    rf"(?P<unit>{_UNIT})(?![a-z])(?: long)?(?: ?(?P<after>{_RELATION_AFTER})(?![a-z])(?! ?\d))?"
)
# Other ways of saying the same, rewritten so that one pattern reads them all.
_NOT = r"(?:do not|don't|does not|doesn't|never|(?:must|should|may|can) ?not|shouldn't|mustn't)"
_REWORDINGS = (
    (rf"\b{_NOT} (?:exceed|go (?:over|beyond|past))\b", "must be at most"),
    (rf"\b{_NOT} (?:write|use|be|contain|have) (?:(?:more|longer) than|over)\b", "must be at most"),
    (rf"\b{_NOT} (?:write|use|be|contain|have) (?:less|fewer|shorter) than\b", "must be at least"),
    (
        r"\b(?:limit|restrict|keep) (it|this|yourself|(?:your|the) \w+) to (?=\d)",
        r"keep \1 at most ",
    ),
    (r"^(?:limit(?:ed)?(?: to|:)|max(?:imum)? length:) (?=\d)", "at most "),
    (r"\b(word|character) limit(?::| is| of)? (\d[\d,]*\d)(?: \1s)?", r"at most \2 \1s"),
    (r"\b(\w+) (words|characters|sentences) (?:and|but) (?=at |no )", r"\1 \2, "),
    (r"\b(at least \d+),? (?:and|but) ((?:at most|no more than) \d+) (\w+)", r"\1 \3, \2 \3"),
    (r"字数([^\d,。]{0,6}\d+)(?=以[上内]|左右|[,。;]|$)", r"字数\1字"),
)


@dataclass(frozen=True, slots=True)
class Amount:
    """A count that a sentence names, with the words on either side of it."""

    check: Count
    before: str
    after: str
    is_rough: bool
    is_bare: bool
    """Whether it is a number alone, with no "at most", "exactly" or range."""
    is_chinese: bool


def reworded(sentence: str) -> str:
    """The sentence with its limits in the forms that `amounts_in` reads."""
    for pattern, replacement in _REWORDINGS:
        sentence = re.sub(pattern, replacement, sentence)
    return sentence


def _relations(found: re.Match[str]) -> set[Relation]:
    places = ((_BEFORE, "before"), (_AFTER, "between"), (_AFTER, "after"))
    return {
        relation
        for table, group in places
        for relation, pattern in table.items()
        if re.fullmatch(pattern, found[group] or "")
    }


def relation_of(words: str) -> Relation:
    """Of the words that stand before a number: "at least"."""
    return next(relation for relation, pattern in _BEFORE.items() if re.fullmatch(pattern, words))


def bounds_of(relation: Relation | None, number: int) -> Bounds:
    match relation:
        case Relation.AT_MOST:
            return None, number
        case Relation.UNDER:
            return None, number - 1
        case Relation.AT_LEAST:
            return number, None
        case Relation.OVER:
            return number + 1, None
        case Relation.ABOUT:
            margin = number * TOLERANCE_PERCENT // 100
            return number - margin, number + margin
    return number, number


def _is_meant(relation: Relation | None, number: int, unit: Unit) -> bool:
    """Whether the amount can be taken at its word."""
    match relation:
        case Relation.UNDER:
            return number > 1
        case Relation.ABOUT:
            return number >= MIN_ROUGH_LENGTH
        case None if unit in {"words", "characters"}:
            return number <= MAX_EXACT_LENGTH
    return True


def _range(found: re.Match[str], high: int) -> tuple[int, int] | None:
    low = value_of(found["low"])
    if not low or low >= high or (found["link"] == "or" and high > low + 1):
        return None
    # In "2-300 words" and 三到五百字 the first figure borrows the second's hundreds.
    return None if low < 10 and high >= 100 else (low, high)


def _amount(found: re.Match[str]) -> Amount | None:
    unit = next(unit for unit, pattern in _UNITS.items() if re.fullmatch(pattern, found["unit"]))
    number, relations = value_of(found["number"]), _relations(found)
    if not number or len(relations) > 1:
        return None
    relation = next(iter(relations), None)
    bounds: Bounds | None = None
    if not found["low"]:
        bounds = bounds_of(relation, number) if _is_meant(relation, number, unit) else None
    elif relation in {None, Relation.EXACTLY}:
        bounds = _range(found, number)
    elif relation is Relation.AT_MOST:
        bounds = None, number
    if bounds is None:
        return None
    if found["unit"].startswith("character") and number <= MAX_CAST:
        return None
    return Amount(
        check=Count(unit=unit, min=bounds[0], max=bounds[1]),
        before=found.string[: found.start()],
        after=found.string[found.end() :],
        is_rough=relation is Relation.ABOUT,
        is_bare=relation is None and not found["low"],
        is_chinese=not found["unit"].isascii(),
    )


def amounts_in(sentence: str) -> Iterator[Amount]:
    """The amounts in a reworded, lower-case sentence."""
    return filter(None, map(_amount, _AMOUNT.finditer(sentence)))
