"""Finds a quote in a text, ignoring spacing, case and punctuation."""

import hashlib
import html
import re
import unicodedata
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

_ELLIPSIS = re.compile(r"\.{3,}|…+")


def _fold(character: str) -> str:
    return "".join(
        each
        for each in unicodedata.normalize("NFKD", character).casefold()
        if unicodedata.category(each)[0] in "LNM" or unicodedata.category(each) == "So"
    )


@lru_cache(maxsize=8)
def _letters(text: str) -> tuple[str, Sequence[int]]:
    """The text's letters, digits and symbols, folded, and their count up to each character."""
    # A source can have a million characters, so no object is made for each.
    folded = {each: _fold(each) for each in set(text)}
    kept = [folded[each] for each in text]
    return "".join(kept), array("I", accumulate(map(len, kept)))


_TAG_LIKE = re.compile(r"<\s*/?\s*[A-Za-z]|＜")


def locate(quote: str, text: str) -> tuple[int, int] | None:
    """The span of `text` that the quote stands for, or None if it is not there."""
    quote = quote.strip()
    if quote and (start := text.find(quote)) >= 0:
        return start, start + len(quote)
    letters, counts = _letters(text)
    wanted, _ = _letters(quote)
    if not wanted or (start := letters.find(wanted)) < 0:
        return None
    return bisect_right(counts, start), bisect_left(counts, start + len(wanted)) + 1


def verified(quote: str, text: str) -> tuple[str, ...]:
    """The quote in the text's own spelling: in pieces if it has an ellipsis, empty if invented."""
    for pieces in ([quote], [piece for piece in _ELLIPSIS.split(quote) if piece.strip()]):
        spans = [span for piece in pieces if (span := locate(piece, text))]
        if len(spans) == len(pieces):
            return tuple(text[start:end] for start, end in spans)
    return ()


def fence(text: str, tag: str, **attributes: object) -> str:
    """Enclose text as data. The tag depends on any text that has tags, so it cannot close it."""
    if _TAG_LIKE.search(text):
        tag += "-" + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
    labels = "".join(f' {name}="{html.escape(str(value))}"' for name, value in attributes.items())
    return f"<{tag}{labels}>\n{text.strip(chr(10))}\n</{tag}>"
