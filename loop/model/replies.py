"""Finds the JSON in what a model wrote, and mends its punctuation where that is nearly right.

Repair libraries make an object of almost anything, closing what was cut off and filling in what is
missing. A verdict must be the judge's own, so mending changes only quotes, commas and comments.
"""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple, NoReturn

from loop.model.thinking import JSON_START, without_thinking
from loop.text.quotes import locate

_FENCED = re.compile(r"```\w*+(.*)```", re.DOTALL)
# Each failed parse costs time in proportion to the whole text, so their number is bounded.
_MAX_MENDED = 20

_TOKEN = re.compile(r"""\s++|//[^\n]*+|[^\s"'“{}\[\],:，：]++|.""", re.DOTALL)
_QUOTES = {'"': '"', "'": "'", "“": "”"}
_RESPELLED = {"True": "true", "False": "false", "None": "null", "，": ",", "：": ":"}
_ESCAPE = re.compile(r"""\\(?:["\\/bfnrt]|u[0-9a-fA-F]{4}|')?|\"""")
_RE_ESCAPED = {'"': '\\"', "\\": "\\\\", "\\'": "'"}

# A quote ends its string only if what follows could follow a string in that place.
_GAP = r"\s*+(?://[^\n]{0,200}+\s*+)?"
_KEY = r"""["'“][^"'“”\n]{1,80}+["'”]\s*+[:：]"""
_AFTER_KEY = re.compile("")  # keys hold no quotes
_AFTER_MEMBER = re.compile(
    rf"""{_GAP}(?:[,，]?{_GAP}(?:\}}|{_KEY}|\Z)|,{_GAP}\w++\s*+:\s*+["'\[{{\d])"""
)
_AFTER_ITEM = re.compile(rf"""{_GAP}(?:[,，]{_GAP}["'“\[{{\d-]|,?{_GAP}\]|\n)""")


class _Found(NamedTuple):
    length: int
    value: object | None


def read_json(text: str, shown: str = "") -> object | None:
    """Return the object or array in a reply, or None if there is no whole one.

    It may stand in a fence or among prose. Slips of punctuation are mended only once parsing has
    failed, and nothing is ever added: a reply that was cut off gives None. `shown` is the material
    that the model was given. Nothing that it may have quoted from there is taken for its answer.
    """
    try:
        value: object = well_formed(_find_json(without_thinking(text).strip(), shown))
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


def _find_json(answer: str, shown: str) -> object | None:
    if (whole := json_alone(answer)) is not None:
        return None if _has_keys_from(whole, shown) and _stands_in(whole, shown) else whole
    # A quote may be abridged or tidied, so among prose its keys are enough to rule a value out.
    found = [each for each in _values_in(answer) if not _has_keys_from(each.value, shown)]
    if not found:
        return None
    # Prose may quote scraps of JSON, and a model may correct itself: the longest value shows
    # the shape of the answer, and the last of that shape is the model's final word.
    longest = max(found, key=lambda item: item.length).value
    if not isinstance(longest, dict):
        return longest
    objects = (item.value for item in reversed(found) if isinstance(item.value, dict))
    return next(value for value in objects if value.keys() == longest.keys())


def _has_keys_from(value: object, shown: str) -> bool:
    """Whether each key of the object is also written as a key in `shown`."""
    if not isinstance(value, dict) or not value:
        return False
    keys = map(re.escape, value)
    written = (rf"""{key}\\?["'”]\s*+[:：]|[{{,]\s*+{key}\s*+:""" for key in keys)
    return all(re.search(each, shown) for each in written)


def _stands_in(value: object, shown: str) -> bool:
    is_spelled = locate(json.dumps(value, ensure_ascii=False), shown) is not None
    return is_spelled or any(each.value == value for each in _values_in(shown))


def _values_in(text: str) -> Iterator[_Found]:
    """Yield each outermost value. One that never ends outweighs all the others."""
    position = mended = 0
    while start := JSON_START.search(text, position):
        try:
            value, position = _DECODER.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            mended += 1
            result = _mend(text, start.start()) if mended <= _MAX_MENDED else None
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


def _object(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """A quote that the model failed to escape can bring a second value for a key."""
    members = dict(pairs)
    if any(members[key] != value for key, value in pairs):
        raise ValueError("a key with two values")
    return members


_DECODER = json.JSONDecoder(
    strict=False, parse_constant=_refuse_constant, object_pairs_hook=_object
)


class _Mended(NamedTuple):
    json: str
    """Not necessarily valid: words that are not JSON stay as they are."""
    end: int


def _mend(text: str, start: int) -> _Mended | None:
    """Rewrite the object or array that opens at `start`, or return None if it never closes."""
    tokens: list[str] = []
    brackets: list[str] = []
    position = start
    while match := _TOKEN.match(text, position):
        token, position = _RESPELLED.get(match[0], match[0]), match.end()
        if token.isspace() or token.startswith("//"):
            continue
        if token in _QUOTES:
            end = _closing_quote(text, position, _QUOTES[token], _follower(brackets, tokens))
            if end is None:
                return None
            token, position = _as_string(text[position:end]), end + 1
        _add(tokens, token)
        if token in ("{", "["):
            brackets.append(token)
        elif token in ("}", "]"):
            brackets.pop()
            if not brackets:
                return _Mended(" ".join(tokens), position)
    return None


def _add(tokens: list[str], token: str) -> None:
    if token in ("}", "]") and tokens[-1] == ",":
        tokens.pop()
    elif token == ":" and tokens[-1].isidentifier():
        tokens[-1] = json.dumps(tokens[-1])
    elif token.startswith('"') and tokens[-1] not in ("{", "[", ",", ":"):
        tokens.append(",")
    tokens.append(token)


def _follower(brackets: list[str], tokens: list[str]) -> re.Pattern[str]:
    if brackets[-1] == "[":
        return _AFTER_ITEM
    return _AFTER_MEMBER if tokens[-1] == ":" else _AFTER_KEY


def _closing_quote(text: str, start: int, quote: str, follower: re.Pattern[str]) -> int | None:
    for match in re.compile(rf"\\.|{quote}", re.DOTALL).finditer(text, start):
        if match[0] == quote and follower.match(text, match.end()):
            return match.start()
    return None


def _as_string(content: str) -> str:
    return '"' + _ESCAPE.sub(lambda match: _RE_ESCAPED.get(match[0], match[0]), content) + '"'
