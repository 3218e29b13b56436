"""The paragraphs and tables of a Word document, in order, as its reader sees them."""

import io
from collections import Counter
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn

from loop.values import BadInputError

_SIGNS = {qn("w:tab"): "\t", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
_UNSEEN = {
    *map(qn, ("w:del", "w:moveFrom", "w:pPr", "w:rt")),
    # A second copy of each text box, for old versions of Word.
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}
_WRAPPERS = set(map(qn, ("w:sdt", "w:sdtContent", "w:customXml", "w:ins")))
_MAX_SPAN = 63


def document_text(name: str, content: bytes) -> str:
    try:
        document = docx.Document(io.BytesIO(content))
        lines = list(_lines(document.element.body, _Lists(document)))
        if _opens_with_title(document):
            lines.insert(next((n + 1 for n, line in enumerate(lines) if line), 0), "")
    except Exception as error:  # python-docx lets out whatever lxml and zipfile raise.
        raise BadInputError("file_damaged", name=name) from error
    return "\n".join(lines).strip("\n")


def _opens_with_title(document: Any) -> bool:
    """Word sets a title apart by its style, which in plain text takes an empty line."""
    blocks = _children(document.element.body, "w:p", "w:tbl")
    first = next((each for each in blocks if "".join(_characters(each)).strip()), None)
    if first is None or first.tag != qn("w:p"):
        return False
    # A style's id is in the author's language, but its name is not.
    style = document.styles.element.get_by_id(_value(first, "w:pPr", "w:pStyle"))
    name = "" if style is None else _value(style, "w:name").lower()
    return name.startswith(("title", "heading")) or _value(first, "w:pPr", "w:jc") == "center"


def _children(parent: Any, *tags: str) -> Iterator[Any]:
    """Content controls and tracked insertions are looked through."""
    for child in parent:
        if child.tag in _WRAPPERS:
            yield from _children(child, *tags)
        elif child.tag in map(qn, tags):
            yield child


def _lines(parent: Any, lists: "_Lists") -> Iterator[str]:
    for block in _children(parent, "w:p", "w:tbl"):
        if block.tag == qn("w:tbl"):
            yield from ("", *(_row(row, lists) for row in _children(block, "w:tr")), "")
        else:
            text = "".join(_characters(block))
            yield lists.marker(block) + text if text.strip() else ""


def _row(row: Any, lists: "_Lists") -> str:
    """A merged cell gives its text once, and blanks for the rest of its span."""
    cells = list(_children(row, "w:tc"))
    if len(cells) == 1:
        return "\n".join(_lines(cells[0], lists))
    texts: list[str] = []
    for cell in cells:
        span = min(int(_value(cell, "w:tcPr", "w:gridSpan") or 1), _MAX_SPAN)
        texts += [" ".join(" ".join(_lines(cell, lists)).split()), *[""] * (span - 1)]
    return "\t".join(texts)


def _characters(element: Any) -> Iterator[str]:
    for child in element:
        if child.tag == qn("w:t"):
            yield child.text or ""
        elif child.tag in _SIGNS:
            yield _SIGNS[child.tag]
        elif child.tag not in _UNSEEN:
            yield from _characters(child)
            if child.tag == qn("w:p"):
                yield "\n"


def _value(element: Any, *path: str) -> str:
    found = element.find("/".join(map(qn, path)))
    return "" if found is None else str(found.get(qn("w:val"), ""))


class _Lists:
    """Word keeps bullets and numbers out of the text, but they say what is under what."""

    def __init__(self, document: Any) -> None:
        self._styles = {each.get(qn("w:styleId")): each for each in document.styles.element}
        self._counts: Counter[tuple[str, int]] = Counter()
        self._levels: dict[tuple[str, int], Any] = {}
        parts = [
            each for each in document.part.rels.values() if each.reltype.endswith("/numbering")
        ]
        for numbering in (part.target_part.element for part in parts):
            designs = {
                each.get(qn("w:abstractNumId")): each
                for each in _children(numbering, "w:abstractNum")
            }
            for each in _children(numbering, "w:num"):
                for level in _children(designs.get(_value(each, "w:abstractNumId"), ()), "w:lvl"):
                    self._levels[each.get(qn("w:numId")), int(level.get(qn("w:ilvl")))] = level

    def marker(self, paragraph: Any) -> str:
        style = self._styles.get(_value(paragraph, "w:pPr", "w:pStyle") or "no style")
        for source in (paragraph, style):
            if source is not None and (list_id := _value(source, "w:pPr", "w:numPr", "w:numId")):
                depth = int(_value(source, "w:pPr", "w:numPr", "w:ilvl") or 0)
                # "List Bullet 2" is a list of its own, whose depth shows only in its name.
                by_name = _value(source, "w:name")[-1:]
                return self._next(list_id, depth, int(by_name) - 1 if by_name.isdigit() else depth)
        return ""

    def _next(self, list_id: str, depth: int, indent: int) -> str:
        level = self._levels.get((list_id, depth))
        if level is None:
            return ""
        self._counts[list_id, depth] += 1
        for deeper in range(depth + 1, 9):
            self._counts.pop((list_id, deeper), None)
        bullet = _value(level, "w:numFmt") == "bullet"
        return "  " * indent + ("- " if bullet else f"{self._counts[list_id, depth]}. ")
