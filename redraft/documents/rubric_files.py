"""The rubric in a file."""

from typing import TYPE_CHECKING

from redraft.documents.file_types import Kind, sniff
from redraft.documents.texts import read_text

if TYPE_CHECKING:
    from loop.rubric import Rubric
    from loop.rubric.parse import Unsure


def read_rubric_file(name: str, content: bytes) -> "Rubric | Unsure":
    """As `read_rubric`, for a text, Word, Excel, CSV, TSV, JSON or YAML file."""
    # Both are slow to import, and `redraft check` needs neither.
    from loop.rubric.parse import read_named_text, read_sheets

    if sniff(name, content) is not Kind.WORKBOOK:
        return read_named_text(name, read_text(name, content))
    from redraft.documents.excel import sheets

    return read_sheets(sheets(name, content))
