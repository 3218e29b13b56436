"""Turns a limit that a model has read into a check, if the user's own words bear it out."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated, get_args

import prosody
from loop.checks import parse_checks
from loop.checks.kinds import Check, Each, Unit
from loop.checks.parsing import KINDS
from loop.model.structured import Reply, Texts, one_of, steer
from loop.records import StatedLimit
from loop.text.languages import language_code
from loop.text.numerals import is_implied, stands_in
from loop.text.quotes import locate
from loop.types import BadInputError

OMITS = "omits"

_LIMIT_KINDS = (*(kind for kind in KINDS if kind not in {"form", "acrostic"}), OMITS)
_ROUGHLY = 0.2
_MAY_BE_NONE = {"bullets", "headings", "emoji", "bold"}
_PASTED = re.compile(r"(?ms)```.*?(?:```|\Z)|^>[^\n]*")
_FIELD_FOR_TEXT = {"case": "case", "language": "language", "form": "name"}


class ReadLimit(Reply):
    """As the model gives it. 0 and "" say nothing."""

    lenient = True

    quote: Annotated[str, steer(maxLength=200)] = ""
    kind: Annotated[str, one_of(_LIMIT_KINDS)] = ""
    unit: Annotated[str, one_of(get_args(Unit), or_null=True)] = ""
    text: Annotated[str, steer(maxLength=400)] = ""
    min: int = 0
    max: int = 0
    roughly: bool = False
    exact: bool = False
    answers: Annotated[Texts[str], steer(maxItems=10)] = ()
    each: Annotated[str, one_of(get_args(Each), or_null=True)] = ""
    part: Annotated[str, steer(maxLength=30)] = ""


def vetted_limits(
    read: Sequence[ReadLimit], own_words: str, language: str
) -> tuple[tuple[StatedLimit, ...], tuple[str, ...]]:
    """The checks, and the quotes that make none and go to the judge. Invented ones are dropped."""
    own_words = _PASTED.sub("", own_words)
    limits, demands = {}, []
    for each in read:
        if not (span := locate(each.quote, own_words)):
            continue
        quote = own_words[slice(*span)]
        if check := vetted_check(each, own_words, language):
            limits[check] = StatedLimit(quote=quote, check=check)
        else:
            demands.append(quote)
    return tuple(limits.values()), tuple(dict.fromkeys(demands))


def vetted_check(read: ReadLimit, own_words: str, language: str = "") -> Check | None:
    """None unless its quote, figures and text are the user's. `language` is the reply's."""
    span = locate(read.quote, own_words)
    quote = own_words[slice(*span)] if span else ""
    if not quote or not _text_is_theirs(read, quote, own_words, language):
        return None
    fields: dict[str, object] = {"kind": "contains" if read.kind == OMITS else read.kind}
    if read.kind in {"count", "contains"}:
        if (bounds := _bounds(read, quote, language)) is None:
            return None
        fields |= bounds
    if read.kind == "count":
        fields["unit"] = read.unit
    elif read.kind == "one_of":
        fields["answers"] = read.answers
    elif read.kind != "json" and read.text:
        fields[_FIELD_FOR_TEXT.get(read.kind, "text")] = read.text
    fields |= {"max": 0} if read.kind == OMITS else {}
    fields |= {"exact": True} if read.exact and fields["kind"] == "contains" else {}
    with suppress(BadInputError):
        return parse_checks(fields | {"each": read.each or None, "part": read.part or None})[0]
    return None


def _text_is_theirs(read: ReadLimit, quote: str, own_words: str, language: str) -> bool:
    match read.kind:
        case "count" | "case":
            return True
        case "one_of":
            return all(locate(each, own_words) for each in read.answers)
        case "json":
            return "json" in own_words.casefold()
        case "language":
            names = [
                language,
                *re.findall(r"(?=(.[文语語]))", quote),
                *re.findall(r"\w{3,}", quote),
            ]
            code = language_code(read.text)
            return code is not None and code in map(language_code, names)
        case "form" if prosody.pattern(read.text) is None:
            return False
    # A punctuation mark is asked for by its name, so it need not stand there itself.
    is_mark = len(read.text) == 1 and unicodedata.category(read.text)[0] == "P"
    return not read.text or is_mark or locate(read.text, own_words) is not None


def _bounds(read: ReadLimit, quote: str, language: str) -> dict[str, int | None] | None:
    code = language_code(language) or ""
    if read.unit in _MAY_BE_NONE and not (read.min or read.max):
        return {"max": 0} if is_implied(0, quote) else None

    def stands(figure: int, off_by_one: int) -> bool:
        # "Under 50" is at most 49, and "over 50" at least 51.
        stated = (stands_in(each, quote, code) for each in (figure, figure + off_by_one))
        return any(stated) or is_implied(figure, quote)

    is_once = read.kind == "contains" and read.min == 1  # A required word needs no figure.
    low_stands, high_stands = is_once or stands(read.min, -1), stands(read.max, 1)
    if (read.min and not low_stands) or (read.max and not high_stands):
        return None
    low, high = read.min, read.max
    if read.roughly and low == high:
        low, high = round(low * (1 - _ROUGHLY)), round(high * (1 + _ROUGHLY))
    return {"min": None if is_once and not high else low or None, "max": high or None}
