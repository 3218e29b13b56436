"""Accepts a check that a model proposes only if it quotes the request's words that ask for it."""

import re
from collections.abc import Iterable
from decimal import Decimal

import prosody
from loop.checks import parse_checks
from loop.checks.kinds import Check
from loop.plan.prosecutor.proposal import ProposedCheck
from loop.rubric.figures import numbers_in
from loop.text.languages import language_code
from loop.text.quotes import locate
from loop.types import BadInputError

_CUES = {
    "words": r"word|字|[词詞]",
    "characters": r"char|letter|字",
    "lines": r"line|行|句",
    "sentences": r"sentence|句",
    "paragraphs": r"paragraph|段",
    "stanzas": r"stanza|verse|quatrain|[节節段片阕]",
    "bullets": r"bullet|point|item|[点點条條项項]",
    "json": r"json",
    "title": r"title|heading|headline|[题題]",
    "lower": r"lower|capital|小[写寫]",
    "upper": r"upper|capital|caps|大[写寫]",
    "contains": r"includ|contain|mention|word|phrase|us(?:e|ing)|say|appear|avoid|without"
    r"|[含用现現提词詞字]",
    "starts_with": r"start|begin|open|[开開][头頭始篇]|起",
    "ends_with": r"end|finish|clos|sign|[结結][尾束]|收尾|落款",
    "acrostic": r"acrostic|first letter|spell|藏[头頭]",
}
_FIELD_FOR_TEXT = {"case": "case", "language": "language", "form": "name"}


def grounded_checks(proposed: Iterable[ProposedCheck], request: str) -> tuple[Check, ...]:
    checks: list[Check] = []
    for each in proposed:
        if locate(each.quote, request) and _asks_for(each):
            try:
                checks += parse_checks(_fields(each))
            except BadInputError:
                continue
    return tuple(checks)


def _asks_for(check: ProposedCheck) -> bool:
    quote, text = check.quote, check.text or ""
    if check.kind == "language":
        code = language_code(text)
        pieces = re.findall(r"(?=(.[文语語]))", quote) + re.findall(r"[A-Za-z]{3,}", quote)
        return code is not None and any(language_code(piece) == code for piece in pieces)
    if check.kind == "form":
        return bool(locate(text, quote)) and prosody.pattern(text) is not None
    cue = _CUES.get({"count": check.unit or "", "case": text}.get(check.kind, check.kind))
    if cue is None or not re.search(cue, quote, re.IGNORECASE):
        return False
    if check.kind not in {"count", "case", "json"} and text and not locate(text, quote):
        return False
    # "Under 50" is at most 49, and a word is required once or forbidden without any figure.
    stated = {number + step for number in numbers_in(quote) for step in (-1, 0, 1)}
    stated |= {Decimal(0), Decimal(1)} if check.kind == "contains" else set()
    bounds = (check.min or None, check.max) if check.kind in {"count", "contains"} else ()
    return all(bound is None or bound in stated for bound in bounds)


def _fields(check: ProposedCheck) -> dict[str, object]:
    """Only the fields that its kind has: a schema makes the model fill in all of them."""
    fields: dict[str, object] = {"kind": check.kind}
    if check.kind in {"count", "contains"}:
        fields |= {"min": check.min, "max": check.max}
    if check.kind == "count":
        fields["unit"] = check.unit
    elif check.kind != "json":
        fields[_FIELD_FOR_TEXT.get(check.kind, "text")] = check.text or None
    return fields
