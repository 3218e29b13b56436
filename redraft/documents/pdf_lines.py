"""The lines of a PDF page, as far as the file's own text can be trusted."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

import pypdfium2.raw as raw

from prosody.chinese.sounds import without_radicals
from redraft.documents.layout import Line

_MARGIN = 0.09
"""The share of a page's height, at its top and at its foot, where headers and numbers stand."""
_WIDE_MARGIN = 0.2
"""A page number alone can stand this far up, as in LaTeX."""
_MOST_UNMAPPED = 0.1
"""A font need not say which characters its shapes are. A few such may be signs or bullets."""
_SLANTED = range(25, 66)
"""Degrees from the text's direction at which words are a watermark. Italics lean less."""
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page|第)? ?\d+(?: ?(?:of|/) ?\d+)? ?页?\W*")


def read_lines(page: Any, number: int) -> list[Line] | None:
    """None where the page's text is not what it shows, so that its picture must be read."""
    characters = page.get_textpage()
    places = range(characters.count_chars())
    unmapped = sum(raw.FPDFText_HasUnicodeMapError(characters, at) for at in places)
    if unmapped > _MOST_UNMAPPED * len(places):
        return None
    angles = Counter(_degrees(characters, at) for at in places[::10])
    direction = max(angles, key=angles.__getitem__, default=0)
    # The library orders lines as they would lie on the turned page, so turn it upright for that.
    shown, upright = page.get_rotation(), round(-direction / 90) % 4 * 90
    page.set_rotation(upright)
    lines = list(_lines(page.get_textpage() if shown != upright else characters, number, direction))
    height = page.get_height()
    page.set_rotation(shown)
    if upright:
        return lines  # Their places are on the sheet as it lies, and tell nothing of margins.
    if lines and lines[-1].level < _WIDE_MARGIN * height and _PAGE_NUMBER.fullmatch(lines[-1].text):
        lines.pop()
    return [
        replace(line, in_margin=not _MARGIN < (line.level + line.height / 2) / height < 1 - _MARGIN)
        for line in lines
    ]


def without_headers(found: Sequence[Line | bytes]) -> list[Line | bytes]:
    """Drops a line in the margin that is a page number, or stands there on other pages too."""
    edges = [line for line in found if isinstance(line, Line) and line.in_margin]
    seen = Counter(re.sub(r"\d+", "", line.text) for line in edges)
    headers = {
        line
        for line in edges
        if _PAGE_NUMBER.fullmatch(line.text) or seen[re.sub(r"\d+", "", line.text)] > 1
    }
    return [each for each in found if each not in headers]


def _degrees(characters: Any, at: int) -> int:
    return round(math.degrees(raw.FPDFText_GetCharAngle(characters, at)))


def _lines(characters: Any, number: int, direction: int) -> Iterator[Line]:
    codes = (raw.FPDFText_GetUnicode(characters, at) for at in range(characters.count_chars()))
    # The library gives a hyphen at a line's end as \x02, with no line break after it.
    for found in re.finditer(r"[^\s\x02][^\r\n\x02]*\x02?", "".join(map(chr, codes))):
        start, text = found.start(), found[0].rstrip()
        if (_degrees(characters, start) - direction) % 90 in _SLANTED:
            continue
        left, bottom, _, top = characters.get_charbox(start, loose=True)
        right = characters.get_charbox(start + len(text) - 1, loose=True)[2]
        if any(unicodedata.bidirectional(each) == "AL" for each in text):
            text = _with_ligatures_in_order(characters, start, text)
        # Characters beyond the first plane can come as two halves.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = without_radicals(text.replace("\x02", "-").replace("\0", "\ufffd"))
        yield Line(text, number, left, right, bottom, top - bottom)


def _with_ligatures_in_order(characters: Any, start: int, text: str) -> str:
    """The library reverses an Arabic line letter by letter, also within one shape such as لا."""
    shapes = groupby(enumerate(text, start), lambda each: characters.get_charbox(each[0]))
    runs = ("".join(letter for _, letter in run) for _, run in shapes)
    return "".join(run[::-1] if unicodedata.bidirectional(run[0]) == "AL" else run for run in runs)
