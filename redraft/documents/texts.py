"""The text of a .txt, .md or .docx file."""

from loop.limits import MAX_FILE_BYTES
from loop.values import BadInputError
from redraft.documents.decoding import decode
from redraft.documents.file_types import Kind, sniff


def read_text(name: str, content: bytes, *, max_bytes: int = MAX_FILE_BYTES) -> str:
    """All of its text, never cut. A row of a Word table is a line with tabs between its cells."""
    kind = sniff(name, content, max_bytes)
    if kind is Kind.WORKBOOK:
        raise BadInputError("file_is_workbook", name=name)
    if kind is Kind.DOCUMENT:
        from redraft.documents.word import document_text

        text = document_text(name, content)
    else:
        text = decode(name, content)
    if not text.strip():
        raise BadInputError("file_empty", name=name)
    return text
