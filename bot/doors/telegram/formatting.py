"""Writes a message's formatting as Markdown, for a model to read.

Of entities, only links, emphasis and code are kept: PTB's own conversion escapes every full
stop. A pasted list or table arrives as a rich message, which PTB does not know yet, so its raw JSON
is walked. A block of an unknown type keeps its text.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from textwrap import indent
from typing import Any

from telegram import MessageEntity

_KEPT = (
    MessageEntity.STRIKETHROUGH,
    MessageEntity.BOLD,
    MessageEntity.ITALIC,
    MessageEntity.TEXT_LINK,
    MessageEntity.PRE,
    MessageEntity.CODE,
)
"""Where two cover the same text, the earlier is the outer."""


Node = Mapping[str, Any]

_MARKERS = {"bold": "**", "italic": "*", "strikethrough": "~~"}
_MEDIA = {"animation", "audio", "map", "photo", "video", "voice_note"}


def with_entities(text: str, entities: Sequence[MessageEntity]) -> str:
    kept = [each for each in entities if each.type in _KEPT]
    kept.sort(key=lambda each: (each.offset, -each.length, _KEPT.index(each.type)))
    units = text.encode("utf-16-le", "surrogatepass")
    return _marked(units, 0, len(units) // 2, kept)


def _marked(units: bytes, at: int, end: int, entities: list[MessageEntity]) -> str:
    """Uses up the entities that start before `end`. Offsets are in UTF-16 units."""
    text = ""
    while entities and entities[0].offset < end:
        entity = entities.pop(0)
        start, stop = max(entity.offset, at), min(entity.offset + entity.length, end)
        text += _decoded(units, at, start)
        inner, at = _marked(units, start, stop, entities), max(stop, at)
        if entity.type == MessageEntity.PRE:
            before = "\n" if text and not text.endswith("\n") else ""
            after = "" if at == end or _decoded(units, at, at + 1) == "\n" else "\n"
            text += before + code_block(inner, entity.language) + after
        elif entity.type == MessageEntity.CODE:
            text += code_span(inner)
        else:
            text += link(inner, entity.url) if entity.url else wrapped(inner, _MARKERS[entity.type])
    return text + _decoded(units, at, end)


def _decoded(units: bytes, start: int, end: int) -> str:
    return units[2 * start : 2 * end].decode("utf-16-le", "surrogatepass")


def wrapped(text: str, marker: str) -> str:
    """Line by line, and inside any spaces, or Markdown would not take it for a marker."""
    return re.sub(r"\S(?:.*\S)?", lambda line: f"{marker}{line[0]}{marker}", text)


def link(text: str, url: str) -> str:
    return url if text == url else f"[{text}]({url})"


def code_span(text: str) -> str:
    ticks, padding = _ticks_around(text), " " if "`" in text else ""
    return f"{ticks}{padding}{text}{padding}{ticks}"


def code_block(text: str, language: str | None) -> str:
    fence, code = _ticks_around(text).ljust(3, "`"), text.strip("\n")
    return f"{fence}{language or ''}\n{code}\n{fence}"


def _ticks_around(text: str) -> str:
    return max(re.findall("`+", text), default="") + "`"


def has_media(node: Node) -> bool:
    return any(each.get("type") in _MEDIA for each in _nodes(node))


def documents_in(node: Node) -> list[Node]:
    return [each["document"] for each in _nodes(node) if each.get("type") == "document"]


def _nodes(node: Node) -> Iterator[Node]:
    yield node
    for inner in (*node.get("blocks", ()), *node.get("items", ())):
        yield from _nodes(inner)


def rich_as_markdown(parent: Node, between: str = "\n\n") -> str:
    return between.join(filter(None, map(_block, parent.get("blocks", ()))))


def _block(block: Node) -> str:
    text = _text(block.get("text"))
    match block.get("type"):
        case "heading":
            return f"{'#' * min(block.get('size', 1), 6)} {text}"
        case "pre":
            return code_block(text, block.get("language"))
        case "divider":
            return "---"
        case "mathematical_expression":
            return f"$${block['expression']}$$"
        case "list":
            return "\n".join(map(_item, block["items"]))
        case "table":
            return _lines(_text(block.get("caption")), _table(block["cells"]), between="\n\n")
        case "blockquote" | "expandable_blockquote" | "pullquote":
            credit = _text(block.get("credit"))
            quoted = _lines(text, rich_as_markdown(block), credit and f"— {credit}")
            return indent(quoted, "> ", lambda _: True)
    caption = block.get("caption") or {}
    below = (_text(caption.get(field)) for field in ("text", "credit"))
    return _lines(_text(block.get("summary")), text, rich_as_markdown(block), *below)


def _lines(*texts: str, between: str = "\n") -> str:
    return between.join(filter(None, texts))


def _item(item: Node) -> str:
    label = item.get("label", "").strip()
    if label.isalnum():
        label += "."
    elif not any(map(str.isalnum, label)):
        label = "-"
    box = ("[x] " if item.get("is_checked") else "[ ] ") if item.get("has_checkbox") else ""
    body = indent(rich_as_markdown(item, "\n"), " " * (len(label) + 1)).lstrip()
    return f"{label} {box}{body}"


def _table(cells: Sequence[Sequence[Node]]) -> str:
    rows = list(_rows(cells))
    width = max(map(len, rows), default=0)
    rows.insert(1, ["---"] * width)
    padded = (row + [""] * (width - len(row)) for row in rows)
    return "\n".join(f"| {' | '.join(row)} |" for row in padded) if width else ""


def _rows(cells: Sequence[Sequence[Node]]) -> Iterator[list[str]]:
    """A merged cell leaves blanks where it reaches, so that the others keep their columns."""
    covered_until: dict[int, int] = {}
    for number, given in enumerate(cells):
        row: list[str] = []
        for cell in given:
            while covered_until.get(len(row), 0) > number:
                row.append("")
            text = _text(cell.get("text")).replace("|", r"\|").replace("\n", "<br>")
            for column in range(cell.get("colspan", 1)):
                covered_until[len(row)] = number + cell.get("rowspan", 1)
                row.append("" if column else text)
        yield row


def _text(node: str | Node | Sequence[Any] | None) -> str:
    if node is None or isinstance(node, str):
        return node or ""
    if not isinstance(node, Mapping):
        return "".join(map(_text, node))
    text = _text(node.get("text") or node.get("alternative_text"))
    match node.get("type"):
        case "code":
            return code_span(text)
        case "url":
            return link(text, node["url"])
        case "mathematical_expression":
            return f"${node['expression']}$"
        case "superscript":
            return f"^({text})"
        case "subscript":
            return f"_({text})"
        case kind:
            return wrapped(text, _MARKERS.get(str(kind), ""))
