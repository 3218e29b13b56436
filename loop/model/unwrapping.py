"""Fits a structured reply to its schema where only its packaging is wrong. No value is made up."""

import json
from collections.abc import Iterator
from typing import Any

import regex

from loop.model.base import Schema
from loop.model.replies import json_alone

_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")
_DEEPEST_WRAPPER = 3


def unwrapped(text: str, shape: Schema) -> str:
    """Take the reply out of a wrapper, and invisible characters out of its keys and choices.

    JSON among prose is left as it is: it may be a quote, and its reader must see that.
    """
    if (value := json_alone(text)) is None:
        return text
    root = shape.definition
    found = list(_bodies(value, set(root.get("properties", ())), _DEEPEST_WRAPPER))
    mended = _respelled(found[0], root) if len(found) == 1 else value
    return text if mended == value else json.dumps(mended, ensure_ascii=False)


def _bodies(value: object, keys: set[str], depth: int) -> Iterator[object]:
    """The outermost objects that have any of the keys."""
    if isinstance(value, str):
        value = json_alone(value)
    if isinstance(value, dict) and keys.intersection(map(_visible, value)):
        yield value
    elif depth and isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _bodies(inner, keys, depth - 1)


def _respelled(value: Any, node: dict[str, Any]) -> Any:
    node = node.get("anyOf", [node])[0]  # The other choice is null.
    if isinstance(value, str):
        return _among(value, node.get("enum", []))
    if isinstance(value, list) and "items" in node:
        return [_respelled(item, node["items"]) for item in value]
    if isinstance(value, dict) and (fields := node.get("properties")):
        named = {_among(key, list(fields)): inner for key, inner in value.items()}
        return {key: _respelled(inner, fields.get(key, {})) for key, inner in named.items()}
    return value


def _among(word: str, known: list[object]) -> str:
    if word in known:
        return word
    alike = (each for each in known if isinstance(each, str) and _visible(each) == _visible(word))
    return next(alike, word)


def _visible(text: str) -> str:
    return _INVISIBLE.sub("", text).strip()
