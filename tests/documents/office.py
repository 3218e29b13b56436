"""Documents, workbooks, PDFs, photos and zips, built in memory."""

import io
import zipfile

import openpyxl
from PIL import Image, ImageDraw, ImageFont


def saved(document):
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    return book


def add_table(document, rows):
    table = document.add_table(len(rows), len(rows[0]))
    for row, texts in zip(table.rows, rows, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    return table


def zipped(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def photo(text, kind="JPEG", **options):
    """A page with the text printed on it, line for line. `kind` may be PDF, for a scan."""
    page = Image.new("RGB", (1200, 200 + 60 * text.count("\n") + 60), "white")
    ImageDraw.Draw(page).text((60, 100), text, "black", ImageFont.load_default(36), spacing=24)
    buffer = io.BytesIO()
    page.save(buffer, kind, **options)
    return buffer.getvalue()


def pdf(*pages, entries=""):
    """Each page is its text, line for line. A line that starts with % is PDF's own operators.

    `entries` go into each page's dictionary.
    """
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids["
        + " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
        + "]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for page in pages:
        lines = (line[1:] if line[:1] == "%" else f"({line}) '" for line in page.split("\n"))
        stream = "BT /F 12 Tf 15 TL 72 720 Td " + "\n".join(lines) + " ET"
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<</F 3 0 R>>>>"
            f"{entries}/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode("latin-1")
