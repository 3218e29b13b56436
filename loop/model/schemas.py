"""Pieces of JSON Schema for structured replies.

Bounds and patterns steer a small model's constrained decoding. Strict providers reject them, so the
client leaves them out, but for the lengths that llama.cpp's server honours.
"""

import json
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

Shape = dict[str, Any]

_KEPT = {"type", "required", "additionalProperties", "enum", "const", "$ref", "description"}
_LENGTHS = {"maxItems", "maxLength"}
_RANGE = ("minimum", "maximum")


def object_of(properties: Mapping[str, Shape]) -> Shape:
    return {
        "type": "object",
        "properties": dict(properties),
        "required": list(properties),
        "additionalProperties": False,
    }


def list_of(items: Shape, most: int) -> Shape:
    return {"type": "array", "items": items, "maxItems": most}


def text_of(longest: int) -> Shape:
    return {"type": "string", "maxLength": longest}


def one_of(names: Iterable[str]) -> Shape:
    return {"type": "string", "enum": list(names)}


def for_strict_providers(schema: Shape, lengths: bool = False) -> Shape:
    """Keep only the keywords that all accept. A number's range moves into its description."""
    kept = _KEPT | _LENGTHS if lengths else _KEPT
    inner = partial(for_strict_providers, lengths=lengths)
    strict = {key: value for key, value in schema.items() if key in kept}
    for key in ("properties", "$defs"):
        if key in schema:
            strict[key] = {name: inner(node) for name, node in schema[key].items()}
    if "items" in schema:
        strict["items"] = inner(schema["items"])
    if "anyOf" in schema:
        strict["anyOf"] = [inner(node) for node in schema["anyOf"]]
    if bounds := {key: schema[key] for key in _RANGE if key in schema}:
        strict["description"] = f"{schema.get('description', '')}\n{json.dumps(bounds)}".lstrip()
    return strict
