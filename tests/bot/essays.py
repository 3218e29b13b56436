"""A rubric with every kind of rule, and texts to grade by it."""

import io
import zipfile

import docx

from tests.documents.office import saved

RUBRIC = """Essay rubric (50 points, pass mark 35)
- Argument: 30 points
- Style: 20 points
Deduct 2 points if there is no title.
Deduct 1 point for each typo, up to 5 points."""

UNMARKED = "Rubric:\n- Argument: 30 points\n- Style: 20 points"

PROSE = "I mostly care that it is vivid, and beyond that just make it good. Be strict with them."
PROPOSAL = {
    "criteria": [
        {"name": "Vivid detail", "points": 1},
        {"name": "Clear line of thought", "points": 1, "restates": "make it good"},
    ]
}

ESSAY = """# Why we need libraries

A library asks nothing of those who enter. It lends warmth and books alike.

Towns that close theirs recieve little in return."""

UNTITLED = "Buses should be free. Everyone would take them, and the roads would clear."

TYPO = {"quote": "recieve", "correction": "receive"}


def as_docx(text):
    document = docx.Document()
    for line in filter(None, text.splitlines()):
        if line.startswith("# "):
            document.add_heading(line[2:])
        else:
            document.add_paragraph(line)
    return saved(document)


def zip_bomb():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(40 * 2**20))
    return buffer.getvalue()
