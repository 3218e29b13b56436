"""The prosecutor's reply: its schema, its values, and whether it kept the user's figures."""

import re
from collections import defaultdict
from decimal import Decimal

from loop.checks.parsing import KINDS
from loop.model.base import Schema
from loop.model.schemas import Shape, list_of, object_of, one_of, text_of
from loop.rubric.figures import DIGITS, HAN, NUMBER, PERCENT, POINTS, half_width, number, shown
from loop.values import Frozen

_NUMBER: Shape = {"type": ["number", "null"]}
_WHOLE: Shape = {"type": ["integer", "null"]}
_FLAG: Shape = {"type": "boolean"}
_QUOTE = text_of(160)
FIELDS = ("word_count", "has_title", "typo_count")

_SPELLED_NUMBER = re.compile(NUMBER, re.IGNORECASE | re.ASCII)
# Not 十分 before an adjective, which means "very".
_POINTS = re.compile(rf"({DIGITS}) ?(?:{POINTS}|{PERCENT})|({HAN})分(?![一-鿿])", re.IGNORECASE)


class ProposedCriterion(Frozen):
    name: str
    dimension: str | None = None
    description: str | None = None
    points: Decimal | None = None
    must_pass: bool | None = None
    restates: str | None = None


class ProposedCheck(Frozen):
    quote: str = ""
    kind: str = ""
    unit: str | None = None
    text: str | None = None
    min: int | None = None
    max: int | None = None


class ProposedDeduction(Frozen):
    quote: str
    field: str
    deduct: Decimal
    per: Decimal | None = None
    min: Decimal | None = None
    max: Decimal | None = None
    max_deduction: Decimal | None = None


class ProposedCap(Frozen):
    quote: str
    below: Decimal
    max_score: Decimal


class Proposal(Frozen):
    criteria: tuple[ProposedCriterion, ...]
    total: Decimal | None = None
    pass_mark: Decimal | None = None
    pass_mark_is_percent: bool | None = None
    deductions: tuple[ProposedDeduction, ...] = ()
    caps: tuple[ProposedCap, ...] = ()
    checks: tuple[ProposedCheck, ...] = ()


def proposal_shape(*, reading: bool) -> Schema:
    words = {"name": text_of(60), "description": text_of(400 if reading else 200)}
    check = {
        "quote": _QUOTE,
        "kind": one_of(KINDS),
        "unit": text_of(12) | {"type": ["string", "null"]},
        "text": text_of(120) | {"type": ["string", "null"]},
        "min": _WHOLE,
        "max": _WHOLE,
    }
    if reading:
        weight = {"points": _NUMBER, "must_pass": _FLAG}
        criterion = {"dimension": text_of(60), **words, **weight, "restates": _QUOTE}
        fields = {"criteria": list_of(object_of(criterion), 20), **_arithmetic()}
    else:
        weight = {"points": {"type": "integer", "minimum": 1, "maximum": 5}}
        fields = {"criteria": list_of(object_of({**words, **weight, "restates": _QUOTE}), 5)}
    definition = object_of(fields | {"checks": list_of(object_of(check), 6)})
    return Schema(name="rubric", definition=definition)


def _arithmetic() -> dict[str, Shape]:
    number: Shape = {"type": "number"}
    bounds = dict.fromkeys(("per", "min", "max", "max_deduction"), _NUMBER)
    deduction = {"quote": _QUOTE, "field": one_of(FIELDS), "deduct": number, **bounds}
    return {
        "total": _NUMBER,
        "pass_mark": _NUMBER,
        "pass_mark_is_percent": _FLAG,
        "deductions": list_of(object_of(deduction), 5),
        "caps": list_of(object_of({"quote": _QUOTE, "below": number, "max_score": number}), 3),
    }


def numbers_in(text: str) -> set[Decimal]:
    return {number(spelled) for spelled in _SPELLED_NUMBER.findall(half_width(text))}


def points_in(text: str) -> set[Decimal]:
    return {number(digits or han) for digits, han in _POINTS.findall(half_width(text))}


def unkept_figures(proposal: Proposal, text: str) -> str:
    """The user's points that the proposal lost, and any that it put in their place."""
    stated = points_in(text)
    points = [each.points for each in proposal.criteria if each.points]
    sums: defaultdict[str | None, Decimal] = defaultdict(Decimal)
    for criterion in proposal.criteria:
        sums[criterion.dimension] += criterion.points or 0
    kept = {*points, *sums.values(), sum(points), proposal.total, proposal.pass_mark}
    for part in (*proposal.criteria, *proposal.deductions, *proposal.caps):
        for name, value in part:
            if isinstance(value, Decimal):
                kept.add(value)
            elif name == "description" and value:
                kept |= numbers_in(value)
    unkept = {each for each in stated if each not in kept}

    known = numbers_in(text)
    marks = {proposal.pass_mark, proposal.total} - {None, Decimal(0), Decimal(100), sum(points)}
    unkept |= {each for each in marks if each and each not in known}
    # Points that add up to the total may be the user's proportions, or "the rest", worked out.
    if stated and sum(points) != (proposal.total or 100):
        unkept |= set(points) - known
    return ", ".join(shown(each) for each in sorted(unkept))
