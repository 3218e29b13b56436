"""The text or the rubric in a file, from the reader for its kind."""

from functools import partial
from typing import TYPE_CHECKING

from loop.types import MAX_FILE_BYTES, BadInputError
from redraft.documents.child import FOR_A_PICTURE, USUAL, in_child
from redraft.documents.contents import Archive, Document, Workbook, has_few_words, notes_on
from redraft.documents.decoding import decode
from redraft.documents.file_types import Kind, is_small_text, packed_kind, sniff

if TYPE_CHECKING:
    from loop.rubric import Rubric
    from loop.rubric.parse import Unsure


def read_text(name: str, content: bytes, *, max_bytes: int = MAX_FILE_BYTES) -> str:
    """All of its typed text, never cut. A row of a table is a line with tabs between its cells."""
    return read_document(name, content, max_bytes=max_bytes).text


def read_document(name: str, content: bytes, *, max_bytes: int = MAX_FILE_BYTES) -> Document:
    """As `read_text`, with notes on what was left out."""
    return _typed_only(name, read_file(name, content, max_bytes))


def read_source(name: str, content: bytes) -> Document:
    """As `read_document`, but a workbook gives its sheets as text."""
    found = read_file(name, content)
    if not isinstance(found, Workbook):
        return _typed_only(name, found)
    sheets = ("\n".join("\t".join(row) for row in rows if any(row)) for rows in found.sheets)
    return Document(("\n\n".join(sheets),), found.notes)


def read_rubric_file(name: str, content: bytes) -> "Rubric | Unsure":
    """As `read_rubric`, for a document, a workbook, or a text in any format."""
    # It is slow to import, and `redraft check` does not need it.
    from loop.rubric.parse import Unsure, read_named_text, read_sheets

    found = read_file(name, content)
    if isinstance(found, Workbook):
        rubric = read_sheets(found.sheets)
    else:
        found = _typed_only(name, found)
        rubric = read_named_text(name, found.text)
        if found.lost_tables:
            rubric = Unsure(text=found.text)
    return rubric.model_copy(update={"warnings": (*rubric.warnings, *found.notes)})


def read_download(name: str, content: bytes, is_html: bool, charset: str | None) -> Document:
    """As `read_source`, but a page gives only its main text.

    `is_html` and `charset` are from the server's Content-Type.
    """
    kind = sniff(name, content)
    if kind is Kind.HTML or (kind is Kind.TEXT and is_html):
        return in_child(name, partial(_read_article, name, content, charset))
    return read_source(name, content)


def _read_article(name: str, content: bytes, charset: str | None) -> Document:
    from redraft.documents.articles import read_article

    return read_article(name, content, charset)


def _typed_only(name: str, found: Document | Workbook | Archive) -> Document:
    """For a caller who needs one text, and reads no pictures."""
    if isinstance(found, Workbook):
        raise BadInputError("file_is_workbook", name=name)
    if isinstance(found, Archive):
        raise BadInputError("file_is_zip", name=name)
    if found.pictures and has_few_words(found.text):
        raise BadInputError("file_image", name=name)
    unread = notes_on(name, file_pictures_left_out=len(found.pictures))
    return Document((found.text,), found.notes + unread, found.lost_tables)


def read_file(
    name: str, content: bytes, max_bytes: int = MAX_FILE_BYTES
) -> Document | Workbook | Archive:
    kind = sniff(name, content, max_bytes)
    read = partial(_read, name, content, kind)
    limits = FOR_A_PICTURE if kind is Kind.PICTURE else USUAL
    found = read() if is_small_text(kind, content) else in_child(name, read, limits)
    if isinstance(found, Document) and not (found.pictures or found.text.strip()):
        raise BadInputError("file_empty", name=name)
    return found


def _read(name: str, content: bytes, kind: Kind) -> Document | Workbook | Archive:
    # Each reader's library is slow to import, and a child needs only one.
    match packed_kind(name, content) if kind is Kind.ZIP else kind:
        case Kind.TEXT:
            return Document((decode(name, content),))
        case Kind.ZIP:
            return Archive()
        case Kind.XLSX:
            from redraft.documents.excel import read_workbook

            return read_workbook(name, content)
        case Kind.PDF:
            from redraft.documents.pdf import read_pdf

            return read_pdf(name, content)
        case Kind.PICTURE:
            from redraft.documents.pictures import read_picture

            return read_picture(name, content)
        case Kind.HTML:
            from redraft.documents.web_pages import read_html

            return read_html(name, content)
        case office:
            from redraft.documents.office import read_office

            return read_office(name, content, office)
