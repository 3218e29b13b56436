"""What the prosecutor answers: a rubric that it read or wrote, or the changes to one."""

from decimal import Decimal
from typing import Annotated, Literal

from loop.checks.parsing import KINDS
from loop.model.structured import Reply, one_of, steer
from loop.rubric.model import Effect, Letter, Rounding
from loop.rubric.validation import MAX_LEVELS

MAX_ALTERNATIVES = 8

_Name = Annotated[str, steer(maxLength=60)]
_Description = Annotated[str, steer(maxLength=400)]
_Quote = Annotated[str, steer(maxLength=160)]
_Field = Annotated[str, steer(maxLength=30)]


class ProposedLevel(Reply):
    name: _Name
    description: _Description = ""
    low: Decimal | None = None
    high: Decimal | None = None
    meets: bool = False


class ProposedCriterion(Reply):
    unasked = frozenset({"id"})

    id: _Name = ""
    """In an amendment, the criterion that it changes."""
    dimension: _Name = ""
    name: _Name = ""
    description: _Description = ""
    points: Decimal | None = None
    weight: Decimal | None = None
    levels: Annotated[tuple[ProposedLevel, ...], steer(maxItems=MAX_LEVELS)] = ()
    must_pass: bool | None = None
    restates: _Quote = ""


class ProposedCheck(Reply):
    lenient = True

    quote: _Quote = ""
    kind: Annotated[str, one_of(KINDS)] = ""
    unit: Annotated[str | None, steer(maxLength=12)] = None
    text: Annotated[str | None, steer(maxLength=120)] = None
    min: int | None = None
    max: int | None = None


class ProposedDeduction(Reply):
    quote: _Quote
    field: _Field
    deduct: Decimal
    unit: Literal["points", "percent of total", "percent of score"] = "points"
    per: Decimal | None = None
    min: Decimal | None = None
    max: Decimal | None = None
    max_deduction: Decimal | None = None


class ProposedCap(Reply):
    quote: _Quote
    field: _Field = "word_count"
    below: Decimal
    max_score: Decimal


class ProposedRuling(Reply):
    quote: _Quote
    effect: Effect
    least: Decimal | None = None
    points: Decimal | None = None
    is_percent: bool = False


class _Quoted(Reply):
    quote: _Quote


class ProposedRounding(Rounding, _Quoted):
    """Its quote comes first."""


class ProposedLetter(Letter):
    name: Annotated[str, steer(maxLength=20)]


class Proposal(Reply, title="rubric"):
    """A rubric that is read from the user's text."""

    unasked = frozenset({"remove"})

    alternatives: Annotated[tuple[_Name, ...], steer(maxItems=MAX_ALTERNATIVES)] = ()
    name: _Name = ""
    description: _Description = ""
    remove: Annotated[tuple[_Name, ...], steer(maxItems=20)] = ()
    criteria: Annotated[tuple[ProposedCriterion, ...], steer(maxItems=20)]
    total: Decimal | None = None
    mean: bool | None = None
    rounding: ProposedRounding | None = None
    pass_mark: Decimal | None = None
    pass_mark_is_percent: bool = False
    letters: Annotated[tuple[ProposedLetter, ...], steer(maxItems=15)] = ()
    letters_are_percent: bool = False
    deductions: Annotated[tuple[ProposedDeduction, ...], steer(maxItems=5)] = ()
    caps: Annotated[tuple[ProposedCap, ...], steer(maxItems=3)] = ()
    rulings: Annotated[tuple[ProposedRuling, ...], steer(maxItems=8)] = ()
    unplaced: Annotated[tuple[_Quote, ...], steer(maxItems=5)] = ()
    checks: Annotated[tuple[ProposedCheck, ...], steer(maxItems=6)] = ()


class _WrittenCriterion(ProposedCriterion):
    unasked = frozenset({"id", "dimension", "weight", "levels", "must_pass"})

    description: Annotated[str, steer(maxLength=200)] = ""
    points: Annotated[Decimal | None, steer(type="integer", minimum=1, maximum=5)] = None


class WrittenProposal(Proposal):
    """A rubric for a request that states none: a few criteria, and no arithmetic."""

    unasked = frozenset(Proposal.model_fields) - {"criteria", "checks"}

    criteria: Annotated[tuple[_WrittenCriterion, ...], steer(maxItems=5)]


class _ChangedCriterion(ProposedCriterion):
    unasked = frozenset({"dimension", "restates"})


class Amendment(Proposal, title="amendment"):
    """Only what changes in a rubric."""

    unasked = frozenset({"alternatives", "name", "description", "checks"})

    criteria: Annotated[tuple[_ChangedCriterion, ...], steer(maxItems=20)] = ()
