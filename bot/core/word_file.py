"""Writes texts as a Word document, with their Markdown as Word's own styles."""

import re
from collections.abc import Iterable, Iterator, Sequence
from io import BytesIO
from typing import TYPE_CHECKING

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from bot.catalogue import Words
from bot.core.cards import File
from bot.core.markdown import Kind, Run, read_inline, read_markdown
from loop.records import Version
from loop.rubric import form_of

if TYPE_CHECKING:
    from docx.document import Document
    from docx.text.paragraph import Paragraph

_NOT_IN_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_NOT_IN_A_NAME = re.compile(r"[^\w·]+")
# Only its blocks are used. Our own reader takes no characters out of `2*3*4` or a path.
_BLOCKS = MarkdownIt("zero").enable(["heading", "list", "blockquote", "fence", "table"])


def word_file(words: Words, versions: Sequence[Version], name: str = "") -> File:
    """Each version on a page of its own. The file is named after the first, or `name`."""
    document = _blank_document()
    for place, version in enumerate(versions):
        first = len(document.paragraphs)
        _add_version(document, words, version)
        for paragraph in document.paragraphs[first:][:1] if place else ():
            paragraph.paragraph_format.page_break_before = True
    document.save(content := BytesIO())
    stem = _NOT_IN_A_NAME.sub(" ", name or versions[0].name)[:40].strip()
    return File(name=f"{stem or 'redraft'}.docx", content=content.getvalue())


def _blank_document() -> "Document":
    """A4, in black, and without the library's name as its author."""
    from docx import Document  # It takes a tenth of a second, and few runs need it.
    from docx.oxml.ns import qn
    from docx.shared import Mm, RGBColor

    document = Document()
    document.core_properties.author = document.core_properties.comments = ""
    document.sections[0].page_width, document.sections[0].page_height = Mm(210), Mm(297)
    for level in range(1, 7):
        document.styles[f"Heading {level}"].font.color.rgb = RGBColor(0, 0, 0)
    for language in document.styles.element.iter(qn("w:lang")):
        language.set(qn("w:eastAsia"), "zh-CN")  # Or Word draws Han characters as Japanese.
    return document


def _add_version(document: "Document", words: Words, version: Version) -> None:
    parts, is_verse = version.parts, bool(form_of(version.rubric))
    annexes = ((words(f"pieces.{key}"), getattr(parts, key)) for key in ("notes", "translation"))
    for place, (title, text) in enumerate([(parts.title, parts.body), *annexes]):
        text = _NOT_IN_XML.sub("", text)
        if title and text:
            document.add_heading(_NOT_IN_XML.sub("", title), level=2 if place else 1)
        if is_verse and text:  # Its lines and indents are kept as they are.
            for stanza in re.split(r"\n\s*\n", text):
                _write(document.add_paragraph(), read_markdown(stanza))
        else:
            _add_blocks(document, SyntaxTreeNode(_BLOCKS.parse(text)).children)


def _add_blocks(
    document: "Document", blocks: Iterable[SyntaxTreeNode], style: str = "Normal", mark: str = ""
) -> None:
    """`mark` is the number of a list's item, as it was written."""
    for block in blocks:
        match block.type:
            case "heading":
                _write(document.add_heading(level=int(block.tag[1])), _inline(block))
            case "paragraph":
                _write(document.add_paragraph(mark, style), _inline(block))
            case "fence":
                document.add_paragraph().add_run(block.content.rstrip("\n")).font.name = "Consolas"
            case "blockquote":
                _add_blocks(document, block.children, "Quote")
            case "table":
                _add_table(document, [row for part in block.children for row in part.children])
            case _:
                for item, (kind, number) in zip(block.children, _items(block), strict=True):
                    _add_blocks(document, item.children, kind, number)
        mark = ""


def _items(listed: SyntaxTreeNode) -> Iterator[tuple[str, str]]:
    """Word's own numbers would run on from one list to the next."""
    depth = " 2" if listed.parent and listed.parent.type == "list_item" else ""
    for item in listed.children:
        numbered = (f"List{depth}", f"{item.info}{item.markup}\t")
        yield numbered if item.info else (f"List Bullet{depth}", "")


def _add_table(document: "Document", rows: Sequence[SyntaxTreeNode]) -> None:
    table = document.add_table(len(rows), len(rows[0].children), style="Table Grid")
    for row, written in zip(rows, table.rows, strict=True):
        for cell, place in zip(row.children, written.cells, strict=True):
            _write(place.paragraphs[0], _inline(cell), bold=cell.type == "th")
    document.add_paragraph()


def _inline(block: SyntaxTreeNode) -> list[Run]:
    return read_inline(block.children[0].content)


def _write(paragraph: "Paragraph", runs: Iterable[Run], *, bold: bool = False) -> None:
    for each in runs:
        url = next((mark.url for mark in each.marks if mark.url not in {None, each.text}), None)
        font = paragraph.add_run(f"{each.text} ({url})" if url else each.text).font
        # None leaves it to the paragraph's style.
        font.bold = bold or each.has(Kind.BOLD) or None
        font.italic, font.strike = each.has(Kind.ITALIC) or None, each.has(Kind.STRUCK) or None
        font.name = "Consolas" if each.has(Kind.CODE, Kind.BLOCK) else None
