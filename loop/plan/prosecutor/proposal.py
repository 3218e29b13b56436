"""The prosecutor's reply: its values and its schemas."""

from decimal import Decimal
from typing import Literal

from loop.checks.parsing import KINDS
from loop.model.base import Schema
from loop.model.schemas import Shape, list_of, object_of, one_of, text_of
from loop.rubric.model import Effect, Letter, Rounding
from loop.rubric.validation import MAX_LEVELS
from loop.types import Frozen

MAX_ALTERNATIVES = 8

_NUMBER: Shape = {"type": ["number", "null"]}
_WHOLE: Shape = {"type": ["integer", "null"]}
_FLAG: Shape = {"type": "boolean"}
_MAYBE: Shape = {"type": ["boolean", "null"]}
_FIGURE: Shape = {"type": "number"}
_QUOTE = text_of(160)
_NAME = text_of(60)


class ProposedLevel(Frozen):
    name: str
    description: str | None = None
    low: Decimal | None = None
    high: Decimal | None = None
    meets: bool | None = None


class ProposedCriterion(Frozen):
    name: str | None = None
    id: str | None = None
    """In an amendment, the criterion that it changes."""
    dimension: str | None = None
    description: str | None = None
    points: Decimal | None = None
    weight: Decimal | None = None
    levels: tuple[ProposedLevel, ...] = ()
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
    unit: Literal["points", "percent of total", "percent of score"] = "points"
    per: Decimal | None = None
    min: Decimal | None = None
    max: Decimal | None = None
    max_deduction: Decimal | None = None


class ProposedCap(Frozen):
    quote: str
    field: str = "word_count"
    below: Decimal
    max_score: Decimal


class ProposedRuling(Frozen):
    quote: str
    effect: Effect
    least: Decimal | None = None
    points: Decimal | None = None
    is_percent: bool | None = None


class ProposedRounding(Rounding):
    quote: str


class Proposal(Frozen):
    """A whole rubric, or the changes to one."""

    criteria: tuple[ProposedCriterion, ...]
    alternatives: tuple[str, ...] = ()
    name: str | None = None
    description: str | None = None
    total: Decimal | None = None
    mean: bool | None = None
    rounding: ProposedRounding | None = None
    pass_mark: Decimal | None = None
    pass_mark_is_percent: bool | None = None
    letters: tuple[Letter, ...] = ()
    letters_are_percent: bool | None = None
    deductions: tuple[ProposedDeduction, ...] = ()
    caps: tuple[ProposedCap, ...] = ()
    rulings: tuple[ProposedRuling, ...] = ()
    unplaced: tuple[str, ...] = ()
    checks: tuple[ProposedCheck, ...] = ()
    remove: tuple[str, ...] = ()


def proposal_shape(*, reading: bool) -> Schema:
    check = {
        "quote": _QUOTE,
        "kind": one_of(KINDS),
        "unit": text_of(12) | {"type": ["string", "null"]},
        "text": text_of(120) | {"type": ["string", "null"]},
        "min": _WHOLE,
        "max": _WHOLE,
    }
    if reading:
        criterion = {"dimension": _NAME, **_criterion(), "restates": _QUOTE}
        fields = {
            "alternatives": list_of(_NAME, MAX_ALTERNATIVES),
            "name": _NAME,
            "description": text_of(400),
            "criteria": list_of(object_of(criterion), 20),
            **_arithmetic(),
        }
    else:
        criterion = {
            "name": _NAME,
            "description": text_of(200),
            "points": {"type": "integer", "minimum": 1, "maximum": 5},
            "restates": _QUOTE,
        }
        fields = {"criteria": list_of(object_of(criterion), 5)}
    definition = object_of(fields | {"checks": list_of(object_of(check), 6)})
    return Schema(name="rubric", definition=definition)


def amendment_shape() -> Schema:
    criteria = list_of(object_of({"id": _NAME, **_criterion()}), 20)
    fields = {"remove": list_of(_NAME, 20), "criteria": criteria, **_arithmetic()}
    return Schema(name="amendment", definition=object_of(fields))


def _criterion() -> dict[str, Shape]:
    words = {"name": _NAME, "description": text_of(400)}
    level = object_of({**words, "low": _NUMBER, "high": _NUMBER, "meets": _FLAG})
    figures = {"points": _NUMBER, "weight": _NUMBER, "levels": list_of(level, MAX_LEVELS)}
    return {**words, **figures, "must_pass": _MAYBE}


def _arithmetic() -> dict[str, Shape]:
    rule = {"quote": _QUOTE, "field": text_of(30)}
    unit = one_of(["points", "percent of total", "percent of score"])
    bounds = dict.fromkeys(("per", "min", "max", "max_deduction"), _NUMBER)
    worth = {"least": _NUMBER, "points": _NUMBER, "is_percent": _FLAG}
    rounding = {"quote": _QUOTE, "step": _FIGURE, "direction": one_of(["nearest", "down", "up"])}
    return {
        "total": _NUMBER,
        "mean": _MAYBE,
        "rounding": {"anyOf": [object_of(rounding), {"type": "null"}]},
        "pass_mark": _NUMBER,
        "pass_mark_is_percent": _FLAG,
        "letters": list_of(object_of({"name": text_of(20), "least": _FIGURE}), 15),
        "letters_are_percent": _FLAG,
        "deductions": list_of(object_of({**rule, "deduct": _FIGURE, "unit": unit, **bounds}), 5),
        "caps": list_of(object_of({**rule, "below": _FIGURE, "max_score": _FIGURE}), 3),
        "rulings": list_of(object_of({"quote": _QUOTE, "effect": one_of(Effect), **worth}), 8),
        "unplaced": list_of(_QUOTE, 5),
    }
