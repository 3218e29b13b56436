"""The text of an HTML page, as a browser shows it. Nothing that it links to is fetched."""

import base64
import re
from collections.abc import Iterator
from typing import Any

import lxml.html

from loop.types import BadInputError
from redraft.documents.contents import Document, hidden_note, list_label, raised
from redraft.documents.decoding import decode
from redraft.documents.pictures import PICTURE, with_pictures

_UNSHOWN = {"head", "title", "script", "style", "template", "noscript", "svg", "rt", "rp", "del"}
_STRUCK = {"s", "strike"}
_BLOCKS = re.compile(
    r"p|div|h[1-6]|[uod]l|li|d[dt]|table|tr|caption|pre|blockquote|section|article|header|footer"
    r"|main|aside|nav|figure|figcaption|address|center|hr"
)
_HIDING = re.compile(
    r"display:none|visibility:hidden|text-decoration:line-through"
    r"|(?<![\w-])(?:font-size|opacity):0(?:px|pt|em|%)?(?![\d.])"
)
_MEDIA_RULE = re.compile(r"@media[^{]*\{(?:[^{}]*\{[^{}]*\})*+")
_CLASS_RULE = re.compile(r"(?:^|(?<=\}))((?:\w*\.[\w-]+,?)++)\{([^{}]*)")
_MARKERS = {"a": "lower_alpha", "A": "upper_alpha", "i": "lower_roman", "I": "upper_roman"}
_BREAK = "\0"
"""The edge of a block: any number of them in a row end one line."""


def read_html(name: str, content: bytes) -> Document:
    markup = re.sub(r"\A\s*<\?xml[^>]*>", "", decode(name, content)).replace(PICTURE, "")
    parser = lxml.html.HTMLParser()
    page = _Page(lxml.html.document_fromstring(markup, parser))
    # Past its limits, the parser drops the rest of the page and raises nothing.
    if parser.error_log.filter_from_fatals():
        raise BadInputError("file_damaged", name=name)
    text = page.text()
    return with_pictures(name, text, page.pictures, hidden_note(name, page.hidden))


def shown_text(root: Any) -> str:
    """Of a parsed page that has no pictures."""
    return _Page(root).text()


def _compact(css: str) -> str:
    return "".join(css.split())


class _Page:
    def __init__(self, root: Any) -> None:
        self._root = root
        css = _compact("".join(style.text or "" for style in root.iter("style")))
        self._hiding_classes = {
            selector.partition(".")[2]
            for selectors, rules in _CLASS_RULE.findall(_MEDIA_RULE.sub("", css))
            if _HIDING.search(rules.lower())
            for selector in selectors.split(",")
        }
        self._has_title = len(root.findall(".//h1")) == 1
        self.pictures: list[bytes] = []
        self.hidden: list[str] = []

    def text(self) -> str:
        return _in_lines(self._shown(self._root))

    def _shown(self, element: Any) -> str:
        if not isinstance(element.tag, str) or element.tag in _UNSHOWN:
            return ""
        if self._is_hidden(element):
            self.hidden.append(element.text_content())
            return ""
        if element.tag == "img":
            header, _, data = element.get("src", "").partition(",")
            self.pictures.append(base64.b64decode(data) if header.endswith(";base64") else b"")
            return PICTURE
        if element.tag == "br":
            return "\n"
        if element.tag == "tr":
            cells = [_in_lines(self._shown(cell)) + _span(cell) for cell in element.xpath("td|th")]
            text = "\t".join(re.sub(r"\n+", " ", cell) for cell in cells)
            return f"{_BREAK}{cells[0] if len(cells) == 1 else text}{_BREAK}"
        text = "".join(self._inside(element))
        if element.tag == "sup":
            text = raised(text)
        elif element.tag == "li":
            text = f"{_label(element)} {text.lstrip(_BREAK + ' ')}"
        elif (element.tag == "h1" and self._has_title) or "title" in element.classes:
            text = f"# {text.strip(_BREAK + ' ')}\n\n"
        elif element.tag == "p" and not text.strip():
            text = "\n"
        return f"{_BREAK}{text}{_BREAK}" if _BLOCKS.fullmatch(element.tag) else text

    def _inside(self, element: Any) -> Iterator[str]:
        as_typed = bool(element.xpath("ancestor-or-self::pre"))
        yield _spaced(element.text, as_typed)
        for child in element:
            yield self._shown(child)
            yield _spaced(child.tail, as_typed)

    def _is_hidden(self, element: Any) -> bool:
        return (
            element.tag in _STRUCK
            or element.get("hidden") is not None
            or not self._hiding_classes.isdisjoint(element.classes)
            or bool(_HIDING.search(_compact(element.get("style", "")).lower()))
        )


def _spaced(text: str | None, as_typed: bool) -> str:
    return text or "" if as_typed else re.sub(r"[ \t\n]+", " ", text or "")


def _in_lines(text: str) -> str:
    """A no-break space survives here, so it stands for an indent."""
    blocks = (block.strip(" ") for block in text.split(_BREAK))
    lines = [line for block in blocks if block for line in block.removesuffix("\n").split("\n")]
    return "\n".join(line.strip(" ").replace("\xa0", " ") for line in lines).strip("\n")


def _span(cell: Any) -> str:
    span = cell.get("colspan", "")
    return "\t" * (int(span) - 1) if re.fullmatch(r"\d\d?", span) else ""


def _label(item: Any) -> str:
    indent = "\xa0\xa0" * int(item.xpath("count(ancestor::li)"))
    if (parent := item.getparent()).tag != "ol":
        return f"{indent}-"
    start = parent.get("start", "")
    number = int(item.xpath("count(preceding-sibling::li)")) + (
        int(start) if start.isdigit() else 1
    )
    return indent + list_label(_MARKERS.get(parent.get("type"), "decimal"), number)
