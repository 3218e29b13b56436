"""Writes as Markdown the formatting that carries meaning: links, strikethrough and code.

PTB's own conversion escapes every full stop, and the rest must stay exactly as it was typed.
"""

import re
from collections.abc import Sequence

from telegram import MessageEntity

_KEPT = (
    MessageEntity.STRIKETHROUGH,
    MessageEntity.TEXT_LINK,
    MessageEntity.PRE,
    MessageEntity.CODE,
)
"""Where two cover the same text, the earlier is the outer."""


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
            text += link(inner, entity.url) if entity.url else wrapped(inner, "~~")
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
