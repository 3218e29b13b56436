"""The text of a Word, OpenDocument or RTF file, as its reader sees it."""

import re
from collections.abc import Iterator, Sequence
from html.entities import name2codepoint

import anydoc

from redraft.documents.contents import Document, hidden_note, list_label, notes_on, raised
from redraft.documents.file_types import Kind
from redraft.documents.office_markup import BLANK, CENTRED, INDENT, TAB, prepared
from redraft.documents.pictures import PICTURE, with_pictures

_FORMATS: dict[Kind, anydoc.Format] = {Kind.DOCX: "docx", Kind.ODT: "odt", Kind.RTF: "rtf"}
_MARKS = str.maketrans({TAB: "\t", BLANK: "", CENTRED: "", INDENT: ""})
_GREEK = {name for name, code in name2codepoint.items() if 0x391 <= code <= 0x3C9}
_SIGNS = _GREEK | {"times", "le", "ge", "ne", "sum", "int"}
_MAX_LINES_ABOVE_TITLE = 5


def read_office(name: str, content: bytes, kind: Kind) -> Document:
    try:
        source = anydoc.to_document(prepared(content, kind), _FORMATS[kind])
    except anydoc.ResourceLimitError as error:
        raise MemoryError from error
    reader = _Reader(source)
    text = reader.text()
    notes = hidden_note(name, reader.hidden) + notes_on(name, file_footnotes=len(source.notes))
    return with_pictures(name, text, reader.pictures, notes)


class _Reader:
    """Writes the library's blocks as plain lines, and collects what is not text."""

    def __init__(self, source: anydoc.Document) -> None:
        self._blocks = source.blocks
        self._assets = [asset.data for asset in source.assets]
        self.pictures: list[bytes] = []
        self.hidden: list[str] = []

    def text(self) -> str:
        levels = [block.level for block in self._blocks if block.kind == "heading"]
        lines: list[str] = []
        above = 0
        for block in self._blocks:
            found = list(self._lines([block]))
            if found and found[0].translate(_MARKS).strip() and above <= _MAX_LINES_ABOVE_TITLE:
                is_heading = block.kind == "heading"
                # One of several headings of a level opens a section, and is no title.
                if is_heading and (levels.count(block.level) == 1 or found[0].endswith(".")):
                    found = [f"# {' '.join(found)}", ""]
                elif not above and (is_heading or found[0].startswith(CENTRED)):
                    found.append("")
                above += _MAX_LINES_ABOVE_TITLE + 1 if is_heading else 1
            lines += found
        return "\n".join(lines).translate(_MARKS)

    def _lines(self, blocks: Sequence[anydoc.Block]) -> Iterator[str]:
        for block in blocks:
            if block.list:
                yield from self._list(block.list)
            elif block.table:
                yield from ("", *map(self._row, block.table.grid), "")
            elif block.blocks:
                yield from self._lines(block.blocks)
            elif block.text:
                yield _equation(block.text) if block.kind == "math" else block.text
            elif not block.content:
                yield ""
            elif text := "".join(self._pieces(block.content)):
                yield text if text.strip() else ""

    def _list(self, found: anydoc.List) -> Iterator[str]:
        for number, item in enumerate(found.items, found.start):
            first, *rest = list(self._lines(item.blocks)) or [""]
            label = item.marker_label or list_label(found.marker, number)
            if first.translate(_MARKS).strip():
                yield f"{'  ' * first.count(INDENT)}{label} {first}"
            yield from (f"  {line}" for line in rest)

    def _row(self, slots: Sequence[anydoc.CellSlot]) -> str:
        """A merged cell gives its text once, and blanks for the rest of its span."""
        cells = ["\n".join(self._lines(slot.cell.blocks)) if slot.cell else "" for slot in slots]
        if sum(slot.cell is not None or slot.origin_col != 0 for slot in slots) == 1:
            return cells[0]
        return "\t".join(" ".join(cell.translate(_MARKS).split()) for cell in cells)

    def _pieces(self, inlines: Sequence[anydoc.Inline]) -> Iterator[str]:
        for inline in inlines:
            text = (inline.text or "").replace(PICTURE, "")
            if inline.style and inline.style.strike:
                self.hidden.append(text.translate(_MARKS))
            elif inline.kind == "math":
                yield _equation(text)
            elif inline.kind == "line_break":
                yield "\n"
            elif inline.kind == "checkbox":
                yield "☑" if inline.checked else "☐"
            elif inline.source:
                asset = inline.source.asset_id
                self.pictures.append(b"" if asset is None else self._assets[asset])
                yield PICTURE
            else:
                yield raised(text) if inline.style and inline.style.italic else text
                yield from self._pieces(inline.content or ())


def _equation(latex: str) -> str:
    """With signs and powers as they are printed. What has no flat form stays LaTeX."""
    signs = re.sub(
        r"\\([A-Za-z]+) ?",
        lambda found: chr(name2codepoint[found[1]]) if found[1] in _SIGNS else found[0],
        latex,
    )
    flat = re.sub(r"\^\{(\d+)\}", lambda found: raised(found[1]), signs)
    return f"${flat}$" if re.search(r"[\\{]", flat) else flat
