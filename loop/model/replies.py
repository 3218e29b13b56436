"""Finds the JSON in what a model wrote."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple, NoReturn

from loop.model.markup import without_thinking
from loop.model.mending import mend

__all__ = ["json_alone", "read_json", "well_formed", "without_thinking"]

_FENCED = re.compile(r"```\w*+(.*)```", re.DOTALL)
_JSON_START = re.compile(r"""(?:\[\s*+)?\{\s*+(?:["'“}]|//|\w++\s*+:|\Z)""")
# Each failed parse costs time in proportion to the whole text, so their number is bounded.
_MAX_MENDED = 20


class _Found(NamedTuple):
    length: int
    value: object | None


def read_json(text: str) -> object | None:
    """Return the object or array in a reply, or None if there is no whole one.

    It may stand in a fence or among prose. Slips of punctuation are mended only once parsing has
    failed, and nothing is ever added: a reply that was cut off gives None.
    """
    try:
        value: object = well_formed(_find_json(without_thinking(text).strip()))
    except RecursionError:
        return None
    return value


def well_formed(value: object) -> Any:
    """Replace half characters, which JSON can spell but no database or chat accepts."""
    # Halves that came in two pieces of a stream are put together first.
    text = json.dumps(value, ensure_ascii=False).encode("utf-16", "surrogatepass")
    return json.loads(text.decode("utf-16", "surrogatepass").encode("utf-8", "replace"))


def json_alone(text: str) -> object | None:
    """The object or array in a text that holds nothing else, but for a fence around it."""
    bare = text.strip().strip("\ufeff\u200b")
    fenced = _FENCED.fullmatch(bare)
    return _parse(fenced[1] if fenced else bare)


def _find_json(answer: str) -> object | None:
    if (whole := json_alone(answer)) is not None:
        return whole
    found = list(_values_in(answer))
    if not found:
        return None
    # Prose may quote scraps of JSON, and a model may correct itself: the longest value shows
    # the shape of the answer, and the last of that shape is the model's final word.
    longest = max(found, key=lambda item: item.length).value
    if not isinstance(longest, dict):
        return longest
    objects = (item.value for item in reversed(found) if isinstance(item.value, dict))
    return next(value for value in objects if value.keys() == longest.keys())


def _values_in(text: str) -> Iterator[_Found]:
    """Yield each outermost value. One that never ends outweighs all the others."""
    position = mended = 0
    while start := _JSON_START.search(text, position):
        try:
            value, position = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            mended += 1
            result = mend(text, start.start()) if mended <= _MAX_MENDED else None
            if result is None:
                yield _Found(len(text), None)
                return
            value, position = _parse(result.json), result.end
        yield _Found(position - start.start(), value)


def _parse(text: str) -> object | None:
    try:
        value = _DECODER.decode(text)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict | list) else None


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(name)


_DECODER = json.JSONDecoder(strict=False, parse_constant=_refuse_constant)
