"""The rubric in a file."""

from typing import TYPE_CHECKING

from redraft.documents.contents import Workbook
from redraft.documents.texts import read_file, typed_only

if TYPE_CHECKING:
    from loop.rubric import Rubric
    from loop.rubric.parse import Unsure


def read_rubric_file(name: str, content: bytes) -> "Rubric | Unsure":
    """As `read_rubric`, for a document, a workbook, or a text in any format."""
    # It is slow to import, and `redraft check` does not need it.
    from loop.rubric.parse import Unsure, read_named_text, read_sheets

    found = read_file(name, content)
    if isinstance(found, Workbook):
        rubric = read_sheets(found.sheets)
    else:
        found = typed_only(name, found)
        rubric = read_named_text(name, found.text)
        if found.lost_tables:
            rubric = Unsure(text=found.text)
    return rubric.model_copy(update={"warnings": (*rubric.warnings, *found.notes)})
