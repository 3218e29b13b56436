"""Reads a rich message as Markdown. That is how a pasted list or table arrives.

PTB does not know the type yet, so this walks the raw JSON. Of a kind that is newer than this
module, the text is kept.
"""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import indent
from typing import Any

from bot.doors.telegram.formatting import code_block, code_span, link, wrapped

Node = Mapping[str, Any]

_MARKERS = {"bold": "**", "italic": "*", "strikethrough": "~~"}
_MEDIA = {"animation", "audio", "map", "photo", "video", "voice_note"}


def as_markdown(rich_message: Node) -> str:
    return _blocks(rich_message)


def has_media(node: Node) -> bool:
    inner = [*node.get("blocks", ()), *node.get("items", ())]
    return node.get("type") in _MEDIA or any(map(has_media, inner))


def _blocks(parent: Node, between: str = "\n\n") -> str:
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
        case "blockquote" | "pullquote":
            credit = _text(block.get("credit"))
            quoted = _lines(text, _blocks(block), credit and f"— {credit}")
            return indent(quoted, "> ", lambda _: True)
    caption = block.get("caption") or {}
    below = (_text(caption.get(field)) for field in ("text", "credit"))
    return _lines(_text(block.get("summary")), text, _blocks(block), *below)


def _lines(*texts: str, between: str = "\n") -> str:
    return between.join(filter(None, texts))


def _item(item: Node) -> str:
    label = item.get("label", "").strip()
    if label.isalnum():
        label += "."
    elif not any(map(str.isalnum, label)):
        label = "-"
    box = ("[x] " if item.get("is_checked") else "[ ] ") if item.get("has_checkbox") else ""
    body = indent(_blocks(item, "\n"), " " * (len(label) + 1)).lstrip()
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
