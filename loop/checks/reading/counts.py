"""Reads a clause that is a count and nothing else, such as "at most 50 words" or "200字以内"."""

import re
import unicodedata
from collections.abc import Sequence

from loop.checks.kinds import Count, Unit
from loop.text.numerals import CHINESE_NUMBER, ENGLISH_NUMBER, value_of

_MOST_MEANT_EXACTLY = 10
"""Nobody who writes "in 100 words" means exactly that, as they do with "in three words"."""
_LARGEST_CAST = 12
"""So few "characters" may be the people of a story."""

_UNITS: dict[Unit, str] = {
    "characters": r"characters?|个?字符",
    "words": r"words?|个?单词|[个個]?字",
    "lines": r"lines?|行",
    "sentences": r"sentences?|句[话話]|个句子",
    "paragraphs": r"paragraphs?|个?(?:自然段|段落)|段",
    "stanzas": r"stanzas?",
    "bullets": r"bullet points?|bullets?|[个条]要点",
}
_NUMBER = f"(?:{ENGLISH_NUMBER}|{CHINESE_NUMBER})"
_SUBJECT = (
    r"(?:please )?(?:(?:keep )?(?:it|(?:the|your) (?:entire |whole )?"
    r"(?:answer|response|reply|output|text|essay)) |there |(?:length|word count): )?"
    r"(?:(?:must |should )?(?:be|is|are|has|have|contains?|uses?) )?"
    r"|(?:要求:)?请?(?:全文|回答|回复)?(?:字数|篇幅)?(?:必须|控制)?在?"
)
_COUNT = re.compile(
    rf"(?:{_SUBJECT})"
    r"(?:(?P<at_most>at most|no (?:more|longer) than|up to|max(?:imum)?(?: of)?"
    r"|(?:does|must|should) not exceed|不[得能要]?(?:超[过過]|多于)|最多)"
    r"|(?P<at_least>at least|no (?:less|fewer) than|min(?:imum)?(?: of)?|不[得能]?少[于於]|至少)"
    r"|(?P<under>under|(?:less|fewer) than)|(?P<over>more than)|(?P<exactly>exactly|恰好)"
    rf"|(?:between )?(?P<low>\d{{1,6}}) ?(?:[-–~到至]|to|and))? ?(?P<number>{_NUMBER}) ?"
    rf"(?P<unit>{'|'.join(_UNITS.values())})(?: long)? ?"
    r"(?:(?P<or_less>or (?:less|fewer)|max|以[内內])|(?P<or_more>or more|以上))?"
)
_CLAUSE_BREAK = re.compile(r"(?<!\d),|,(?!\d{3})|[;()]| and (?=at |no )")


def plain(text: str) -> str:
    """In lower case, with full-width digits and marks made plain."""
    return unicodedata.normalize("NFKC", text).lower().strip()


def clauses_of(sentence: str) -> list[str]:
    return list(filter(None, (each.strip(" .。") for each in _CLAUSE_BREAK.split(sentence))))


def count_in(clause: str) -> Count | None:
    """The count that a `plain` clause states, if it says nothing else."""
    found = _COUNT.fullmatch(clause)
    if found is None or not (number := value_of(found["number"])):
        return None
    unit = next(unit for unit, names in _UNITS.items() if re.fullmatch(names, found["unit"]))
    low, high = _bounds(found, number, unit)
    if not (low or high) or (unit == "characters" and number <= _LARGEST_CAST):
        return None
    return Count(unit=unit, min=low, max=high)


def _bounds(found: re.Match[str], number: int, unit: Unit) -> tuple[int | None, int | None]:
    if found["low"]:
        low = int(found["low"])
        # In "2-300 words" the first figure borrows the second's hundreds.
        return (low, number) if number / 20 < low < number else (None, None)
    if found["at_most"] or found["or_less"] or found["under"]:
        return None, number - bool(found["under"])
    if found["at_least"] or found["or_more"] or found["over"]:
        return number + bool(found["over"]), None
    is_rough = unit in {"words", "characters"} and number > _MOST_MEANT_EXACTLY
    return (None, None) if is_rough and not found["exactly"] else (number, number)


def merged(counts: Sequence[Count]) -> Count | None:
    """The one count that several make together; None where they differ in unit or disagree."""
    lows = {each.min for each in counts if each.min}
    highs = {each.max for each in counts if each.max}
    if len({each.unit for each in counts}) != 1 or len(lows) > 1 or len(highs) > 1:
        return None
    low, high = min(lows, default=None), min(highs, default=None)
    return None if low and high and low > high else Count(unit=counts[0].unit, min=low, max=high)
