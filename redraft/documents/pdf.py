"""The text of a PDF in the lines and paragraphs that were typed, and its scanned pages."""

import ctypes
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from loop.types import BadInputError
from redraft.documents.contents import Document, Part, has_few_words, notes_on
from redraft.documents.layout import Line, unwrapped
from redraft.documents.pictures import LONGEST_SIDE, check_page_count

_MARGIN = 0.09
"""The share of a page's height, at its top and at its foot, where headers and numbers stand."""
_MIN_SCAN_AREA = 0.1
_MAX_WORDS_ON_SCAN = 50
_MIN_TABLE_RULES = 4
_MIN_TEXT_HEIGHT = 2
_PAGE_NUMBER = re.compile(r"(?i)\W*(?:page|第)? ?\d+(?: ?(?:of|/) ?\d+)? ?页?\W*")


def read_pdf(name: str, content: bytes) -> Document:
    try:
        pages = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        locked = error.err_code == raw.FPDF_ERR_PASSWORD
        raise BadInputError(
            "file_encrypted" if locked else "file_damaged_pdf", name=name
        ) from error
    found: list[Line | bytes] = []
    counts: Counter[str] = Counter()
    for number, page in enumerate(pages):
        objects = list(page.get_objects())
        pictures = [each for each in objects if each.type == raw.FPDF_PAGEOBJ_IMAGE]
        hidden = _switch_off_hidden(objects)
        lines = list(_lines(page, number))
        if _is_scan(page, lines, objects):
            counts["scans"] += 1
            check_page_count(name, counts["scans"])
            found.append(_picture_of(page))
        else:
            found += lines
            rules = sum(each.type == raw.FPDF_PAGEOBJ_PATH for each in objects)
            counts.update(hidden=hidden, pictures=len(pictures), rules=rules)
    width = pages.get_page_size(0)[0]
    notes = notes_on(
        name, file_hidden_text=counts["hidden"], file_pictures_left_out=counts["pictures"]
    )
    parts = tuple(_parts(_without_headers(found), width))
    return Document(parts, notes, lost_tables=counts["rules"] >= _MIN_TABLE_RULES)


def _picture_of(page: Any) -> bytes:
    image = page.render(scale=LONGEST_SIDE / max(page.get_size())).to_pil()
    image.save(buffer := io.BytesIO(), "JPEG", quality=85)
    return buffer.getvalue()


def _switch_off_hidden(objects: Sequence[Any]) -> bool:
    """Leave out text that is invisible, tiny, or white on nothing. Says whether there was any."""
    grounds = [
        each.get_bounds()
        for each in objects
        if each.type in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_SHADING)
        or (each.type == raw.FPDF_PAGEOBJ_PATH and not _is_white(each))
    ]
    found = False
    for text in (each for each in objects if each.type == raw.FPDF_PAGEOBJ_TEXT):
        left, bottom, right, top = text.get_bounds()
        x, y = (left + right) / 2, (bottom + top) / 2
        matrix = text.get_matrix()
        size = text.get_font_size() * max(abs(matrix.c), abs(matrix.d))
        if (
            raw.FPDFTextObj_GetTextRenderMode(text) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
            # Inside a form, sizes are in the form's own units.
            or (text.level == 0 and size <= _MIN_TEXT_HEIGHT)
            or (_is_white(text) and not any(a <= x <= c and b <= y <= d for a, b, c, d in grounds))
        ):
            raw.FPDFPageObj_SetIsActive(text, False)
            found |= top > bottom
    return found


def _is_white(drawn: Any) -> bool:
    *colour, alpha = values = [ctypes.c_uint() for _ in range(4)]
    known = raw.FPDFPageObj_GetFillColor(drawn, *values)
    return bool(known) and (alpha.value == 0 or all(each.value >= 250 for each in colour))


def _is_scan(page: Any, lines: Sequence[Line], objects: Sequence[Any]) -> bool:
    """A large picture with few words; or, with none, handwriting from a tablet."""
    text = " ".join(line.text for line in lines)
    if not has_few_words(text, _MAX_WORDS_ON_SCAN):
        return False
    if not text and sum(each.type == raw.FPDF_PAGEOBJ_PATH for each in objects) > 20:
        return True
    boxes = (each.get_bounds() for each in objects if each.type == raw.FPDF_PAGEOBJ_IMAGE)
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(area) and (not text or area > _MIN_SCAN_AREA * page.get_width() * page.get_height())


def _lines(page: Any, number: int) -> Iterator[Line]:
    characters = page.get_textpage()
    codes = (raw.FPDFText_GetUnicode(characters, at) for at in range(characters.count_chars()))
    # The library gives a hyphen at a line's end as \x02, with no line break after it.
    for found in re.finditer(r"[^\s\x02][^\r\n\x02]*\x02?", "".join(map(chr, codes))):
        text = found[0].rstrip()
        left, bottom, _, top = characters.get_charbox(found.start(), loose=True)
        right = characters.get_charbox(found.start() + len(text) - 1, loose=True)[2]
        in_margin = not _MARGIN < (top + bottom) / 2 / page.get_height() < 1 - _MARGIN
        # Characters beyond the first plane can come as two halves.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = text.replace("\x02", "-").replace("\0", "\ufffd")
        yield Line(text, number, left, right, bottom, top - bottom, in_margin)


def _without_headers(found: Sequence[Line | bytes]) -> list[Line | bytes]:
    """A line in the margin that is a page number, or that stands there on other pages too."""
    edges = [line for line in found if isinstance(line, Line) and line.in_margin]
    seen = Counter(re.sub(r"\d+", "", line.text) for line in edges)
    headers = {
        line
        for line in edges
        if _PAGE_NUMBER.fullmatch(line.text) or seen[re.sub(r"\d+", "", line.text)] > 1
    }
    return [each for each in found if each not in headers]


def _parts(found: Sequence[Line | bytes], width: float) -> Iterator[Part]:
    for is_scan, run in groupby(found, lambda each: isinstance(each, bytes)):
        items = list(run)
        if is_scan:
            yield from (each for each in items if isinstance(each, bytes))
        else:
            yield unwrapped([each for each in items if isinstance(each, Line)], width)
