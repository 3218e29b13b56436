"""The text of a PDF in the lines and paragraphs that were typed, and its scanned pages."""

import ctypes
import io
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from loop.types import BadInputError
from redraft.documents.contents import Document, Part, has_few_words, hidden_note, notes_on
from redraft.documents.layout import Line, unwrapped
from redraft.documents.pdf_lines import read_lines, without_headers
from redraft.documents.pictures import LONGEST_SIDE, check_page_count

_MIN_SCAN_AREA = 0.1
_MAX_WORDS_ON_SCAN = 50
_MIN_TABLE_RULES = 4
_MIN_TEXT_HEIGHT = 2


def read_pdf(name: str, content: bytes) -> Document:
    try:
        pages = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        locked = error.err_code == raw.FPDF_ERR_PASSWORD
        raise BadInputError(
            "file_encrypted" if locked else "file_damaged_pdf", name=name
        ) from error
    pages.init_forms()
    found: list[Line | bytes] = []
    hidden: list[str] = []
    counts: Counter[str] = Counter()
    for number in range(len(pages)):
        page, is_inked = _with_annotations(pages, number)
        objects = list(page.get_objects())
        pictures = [each for each in objects if each.type == raw.FPDF_PAGEOBJ_IMAGE]
        unseen = _switch_off_hidden(page, objects)
        lines = read_lines(page, number)
        if lines is None or is_inked or _is_scan(page, lines, objects):
            counts["scans"] += 1
            check_page_count(name, counts["scans"])
            found.append(_picture_of(page))
        else:
            found += lines
            rules = sum(each.type == raw.FPDF_PAGEOBJ_PATH for each in objects)
            hidden += unseen
            counts.update(pictures=len(pictures), rules=rules)
    width = pages.get_page_size(0)[0]
    notes = hidden_note(name, hidden) + notes_on(name, file_pictures_left_out=counts["pictures"])
    parts = tuple(_parts(without_headers(found), width))
    return Document(parts, notes, lost_tables=counts["rules"] >= _MIN_TABLE_RULES)


def _with_annotations(pages: Any, number: int) -> tuple[Any, bool]:
    """The page with its form fields and typed notes drawn in, and whether a pen has been on it."""
    page, kinds = pages[number], set()
    for place in range(raw.FPDFPage_GetAnnotCount(page)):
        kinds.add(raw.FPDFAnnot_GetSubtype(annotation := raw.FPDFPage_GetAnnot(page, place)))
        raw.FPDFPage_CloseAnnot(annotation)
    if kinds & {raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT}:
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
        page.close()  # It shows what was drawn in only once it is opened again.
        page = pages[number]
    return page, raw.FPDF_ANNOT_INK in kinds


def _picture_of(page: Any) -> bytes:
    image = page.render(scale=LONGEST_SIDE / max(page.get_size())).to_pil()
    image.save(buffer := io.BytesIO(), "JPEG", quality=85)
    return buffer.getvalue()


def _switch_off_hidden(page: Any, objects: Sequence[Any]) -> list[str]:
    """Leave out text that is invisible, tiny, or white on nothing, and return it."""
    grounds = [
        each.get_bounds()
        for each in objects
        if each.type in (raw.FPDF_PAGEOBJ_IMAGE, raw.FPDF_PAGEOBJ_SHADING)
        or (each.type == raw.FPDF_PAGEOBJ_PATH and not _is_white(each))
    ]
    found: list[str] = []
    characters = None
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
            text.textpage = characters = characters or page.get_textpage()
            found.append(text.extract())
            raw.FPDFPageObj_SetIsActive(text, False)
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


def _parts(found: Sequence[Line | bytes], width: float) -> Iterator[Part]:
    for is_scan, run in groupby(found, lambda each: isinstance(each, bytes)):
        items = list(run)
        if is_scan:
            yield from (each for each in items if isinstance(each, bytes))
        else:
            yield unwrapped([each for each in items if isinstance(each, Line)], width)
