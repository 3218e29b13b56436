"""Pieces of JSON Schema for structured replies.

Bounds and patterns steer the embedded model's constrained decoding. Strict providers reject them,
so the client for hosted models leaves them out.
"""

import json
from collections.abc import Iterable, Mapping
from typing import Any

Shape = dict[str, Any]

_KEPT = {"type", "required", "additionalProperties", "enum", "const", "$ref", "description"}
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


def for_strict_providers(schema: dict[str, Any]) -> dict[str, Any]:
    """Keep only the keywords that all accept. A number's range moves into its description."""
    strict = {key: value for key, value in schema.items() if key in _KEPT}
    for key in ("properties", "$defs"):
        if key in schema:
            strict[key] = {name: for_strict_providers(node) for name, node in schema[key].items()}
    if "items" in schema:
        strict["items"] = for_strict_providers(schema["items"])
    if "anyOf" in schema:
        strict["anyOf"] = [for_strict_providers(node) for node in schema["anyOf"]]
    if bounds := {key: schema[key] for key in _RANGE if key in schema}:
        strict["description"] = f"{schema.get('description', '')}\n{json.dumps(bounds)}".lstrip()
    return strict
