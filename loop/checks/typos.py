"""Verifies the typos that the judge lists, and finds their places in the text."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from loop.text.quotes import locate
from loop.types import Frozen
from prosody.english.lexicon import listed

# Chinese has no spaces, so each character is a word.
_LETTER = r"[^\W\u3400-\u9fff]"
_WORD_OR_CHARACTER = re.compile(rf"[\u3400-\u9fff]|{_LETTER}+(?:['’][a-z]+)?")
_WORD_EDGE = rf"(?:(?<!{_LETTER})|(?!{_LETTER}))"

Change = tuple[tuple[str, ...], tuple[str, ...]]


class Typo(Frozen):
    quote: str
    correction: str


def verified_typos(given: Sequence[Typo], draft: str) -> tuple[Typo, ...]:
    """Those that stand in the draft and change something, the same mistake counted once."""
    words = f" {' '.join(_words(draft))} "
    distinct: dict[tuple[Change, ...], Typo] = {}
    for each in given:
        quote, correction = each.quote, each.correction
        span = locate(quote, draft) if f" {' '.join(_words(quote))} " in words else None
        if span and (changes := _changes(quote, correction)):
            distinct.setdefault(changes, Typo(quote=draft[slice(*span)], correction=correction))
    return tuple(distinct.values())


def without_context(typo: Typo) -> Typo:
    """Without the words around it that only show its place."""
    wrong, right = re.split(r"(\s+)", typo.quote), re.split(r"(\s+)", typo.correction)
    for end in (0, -1):
        while min(len(wrong), len(right)) > 1 and wrong[end] == right[end]:
            del wrong[end], right[end]
    return Typo(quote="".join(wrong), correction="".join(right))


def places_of(typo: Typo, text: str) -> list[tuple[int, int]]:
    """The spans that are surely wrong, without their context.

    "recieve" is wrong wherever it stands. "their" may be right elsewhere, so it has a place only
    if its quote stands once.
    """
    bare = without_context(typo)
    anywhere = _spans(bare.quote, text)
    if len(anywhere) < 2 or (_is_english(bare.correction) and not _is_english(bare.quote)):
        return anywhere
    quoted = _spans(typo.quote, text)
    if len(quoted) != 1:
        return []
    start = quoted[0][0]
    inner = _spans(bare.quote, typo.quote)
    return [(start + inner[0][0], start + inner[0][1])] if len(inner) == 1 else []


def _spans(words: str, text: str) -> list[tuple[int, int]]:
    found = re.finditer(f"{_WORD_EDGE}{re.escape(words)}{_WORD_EDGE}", text, re.IGNORECASE)
    return [each.span() for each in found if each[0]]


def _is_english(text: str) -> bool:
    return all(map(listed, _words(text)))


def _words(text: str) -> list[str]:
    return _WORD_OR_CHARACTER.findall(text.casefold().replace("’", "'"))


def _changes(quote: str, correction: str) -> tuple[Change, ...]:
    wrong, right = _words(quote), _words(correction)
    return tuple(
        (tuple(wrong[a:b]), tuple(right[c:d]))
        for change, a, b, c, d in SequenceMatcher(None, wrong, right).get_opcodes()
        if change != "equal"
    )
